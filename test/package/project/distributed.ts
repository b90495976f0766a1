import * as lw from "lanewise";

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? [] : [never];
declare function is<Expected>(): <Actual>(value: Actual, ...proof: Same<Actual, Expected>) => void;
type Sharded<D extends lw.DType> = lw.distributed.ShardedArray<D>;

const world: lw.distributed.World = lw.distributed.init();
const local = lw.zeros([4, 3], { dtype: "float32" });
const x = world.shard(local);
const counts = world.shard(new Int32Array(4));

is<Sharded<"float32">>()(x);
is<Sharded<"float32">>()(x.subtract(x.mean(0)).divide(x.std(0)).exp());
is<Sharded<"bool">>()(x.greater(x));
is<Sharded<lw.DefaultFloat>>()(counts.divide(2));
is<Sharded<"float32">>()(x.addAssign(1).get(":", 0).clip(0, 1).reshard());
is<Sharded<"bool">>()(x.map((v, other) => v > other, x));
is<Sharded<"int8">>()(x.astype("int8"));
is<Sharded<"float32">>()(x.mul(local.T));
is<Sharded<"int8">>()(world.load("x.npy", { dtype: "int8" }));
is<Sharded<lw.DType>>()(world.load("x.npy"));
export const anyShards: lw.distributed.ShardedArray = x;

// Over the rows a result is whole, and over other axes it stays sharded.
is<lw.NDArray<"int64">>()(counts.sum());
is<lw.NDArray<"float32">>()(x.sum(0));
is<lw.NDArray<"float32">>()(x.var({ correction: 1 }));
is<lw.NDArray<"float64">>()(x.sum(0, { dtype: "float64" }));
is<Sharded<"float32">>()(x.mean(1));
is<Sharded<"int64">>()(x.argmax({ axis: 1, keepDims: true }));
is<Sharded<"float32"> | lw.NDArray<"float32">>()(x.max(-1));
is<boolean>()(x.any());
is<lw.NDArray<"float32">>()(x.transpose().mul(x));
is<lw.NDArray<"float32">>()(x.cov());
is<lw.NDArray<"float32">>()(x.corrcoef());
is<lw.NDArray<lw.DefaultFloat>>()(counts.cov());
is<lw.NDArray<"float32">>()(x.withHalos(1));
is<lw.NDArray<"float32">>()(x.gather());
is<lw.NDArray<"float32"> | undefined>()(x.gather({ root: 0 }));

is<lw.NDArray<"float32">>()(world.allReduce(local));
is<lw.NDArray<"bool">>()(world.allReduce(local, "any"));
is<lw.NDArray<lw.DefaultFloat>>()(world.reduceScatter(counts.local, { op: "mean" }));
is<lw.NDArray<"float32">>()(world.broadcast(world.rank === 0 ? local : null));
is<lw.NDArray<lw.DefaultFloat>>()(world.allGather(world.rank));

// @ts-expect-error: there is no such operation.
world.allReduce(local, "median");
// @ts-expect-error: there is no such option.
x.sum({ axis: 0, keepdims: true });
// @ts-expect-error: the rows must stay whole.
x.get(0);
// @ts-expect-error: the rows are the observations.
x.cov({ rowVar: true });
// @ts-expect-error: floats have no bits to flip.
x.bitwiseInvert();
// @ts-expect-error: the dtype is tracked.
export const mistaken: Sharded<"int32"> = x.add(x);
