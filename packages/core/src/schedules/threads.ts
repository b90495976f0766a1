import { frontend, splitGroups, type Term, type Triple } from "@lanewise/compiler";
import type { Runtime } from "../device/runtime.ts";
import { DeviceError } from "../errors.ts";
import { KernelTemplate, type Source } from "../kernels/template.ts";
import { sizeOf } from "../layout/shape.ts";

/** A launch of a user's kernel: either exactly the indices below `size`, or whole groups of a given shape. */
export type Grid = { readonly size: Triple } | { readonly groups: Triple; readonly threads: Triple };

/** Where a thread is, and whether it must check that it is within the launch's size. */
export type ThreadGeometry = Omit<frontend.ThreadPlace, "print">;

/** What a kernel needs of its source, to declare its parameters. */
export type KernelSource<Inputs> = Pick<Source<{ readonly inputs: Inputs }>, "builder" | "scalar" | "index" | "buffer">;

/** A user's kernel at one choice of types. Its identity is part of the key. */
export interface ThreadKernel<Inputs> {
  readonly cost: number;
  readonly widestBytes: number;
  write(source: KernelSource<Inputs>, geometry: ThreadGeometry): void;
}

// biome-ignore lint/suspicious/noExplicitAny: the schedule only hands the inputs back to the kernel.
export interface ThreadJob<Inputs = any> {
  readonly kernel: ThreadKernel<Inputs>;
  readonly inputs: Inputs;
  readonly grid: Grid;
}

/** How a family of devices runs groups. */
export interface GroupStyle {
  /** For launches that leave the choice to us. */
  readonly groupSize: number;
  readonly maxGroupSize: number;
  readonly subgroupSize?: number;
  /** Only for a CPU, on which one thread runs a whole group, this many of its threads at a time. */
  readonly lanes?: number;
}

interface Variant {
  readonly kernel: ThreadJob["kernel"];
  readonly shape: Triple;
  readonly cooperates: boolean;
  readonly hasSubgroups: boolean;
  readonly lanes: number | undefined;
  /** Whether the groups lie along x alone, so that finding one's place takes no division. */
  readonly isOneRow: boolean;
}

interface Context {
  readonly inputs: unknown;
  readonly groups: Triple;
  readonly size: Triple;
}

const triple = <T>(at: (axis: number) => T): Triple<T> => [at(0), at(1), at(2)];

/** The coordinates of a flat number, with x the fastest. It fits 32 bits, in which a GPU divides many times faster. */
function unflatten(flat: Term, lengths: Triple<Term | number>): Triple<Term> {
  const [whole, width, height] = [flat, ...lengths].map((each) => flat.like(each).to("uint32"));
  const row = whole.div(width);
  const coordinates = [whole.rem(width), row.rem(height), row.div(height)];
  return triple((axis) => coordinates[axis].to("index"));
}

const template = new KernelTemplate<Variant, Context>(
  "threads",
  (source, { kernel, shape, cooperates, hasSubgroups, lanes, isOneRow }) => {
    const { builder } = source;
    const groupCount = triple((axis) => source.index(`groups${axis}`, ({ groups }) => groups[axis]));
    const [flat, zero] = [builder.position("group"), builder.index(0)];
    const group = isOneRow ? ([flat, zero, zero] as const) : unflatten(flat, groupCount);
    const local = lanes
      ? triple((axis) => builder.position((["x", "y", "z"] as const)[axis]))
      : unflatten(builder.position("thread"), shape);
    if (lanes) source.transform = (whole) => splitGroups(whole, shape, lanes);
    else source.groupSize = sizeOf(shape);

    const write = (): void =>
      kernel.write(source, { local, group, groupCount, groupSize: shape, cooperates, hasSubgroups });
    if (cooperates) return write();
    const within = triple((axis) =>
      group[axis]
        .mul(shape[axis])
        .add(local[axis])
        .lt(source.index(`size${axis}`, ({ size }) => size[axis])),
    );
    builder.if(within[0].and(within[1]).and(within[2]), write);
  },
);

/** Rows of a group, or, where the rows of the launch are short, a few of those. */
function shapeFor([width, height, depth]: Triple, groupSize: number): Triple {
  const across = height * depth === 1 || width >= groupSize ? groupSize : width > 8 ? 32 : 8;
  return height > 1 ? [across, groupSize / across, 1] : [across, 1, groupSize / across];
}

export function launchThreads(runtime: Runtime, { kernel, inputs, grid }: ThreadJob, style: GroupStyle): void {
  const shape = "size" in grid ? shapeFor(grid.size, style.groupSize) : grid.threads;
  const groups = "size" in grid ? triple((axis) => Math.ceil(grid.size[axis] / shape[axis])) : grid.groups;
  const size = "size" in grid ? grid.size : triple((axis) => groups[axis] * shape[axis]);
  const threads = sizeOf(shape);
  if (threads > style.maxGroupSize)
    throw new DeviceError(
      `launch: a group of ${threads} threads is past this device's limit of ${style.maxGroupSize}.`,
    );
  const hasSubgroups = style.subgroupSize === frontend.SUBGROUP_SIZE;
  if (sizeOf(groups) >= 2 ** 32)
    throw new DeviceError(`launch: this size needs ${sizeOf(groups)} groups, past 2^32. Make x its longest side.`);
  const isOneRow = groups[1] * groups[2] === 1;
  const variant = { kernel, shape, cooperates: "threads" in grid, hasSubgroups, lanes: style.lanes, isOneRow };
  template.launch(runtime, variant, { inputs, groups, size }, sizeOf(groups), sizeOf(size) * kernel.cost);
}
