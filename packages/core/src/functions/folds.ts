import { frontend, type Literal } from "@lanewise/compiler";
import { type DType, toElement } from "../dtypes.ts";
import { show } from "../errors.ts";
import { Value } from "../graph/value.ts";
import { itemOf } from "../io/to-host.ts";
import { axesOf, checkAxis, type Shape, sizeOf } from "../layout/shape.ts";
import { cast } from "../ops/cast.ts";
import { filled } from "../ops/creation.ts";
import { equal } from "../ops/elementwise.ts";
import { isLiteral } from "../ops/operand.ts";
import { checkOptions, isPlainObject } from "../ops/options.ts";
import { REDUCTIONS, reducedAxes } from "../ops/reductions.ts";
import { where } from "../ops/select.ts";
import { transpose, withShape } from "../ops/views.ts";
import { positionsIn } from "../scans/compaction.ts";
import { cumulativeMax, cumulativeMin, cumulativeProd, cumulativeSum } from "../scans/cumulative.ts";
import { counterFor } from "../scans/launch.ts";
import { Arguments, sourceOf } from "./arguments.ts";
import { broadcast } from "./broadcast.ts";
import { launch } from "./kernel.ts";

// These are text, so that no bundler or coverage tool can change them.
const SETTLE = "(v, initial, step) => { let total = initial; total = step(total, v); return total; }";
const STEP_FROM = "(v, start, step) => step(start, v)";
/** Folds one line of an array of the shape [outer, length, inner]. */
const FOLD_LINE = `(t, x, totals, running, step, initial, restore) => {
  const [, length, inner] = x.shape, line = t.global.x;
  const i = line % inner, outer = Number(BigInt(line) / BigInt(inner));
  let total = initial;
  total = restore(totals[line]);
  for (let k = 0; k < length; k++) {
    total = step(total, x.get(outer, k, i));
    if (running) running.set(outer, k, i, total);
  }
  totals[line] = total;
}`;

const PARALLEL = {
  "+": { reduction: REDUCTIONS.sum, scan: cumulativeSum, identity: 0, combine: "(a, b) => a + b" },
  "*": { reduction: REDUCTIONS.prod, scan: cumulativeProd, identity: 1, combine: "(a, b) => a * b" },
  "Math.max": {
    reduction: REDUCTIONS.max,
    scan: cumulativeMax,
    identity: undefined,
    combine: "(a, b) => Math.max(a, b)",
  },
  "Math.min": {
    reduction: REDUCTIONS.min,
    scan: cumulativeMin,
    identity: undefined,
    combine: "(a, b) => Math.min(a, b)",
  },
} satisfies Record<frontend.FoldOperator, unknown>;

const apply = (operation: string, code: string, ...args: unknown[]): Value =>
  broadcast(operation, frontend.sourceOf(code), args) as Value;

/** A fold's function and first total, checked. */
class Folder {
  readonly operation: string;
  readonly step: frontend.FunctionSource;
  readonly initial: Literal;
  readonly dtype: DType;
  readonly parallel: (typeof PARALLEL)[frontend.FoldOperator] | undefined;

  constructor(operation: string, x: Value, code: unknown, given: unknown) {
    const initial = given instanceof Value && given.shape.length === 0 ? itemOf(operation, given) : given;
    if (!isLiteral(initial))
      throw new TypeError(`${operation}: the initial value must be a number or a boolean, not ${show(given)}.`);
    this.operation = operation;
    this.step = sourceOf(operation, code);
    this.initial = initial;
    this.dtype = apply(
      operation,
      SETTLE,
      filled(x.device, x.dtype, [0], toElement(operation, 0, x.dtype)),
      initial,
      this.step,
    ).dtype;
    const operator = frontend.foldOf(this.step);
    this.parallel = operator && PARALLEL[operator];
  }

  totals({ device }: Value, shape: Shape, start = this.initial): Value {
    return filled(device, this.dtype, shape, toElement(this.operation, start, this.dtype));
  }

  /** Folds each line of an array of the shape [outer, length, inner], in order. */
  run(x: Value, running?: Value): Value {
    const totals = this.totals(x, [x.shape[0] * x.shape[2]]);
    // A total that waits in an int64 array must not get 64-bit operators from that.
    const restore = frontend.sourceOf(this.dtype === "bool" ? "(total) => total" : "(total) => Number(total)");
    const args = new Arguments(this.operation, [x, totals, running, this.step, this.initial, restore], (each) => each);
    launch(
      { source: frontend.sourceOf(FOLD_LINE), name: this.operation, checksBounds: true },
      { size: [totals.size, 1, 1] },
      args,
    );
    return running ?? totals;
  }
}

export function fold(x: Value, code: unknown, initial: unknown, given: unknown): Value {
  const options = isPlainObject(given) ? checkOptions("reduce", given, ["axis", "keepDims"]) : { axis: given };
  const { axes, shape } = reducedAxes("reduce", x, options.axis, options.keepDims);
  const folder = new Folder("reduce", x, code, initial);
  const count = sizeOf(axes.map((axis) => x.shape[axis]));
  const { parallel, dtype } = folder;
  if (parallel && count > 0) {
    const terms = cast(apply("reduce", STEP_FROM, x, folder.totals(x, [], parallel.identity), folder.step), dtype);
    return withShape(
      cast(apply("reduce", parallel.combine, folder.initial, parallel.reduction(terms, axes)), dtype),
      shape,
    );
  }
  const kept = axesOf(x.shape).filter((axis) => !axes.includes(axis));
  const lines = withShape(transpose(x, [...kept, ...axes.sort((a, b) => a - b)]), [sizeOf(shape), count, 1]);
  return withShape(folder.run(lines), shape);
}

export function scan(given: Value, code: unknown, initial: unknown, options: unknown): Value {
  const chosen = isPlainObject(options) ? checkOptions("scan", options, ["axis"]).axis : options;
  const x = chosen == null ? withShape(given, [given.size]) : given;
  const axis = checkAxis("scan", chosen ?? 0, x.shape.length);
  const folder = new Folder("scan", x, code, initial);
  const { parallel, dtype } = folder;
  const length = x.shape[axis];
  if (parallel) {
    let starts = folder.totals(x, [], parallel.identity);
    if (parallel.identity !== undefined && folder.initial !== parallel.identity) {
      const positions = positionsIn(x.device, x.shape.slice(axis).fill(1, 1), counterFor(length));
      starts = where.of(equal.of(positions, 0), folder.totals(x, []), starts);
    }
    return cast(parallel.scan(cast(apply("scan", STEP_FROM, x, starts, folder.step), dtype), axis), dtype);
  }
  const lines = withShape(x, [sizeOf(x.shape.slice(0, axis)), length, sizeOf(x.shape.slice(axis + 1))]);
  return withShape(folder.run(lines, folder.totals(x, lines.shape)), x.shape);
}
