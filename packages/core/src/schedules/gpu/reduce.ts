import type { Term } from "@lanewise/compiler";
import type { Runtime } from "../../device/runtime.ts";
import { writeElement } from "../../kernels/element.ts";
import { ceilDivide } from "../../kernels/loops.ts";
import { formOf, innerExtent, innerStrides, isAligned } from "../../kernels/nest.ts";
import { KernelTemplate } from "../../kernels/template.ts";
import {
  accumulator,
  batchFor,
  combineLanes,
  type ReductionContext,
  ReductionSource,
  type ReductionVariant,
} from "../reduction.ts";
import type { ReductionPass } from "../schedules.ts";
import { type GpuGeometry, groupSizeOf, indexBitsOf, vectorWidthFor } from "./geometry.ts";

/** Loads that a thread has in flight at once. */
const BATCH = 8;
const VECTOR_BATCH = 4;
/** Elements for one thread: enough to be worth starting it, and few enough to bound the rounding. */
const FEWEST_ELEMENTS = 32;
const MOST_ELEMENTS = 8192;
/** Whole batches, whatever the width. */
const SHARE_UNIT = 16;
/** Up to this cost, it is the loads that take the time. */
const CHEAP = 64;

interface Variant extends ReductionVariant {
  readonly groupSize: number;
  readonly subgroupSize: number;
  readonly indexBits: 32 | 64;
  /** How many threads share an output, and how far apart their numbers are. Whichever is 1 apart reads coalesced. */
  readonly team: number;
  readonly spacing: number;
  /** How many neighbouring elements a thread takes at a time, and whether it can load them as one. */
  readonly width: number;
  readonly aligned: boolean;
}

const template = new KernelTemplate<Variant, ReductionContext>("reduce", (source, variant) => {
  const { program, reducer, groupSize, subgroupSize, team, spacing, width, aligned } = variant;
  const { builder } = source;
  source.groupSize = groupSize;
  source.indexBits = variant.indexBits;
  const reduction = new ReductionSource(source, variant);
  const { kept, reduced } = reduction;

  const [group, thread] = [builder.position("group"), builder.position("thread")];
  const teams = groupSize / team;
  const groupsPerPart = ceilDivide(kept.size(), teams);
  const part = group.div(groupsPerPart);
  const member = thread.div(spacing).rem(team);
  const output = group
    .rem(groupsPerPart)
    .mul(teams)
    .add(spacing === 1 ? thread.div(team) : thread.rem(spacing));
  const hasOutput = output.lt(kept.size());
  const offsets = kept.locate(reduction.offsets, hasOutput.select(output, 0));

  // A thread without an output reads nothing, but still takes part in the shuffles and the barrier.
  const [begin, partEnd] = reduction.rangeOf(part);
  const end = hasOutput.select(partEnd, 0);
  const state = accumulator(builder, reducer);
  const step = team * width;
  builder.lanes(width, (lane) => {
    const own = accumulator(builder, reducer);
    const next = builder.variable(begin.add(member.mul(width)));
    const element = (first: Term): Term[] =>
      writeElement(source, program, reduced.advance(reduced.locate(offsets, first), reduced.inner, lane), {
        hints: () => ({ aligned }),
      });
    for (const batch of new Set([batchFor(program, width > 1 ? VECTOR_BATCH : BATCH), 1])) {
      const fits = (): Term =>
        next
          .get()
          .add((batch - 1) * step)
          .lt(end);
      builder.while(fits, () => {
        const first = next.get();
        const elements = Array.from({ length: batch }, (_, at) => element(first.add(at * step)));
        own.set(reducer.fold(own.get(), elements));
        next.set(first.add(batch * step));
      });
    }
    state.set(combineLanes(reducer, own.get(), 1, width).map((term) => term.firstLane()));
  });

  const teamSpan = team * spacing;
  state.set(combineLanes(reducer, state.get(), spacing, Math.min(teamSpan, subgroupSize)));
  const spansSubgroups = team > 1 && teamSpan > subgroupSize;
  const shared = spansSubgroups ? reducer.state.map((dtype) => builder.scratch("shared", dtype, groupSize)) : [];
  if (spansSubgroups) {
    for (const [piece, term] of state.get().entries()) builder.store(shared[piece], thread, term);
    builder.barrier();
  }
  builder.if(hasOutput.and(member.eq(0)), () => {
    if (spansSubgroups) {
      const step = Math.max(spacing, subgroupSize);
      builder.for(step, teamSpan, step, (distance) => {
        const other = shared.map((memory) => builder.load(memory, thread.add(distance)));
        state.set(reducer.combine(state.get(), other));
      });
    }
    reduction.store(offsets, part, state.get());
  });
});

