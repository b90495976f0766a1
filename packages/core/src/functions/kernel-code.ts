import { divergenceInGroups, frontend, type Literal, measure, type Term, type Triple } from "@lanewise/compiler";
import type { OpenCheck } from "../device/check-log.ts";
import type { DType } from "../dtypes.ts";
import { reportFailure } from "../kernels/failure.ts";
import { Source } from "../kernels/template.ts";
import { sizeOf } from "../layout/shape.ts";
import type { Buffer, Region } from "../memory/buffer.ts";
import type { KernelSource, ThreadGeometry, ThreadKernel } from "../schedules/threads.ts";
import type { Signature } from "./arguments.ts";
import { type LineFormat, writeLine } from "./printing.ts";

/** What a kernel's code knows of one of the numbers and arrays that it is given. */
export interface Parameter {
  readonly dtype: DType;
  readonly type: frontend.NumberType;
  readonly array: { readonly rank: number; readonly isContiguous: boolean } | undefined;
}

export interface KernelInputs {
  readonly leaves: readonly (Region | Literal)[];
  readonly check: OpenCheck | undefined;
  readonly log: Buffer | undefined;
}

/** What one translation found that the kernel does. */
interface Usage {
  readonly reads: Set<number>;
  readonly writes: Set<number>;
  readonly sites: readonly frontend.FailureSite[];
  readonly formats: LineFormat[];
}

export interface KernelOutline {
  readonly source: frontend.FunctionSource;
  readonly signature: Signature;
  readonly parameters: readonly Parameter[];
  readonly settings: frontend.Settings;
  /** The shape of a group, if the user chose it. */
  readonly threads: Triple | undefined;
}

/** A user's kernel at one choice of types. Making one translates it, so its faults show before anything is queued. */
export class KernelCode implements ThreadKernel<KernelInputs> {
  readonly usage: Usage;
  readonly cost: number;
  readonly widestBytes: number;
  private readonly outline: KernelOutline;
  private readonly facts = new frontend.Facts();

  constructor(outline: KernelOutline) {
    const { threads } = outline;
    this.outline = outline;
    const [trial, usage] = this.facts.settle(() => {
      const source: KernelSource<KernelInputs> = new Source();
      const { builder } = source;
      const [thread, group] = (["thread", "group"] as const).map(
        (name): Triple<Term> => [builder.position(name), builder.position(name), builder.position(name)],
      );
      const geometry = {
        local: thread,
        group,
        groupCount: group,
        groupSize: threads ?? ([1, 1, 1] as const),
        cooperates: threads !== undefined,
        hasSubgroups: false,
      };
      const found = this.write(source, geometry);
      return [builder.finish("trial"), found] as const;
    });
    const { barrier } = divergenceInGroups(trial);
    if (barrier) {
      throw new frontend.SourceError(
        "Every thread of a group must reach a barrier or a subgroup operation, but here some may not. " +
          `Move it out of the branch or loop that depends on the thread, and put no such return before it.\n\n${barrier.origin?.()}`,
      );
    }
    this.usage = usage;
    ({ cost: this.cost, widestBytes: this.widestBytes } = measure(trial));
  }

  write(source: KernelSource<KernelInputs>, geometry: ThreadGeometry): Usage {
    const { outline } = this;
    // A thread goes on after a throw, which may have been all that guarded an index.
    const checksBounds = outline.settings.checksBounds || this.facts.get("canFail") === true;
    const settings = { ...outline.settings, checksBounds };
    const context = new frontend.Context(source.builder, outline.source, this.facts, settings);
    const usage: Usage = { reads: new Set(), writes: new Set(), sites: context.sites, formats: [] };
    const { local, group, groupCount, groupSize } = geometry;
    const global = local.map((place, axis) => group[axis].mul(groupSize[axis]).add(place));
    const print: frontend.ThreadPlace["print"] = (parts) => {
      const [log, counter] = (["int64", "uint32"] as const).map((type) =>
        source.buffer(`log of ${type}`, type, ({ inputs }) => inputs.log as Buffer),
      );
      const number = global.reduceRight((outer, place, axis) =>
        outer.mul(groupCount[axis]).mul(groupSize[axis]).add(place),
      );
      writeLine(context, log, counter, usage.formats, number, parts);
    };
    const thread = new frontend.Thread(context, { ...geometry, print });
    frontend.translate(context, [
      thread.value,
      ...outline.signature((leaf) => parameterValue(source, leaf, outline.parameters[leaf], usage)),
    ]);
    context.ifFailed((evidence) =>
      reportFailure(source, "check", ({ inputs }) => inputs.check as OpenCheck, [...evidence, ...global]),
    );
    return usage;
  }
}

function parameterValue(
  source: KernelSource<KernelInputs>,
  leaf: number,
  { dtype, type, array }: Parameter,
  usage: Usage,
): frontend.Value {
  if (!array)
    return frontend.computed(
      source.scalar(`number${leaf}`, dtype, ({ inputs }) => inputs.leaves[leaf] as Literal),
      type,
    );

  const number = (name: string, get: (region: Region) => number): Term =>
    source.index(`${name}${leaf}`, ({ inputs }) => get(inputs.leaves[leaf] as Region));
  const integer = (term: Term): frontend.Numeric => frontend.computed(term.to("int64"), frontend.INTEGER);
  const { rank, isContiguous } = array;
  const shape = Array.from({ length: rank }, (_, axis) => number(`length${axis}_`, ({ shape }) => shape[axis]));
  const offset = number("offset", (region) => region.offset);
  const stepsAlong = (axis: number, count: Term): Term =>
    count.mul(number(`stride${axis}_`, ({ strides }) => strides[axis]));

  function offsetOf(indices: Term[]): Term {
    if (rank === 0) return offset;
    if (isContiguous) return offset.add(indices.reduce((flat, index, axis) => flat.mul(shape[axis]).add(index)));
    if (indices.length === rank) return indices.reduce((sum, index, axis) => sum.add(stepsAlong(axis, index)), offset);
    let [rest, sum] = [indices[0], offset];
    for (let axis = rank - 1; axis > 0; axis--)
      [rest, sum] = [rest.div(shape[axis]), sum.add(stepsAlong(axis, rest.rem(shape[axis])))];
    return sum.add(stepsAlong(0, rest));
  }

  return {
    kind: "array",
    memory: source.buffer(`buffer${leaf}`, dtype, ({ inputs }) => (inputs.leaves[leaf] as Region).buffer),
    element: type,
    shape: shape.map(integer),
    length: integer(number("count", (region) => sizeOf(region.shape))),
    offsetOf,
    onRead: () => usage.reads.add(leaf),
    onWrite: () => usage.writes.add(leaf),
  };
}
