import type { frontend, Triple } from "@lanewise/compiler";
import { KernelError, show } from "../errors.ts";
import { Value } from "../graph/value.ts";
import { openForWriting } from "../graph/write.ts";
import { isContiguous } from "../layout/layout.ts";
import { sizeOf } from "../layout/shape.ts";
import { joinChecks, NO_CHECKS, regionOf } from "../memory/buffer.ts";
import { checkWritable } from "../ops/indexing.ts";
import { checkOptions } from "../ops/options.ts";
import type { Grid } from "../schedules/threads.ts";
import type { Arguments } from "./arguments.ts";
import { KernelCode, type Parameter } from "./kernel-code.ts";
import { openLog, printLog } from "./printing.ts";

const MAX_THREADS = 1024;
const MAX_GROUPS = 2 ** 31 - 1;

export interface KernelDefinition {
  readonly source: frontend.FunctionSource;
  /** For messages only. */
  readonly name: string;
  readonly checksBounds: boolean;
}

function dimensions(name: string, given: unknown, least: number, most: number): Triple {
  const lengths: unknown[] = Array.isArray(given) ? given.slice(0, 4) : [given];
  const [x, y = 1, z = 1] = lengths as number[];
  if (
    lengths.length <= 3 &&
    [x, y, z].every((length) => Number.isInteger(length) && length >= least) &&
    x * y * z <= most
  )
    return [x, y, z];
  throw new RangeError(
    `launch: ${name} is ${show(given)}, but must be one to three whole numbers from ${least}, whose product is at most ${most}.`,
  );
}

export function gridOf(given: unknown): Grid {
  const { size, groups, threads } = checkOptions("launch", given, ["size", "groups", "threads"]);
  if ((size === undefined) === (groups === undefined && threads === undefined))
    throw new TypeError("launch: give either { size }, or { groups, threads }.");
  if (size !== undefined) return { size: dimensions("size", size, 0, 2 ** 37) };
  return {
    groups: dimensions("groups", groups ?? 1, 0, MAX_GROUPS),
    threads: dimensions("threads", threads ?? 1, 1, MAX_THREADS),
  };
}

export function codeFor({ source, checksBounds }: KernelDefinition, grid: Grid, args: Arguments): KernelCode {
  const threads = "threads" in grid ? grid.threads : undefined;
  const parameters = args.leaves.map(
    ({ value, dtype, type }): Parameter => ({
      dtype,
      type,
      array: value instanceof Value ? { rank: value.shape.length, isContiguous: isContiguous(value) } : undefined,
    }),
  );
  const keys = [
    "kernel",
    checksBounds,
    threads?.join(),
    ...parameters.flatMap(({ array }) => [array?.rank, array?.isContiguous]),
  ];
  const settings = { float: args.device.narrow("float64"), checksBounds };
  return args.specialise(
    source,
    keys,
    (signature) => new KernelCode({ source, signature, parameters, settings, threads }),
  );
}

const explainer =
  (name: string, sites: readonly frontend.FailureSite[]) =>
  ([site, first, second, x, y, z]: BigInt64Array): Error =>
    new KernelError(
      `The kernel ${show(name)} failed in thread [${x}, ${y}, ${z}]: ${sites[Number(site) - 1](first, second)}`,
    );

/** Queues a user's kernel. */
export function launch(definition: KernelDefinition, grid: Grid, args: Arguments): void {
  const { device, leaves } = args;
  const { runtime } = device;
  const kernel = codeFor(definition, grid, args);
  const { reads, writes, sites, formats } = kernel.usage;
  const written = [...writes].map((leaf) => {
    const { value, isCopy } = leaves[leaf];
    if (isCopy)
      throw new TypeError(
        "launch: the kernel writes to a list or a typed array, which it gets only a copy of. Pass an array from lw.array().",
      );
    checkWritable("launch", value as Value);
    return value as Value;
  });
  if (sizeOf("size" in grid ? grid.size : grid.groups) === 0) return;

  // Readying one array may move another's elements, so the buffers are taken only afterwards.
  for (const target of written) openForWriting(target);
  const regions = leaves.map(({ value }) => (value instanceof Value ? regionOf(value.storage.buffer(), value) : value));
  const log = formats.length > 0 ? openLog(runtime) : undefined;
  if (sites.length > 0) runtime.checks.reserve(1);
  const check = sites.length > 0 ? runtime.checks.add(explainer(definition.name, sites)) : undefined;
  device.schedules.threads(runtime, { kernel, inputs: { leaves: regions, check, log }, grid });

  const inherited = [...reads].reduce(
    (all, leaf) => joinChecks(all, (leaves[leaf].value as Value).storage.buffer().checks),
    check ? [check] : NO_CHECKS,
  );
  for (const { storage, isWhole } of written) {
    const buffer = storage.buffer();
    // A kernel that is given the whole of a failed output, after the failure was reported, is taken to overwrite it.
    const earlier = isWhole ? buffer.checks.filter((each) => !runtime.checks.wasReported(each)) : buffer.checks;
    buffer.checks = joinChecks(earlier, inherited);
  }
  if (log) printLog(runtime, log, formats);
}
