import { ShapeError } from "@lanewise/core";
import type { NDArray, ProductOptions } from "@lanewise/core/api";
import { cast, commonDType, operandOf, show, unwrap, type Value, widened, wrap } from "@lanewise/core/values";
import { ownRowsOf, type Shard, wholeShapeOf } from "./local-operands.ts";
import { Sharding } from "./sharding.ts";

const isShard = (given: unknown): given is Shard => (given as Partial<Shard> | undefined)?.sharding instanceof Sharding;

/** A shard times a factor that every rank has whole. Each row of the result needs only that row. */
export function withWhole(name: "mul" | "matmul", own: Shard, other: unknown, options: unknown): NDArray<never> {
  const shape = isShard(other) ? wholeShapeOf(other) : operandOf(name, own.local.device, unwrap(other)).shape;
  if (isShard(other) || shape.length > 2 || (own.local.shape.length === 1 && shape.length > 0)) {
    throw new ShapeError(
      `${name}: a sharded ${show(wholeShapeOf(own))} cannot multiply ${isShard(other) ? "a sharded " : ""}${show(shape)}. ` +
        "Use transpose().mul() for a product over the rows, gather() for a whole factor, or multiply() for elementwise.",
    );
  }
  return wrap(own.local)[name](other as NDArray, options as ProductOptions) as NDArray<never>;
}

/** The transpose of a shard times another factor: the sum of each rank's product. */
export function acrossRows(own: Shard, other: unknown, options: unknown): NDArray<never> {
  const { local, sharding } = own;
  if (isShard(other)) sharding.requireSame("mul", other.sharding);
  const factor = isShard(other) ? other.local : ownRowsOf("mul", own, unwrap(other));
  if (local.shape.length > 2 || factor.shape.length > 2)
    throw new ShapeError(
      `mul: it takes matrices and vectors, not ${local.shape.length > 2 ? local.shape.length : factor.shape.length} axes.`,
    );
  // 16-bit floats are rounded once, at the end, as in a product on one device.
  const widen = (x: Value): NDArray => wrap(cast(x, widened(x.dtype)));
  const product = (): Value =>
    unwrap(
      widen(local)
        .transpose()
        .mul(widen(factor), options as ProductOptions),
    ) as Value;
  return wrap(cast(sharding.total("mul", product), commonDType(local.device, [local, factor])));
}
