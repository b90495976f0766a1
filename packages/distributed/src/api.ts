import { installShardMethods } from "./shard-methods.ts";

installShardMethods();

export type { HaloOptions } from "./halos.ts";
export { init } from "./init.ts";
export { ShardedArray, type TransposedShards } from "./sharded-array.ts";
export { type ReduceOperation, World } from "./world.ts";
