// The collective calls that combine elements.
import { bytesOf, type DType, ShapeError, type SumType, sizeOf } from "@lanewise/core";
import { REDUCTIONS, rangeOf, type Shape, type Value, withShape } from "@lanewise/core/values";
import type { Terms } from "./agreement.ts";
import { PIECE_BYTES } from "./host-transport.ts";
import type { Job } from "./job.ts";
import { joinRows, prepareJoin, prepareSwap, termsOf } from "./movement.ts";
import { evenShares } from "./rows.ts";

export const OPERATIONS = ["sum", "prod", "min", "max", "mean", "any", "all"] as const;

/** How the ranks' elements are combined. */
export type ReduceOperation = (typeof OPERATIONS)[number];

/**
 * The libraries only add, and only these. What their minima and maxima make of NaN is not defined, and they lack the
 * other dtypes or treat them each in its own way. Those go to core's reductions, with no more bytes moved.
 */
const SUM_TYPES: Partial<Record<DType, SumType>> = {
  int32: "int32",
  uint32: "int32",
  int64: "int64",
  uint64: "int64",
  float32: "float32",
  complex64: "float32",
  float64: "float64",
  complex128: "float64",
};

/** Up to this much in all, every rank takes every part, which needs half as many steps. */
const SMALL_BYTES = 2 ** 16;

/** From this much for each rank, core adds too: MPI may take fresh memory for every sum, which doubles the time. */
const LONG_SHARE_BYTES = 2 ** 21;

type Merge = (stacks: Value[]) => Value;

/** A collective call that this rank is ready for. */
interface Plan {
  readonly terms: Terms;
  run(): Value;
}

function together(plans: readonly Plan[], merge: Merge): Plan {
  const settings = plans.map(({ terms }) => terms.dtype).join(", ");
  return {
    terms: { ...plans[0].terms, settings: plans.length > 1 ? `parts of ${settings}` : undefined },
    run: () => merge(plans.map((plan) => plan.run())),
  };
}

/** Merges every rank's vectors, in the order of the ranks. Each rank merges a share of long ones. */
function prepareMerge(job: Job, operation: string, parts: readonly Value[], merge: Merge): Plan {
  const [{ size }] = parts;
  if (size * job.size * parts.reduce((sum, { dtype }) => sum + bytesOf(dtype), 0) <= SMALL_BYTES) {
    const ones = new Array<number>(job.size).fill(1);
    const plan = together(
      parts.map((part) => prepareJoin(job, withShape(part, [1, size]), ones)),
      merge,
    );
    return { ...plan, terms: { ...plan.terms, shape: [size] } };
  }
  const shares = evenShares(size, job.size);
  const { terms, run } = together(
    parts.map((part) => prepareSwap(job, part, shares)),
    merge,
  );
  return {
    terms,
    run() {
      const own = run();
      return joinRows(job, operation, () => own, shares);
    },
  };
}

/** As `Across.combine`. */
export const combine = (job: Job, operation: string, parts: () => Value[], merge: Merge): Value =>
  job.agree(operation, () => prepareMerge(job, operation, parts(), merge)).run();

/** Sums and products keep the dtype. */
const mergerFor = (how: ReduceOperation, dtype: DType): Merge => {
  const options = how === "sum" || how === "prod" ? { dtype } : {};
  return ([stack]) => REDUCTIONS[how](stack, 0, options);
};

/** Agrees in the user's own terms, and gives the result its shape. */
function agreeOn(
  job: Job,
  operation: string,
  prepare: () => [x: Value, how: ReduceOperation],
  plan: (x: Value, how: ReduceOperation) => [Plan, Shape],
): Value {
  const { run, shape } = job.agree(operation, () => {
    const [x, how] = prepare();
    const [{ terms, run }, shape] = plan(x, how);
    return { run, shape, terms: { ...terms, dtype: x.dtype, shape: x.shape, settings: `the operation "${how}"` } };
  });
  return withShape(run(), shape);
}

export function allReduce(job: Job, operation: string, prepare: () => [x: Value, how: ReduceOperation]): Value {
  return agreeOn(job, operation, prepare, (x, how) => {
    const route = job.routeOf(x.device);
    const isLong = route.name === "MPI" && x.size * bytesOf(x.dtype) >= LONG_SHARE_BYTES * job.size;
    const type = how === "sum" && x.size > 0 && !isLong && SUM_TYPES[x.dtype];
    if (!type) return [prepareMerge(job, operation, [withShape(x, [x.size])], mergerFor(how, x.dtype)), x.shape];
    const source = job.size > 1 ? route.outgoing(x) : route.snapshot(x);
    const sums = source === x ? route.incoming(operation, x.dtype, x.shape) : source;
    route.finishWork();
    const run = (): Value => {
      route.transport.allSum(type, rangeOf(source), rangeOf(sums));
      return route.arrived(sums);
    };
    return [{ terms: termsOf(x, route), run }, x.shape];
  });
}

export function reduceScatter(job: Job, prepare: () => [x: Value, how: ReduceOperation]): Value {
  return agreeOn(job, "reduceScatter", prepare, (x, how) => {
    if (x.shape.length === 0)
      throw new ShapeError("reduceScatter: a 0-d array has no rows to share out. Use allReduce().");
    const counts = evenShares(x.shape[0], job.size);
    const shape = x.shape.with(0, counts[job.rank]);
    const bytes = x.size * bytesOf(x.dtype);
    const isEven = job.size > 1 && x.shape[0] % job.size === 0 && bytes > 0 && bytes <= PIECE_BYTES;
    const type = how === "sum" && isEven && SUM_TYPES[x.dtype];
    if (!type) {
      const shares = counts.map((count) => count * sizeOf(x.shape.slice(1)));
      return [together([prepareSwap(job, withShape(x, [x.size]), shares)], mergerFor(how, x.dtype)), shape];
    }
    const route = job.routeOf(x.device);
    const [source, sums] = [route.outgoing(x), route.incoming("reduceScatter", x.dtype, shape)];
    route.finishWork();
    const run = (): Value => {
      route.transport.scatterSum(type, rangeOf(source), rangeOf(sums));
      return route.arrived(sums);
    };
    return [{ terms: termsOf(x, route), run }, shape];
  });
}
