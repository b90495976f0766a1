import { ShapeError } from "@lanewise/core";
import {
  along,
  broadcastShapes,
  isPlainObject,
  operandOf,
  type Shape,
  show,
  unwrap,
  type Value,
  valuesOf,
  wrap,
} from "@lanewise/core/values";
import type { Sharding } from "./sharding.ts";

/** A sharded array, as this package sees it. */
export interface Shard {
  readonly sharding: Sharding;
  readonly local: Value;
}

export const wholeShapeOf = ({ sharding, local }: Shard): Shape => local.shape.with(0, sharding.rows);

/** The rows of a whole array that go with this rank's. A list adapts to the shard's dtype, as it would to an array's. */
export function ownRowsOf(operation: string, { sharding, local }: Shard, whole: unknown): Value {
  const [[, value]] = valuesOf(operation, [local, whole]);
  if (value.shape[0] !== sharding.rows)
    throw new ShapeError(
      `${operation}: the shape ${show(value.shape)} does not have the sharded array's ${sharding.rows} rows.`,
    );
  return along(value, 0, sharding.first, sharding.count);
}

/**
 * The operands of elementwise work on a shard, as this rank needs them: each other shard's rows, and its own rows of a
 * whole array. They are judged by their whole shapes, so that every rank refuses the same.
 */
export function localOperands(
  operation: string,
  own: Shard,
  args: readonly unknown[],
  shardOf: (given: unknown) => Shard | undefined,
): unknown[] {
  const whole = wholeShapeOf(own);
  const shapes = [{ shape: whole }];
  const refuse = (shape: Shape): Error =>
    new ShapeError(
      `${operation}: the shape ${show(shape)} would not leave the rows of the sharded ${show(whole)} as the first axis.`,
    );

  const localise = (given: unknown, depth: number): unknown => {
    const other = shardOf(given);
    if (other) {
      own.sharding.requireSame(operation, other.sharding);
      if (other.local.shape.length !== whole.length) throw refuse(wholeShapeOf(other));
      shapes.push({ shape: wholeShapeOf(other) });
      return wrap(other.local);
    }
    if (typeof given !== "object" || given === null || depth === 0) return given;
    if (isPlainObject(given))
      return Object.fromEntries(Object.entries(given).map(([name, each]) => [name, localise(each, depth - 1)]));
    if (Array.isArray(given) && given.some(shardOf)) return given.map((each) => localise(each, depth - 1));
    const { shape } = operandOf(operation, own.local.device, unwrap(given));
    shapes.push({ shape });
    if (shape.length < whole.length || (shape.length === whole.length && shape[0] === 1)) return given;
    if (shape.length > whole.length || shape[0] !== whole[0]) throw refuse(shape);
    return wrap(ownRowsOf(operation, own, unwrap(given)));
  };

  // Deeper records than this are refused by the operation itself.
  const locals = args.map((given) => localise(given, 16));
  broadcastShapes(operation, shapes);
  return locals;
}