/** It takes no note of alignment, which the collector can change, and with it the order of combining. */
function widthFor({ program, reduced, runsAlongReduced }: ReductionPass): number {
  const width = vectorWidthFor(program);
  return runsAlongReduced && program.cost <= CHEAP && innerExtent(reduced) % width === 0 ? width : 1;
}

function areAligned({ program, fusion, kept, reduced }: ReductionPass, width: number): boolean {
  const outer = kept.strides.filter((_, loop) => kept.extents[loop] > 1);
  return program.direct.every(
    ({ access }) =>
      innerStrides(reduced)[access] === 0 ||
      (isAligned(reduced, access, fusion.accesses[access].offset, width) &&
        outer.every((strides) => strides[access] % width === 0)),
  );
}

function teamsFor(geometry: GpuGeometry, pass: ReductionPass, width: number): Pick<Variant, "team" | "spacing"> {
  const { count, outputCount } = pass;
  const { subgroupSize, busyGroups } = geometry;
  const groupSize = groupSizeOf(geometry);
  const share = width > 1 ? width * VECTOR_BATCH : BATCH;
  if (count <= share) return { team: 1, spacing: 1 };
  if (pass.runsAlongReduced || outputCount === 1) {
    const subgroupsSuffice = count <= share * subgroupSize || outputCount * subgroupSize >= busyGroups * groupSize;
    return {
      team:
        count <= 8 * share
          ? Math.min(count <= 4 * share ? 4 : 8, subgroupSize)
          : subgroupsSuffice
            ? subgroupSize
            : groupSize,
      spacing: 1,
    };
  }
  if (count <= FEWEST_ELEMENTS) return { team: 1, spacing: 1 };
  const spacing = Math.min(subgroupSize, 2 ** Math.ceil(Math.log2(outputCount)));
  return { team: groupSize / spacing, spacing };
}

export function reduce(geometry: GpuGeometry, runtime: Runtime, pass: ReductionPass): void {
  const { fusion, program, reducer, count, outputCount } = pass;
  const groupSize = groupSizeOf(geometry);
  const width = widthFor(pass);
  const { team, spacing } = teamsFor(geometry, pass, width);
  const groupsPerPart = Math.ceil(outputCount / (groupSize / team));
  const evenShare = count / team / Math.ceil(geometry.busyGroups / groupsPerPart);
  const share = Math.min(Math.max(evenShare, FEWEST_ELEMENTS), MOST_ELEMENTS);
  const partLength = team * SHARE_UNIT * Math.ceil(share / SHARE_UNIT);
  const parts = Math.ceil(count / partLength);
  const variant = {
    program,
    reducer,
    kept: formOf(pass.kept),
    reduced: formOf(pass.reduced),
    isPartial: parts > 1 || pass.keepsState,
    groupSize,
    subgroupSize: geometry.subgroupSize,
    indexBits: indexBitsOf(fusion),
    team,
    spacing,
    width,
    aligned: width > 1 && areAligned(pass, width),
  };
  const context = { fusion, pass, outputs: pass.outputsFor(parts), partLength };
  template.launch(runtime, variant, context, groupsPerPart * parts, count * outputCount * program.cost);
}
