import type { Term } from "@lanewise/compiler";
import type { Runtime } from "../../device/runtime.ts";
import { writeElement } from "../../kernels/element.ts";
import { ceilDivide } from "../../kernels/loops.ts";
import { formOf } from "../../kernels/nest.ts";
import { identityOf } from "../../kernels/reducers.ts";
import { KernelTemplate } from "../../kernels/template.ts";
import { batchFor, type ReductionContext, ReductionSource, type ReductionVariant } from "../reduction.ts";
import type { ReductionPass } from "../schedules.ts";
import { type GpuGeometry, groupSizeOf, indexBitsOf } from "./geometry.ts";

/** Loads that a thread has in flight at once. */
const BATCH = 8;
/** Elements for one thread: enough to be worth starting it, and few enough to bound the rounding. */
const FEWEST_ELEMENTS = 32;
const MOST_ELEMENTS = 8192;

interface Variant extends ReductionVariant {
  readonly groupSize: number;
  readonly subgroupSize: number;
  readonly indexBits: 32 | 64;
  /** How many threads share an output, and how far apart their numbers are. Whichever is 1 apart reads coalesced. */
  readonly team: number;
  readonly spacing: number;
}

const template = new KernelTemplate<Variant, ReductionContext>("reduce", (source, variant) => {
  const { program, reducer, groupSize, subgroupSize, team, spacing } = variant;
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
  const state = reduction.accumulator(identityOf(builder, reducer));
  const next = builder.variable(begin.add(member));
  for (const batch of [batchFor(program, BATCH), 1]) {
    builder.while(
      () =>
        next
          .get()
          .add((batch - 1) * team)
          .lt(end),
      () => {
        const first = next.get();
        const element = (at: number): Term[] =>
          writeElement(source, program, reduced.locate(offsets, first.add(at * team)));
        const elements = Array.from({ length: batch }, (_, at) => element(at));
        state.set(reducer.fold(state.get(), elements));
        next.set(first.add(batch * team));
      },
    );
  }

  const teamSpan = team * spacing;
  state.set(reduction.combineLanes(state.get(), spacing, Math.min(teamSpan, subgroupSize)));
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

function teamsFor(geometry: GpuGeometry, pass: ReductionPass): Pick<Variant, "team" | "spacing"> {
  const { count, outputCount } = pass;
  const { subgroupSize, busyGroups } = geometry;
  const groupSize = groupSizeOf(geometry);
  if (count <= BATCH) return { team: 1, spacing: 1 };
  if (pass.runsAlongReduced || outputCount === 1) {
    const subgroupsSuffice = count <= BATCH * subgroupSize || outputCount * subgroupSize >= busyGroups * groupSize;
    return {
      team: count <= 8 * BATCH ? Math.min(BATCH, subgroupSize) : subgroupsSuffice ? subgroupSize : groupSize,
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
  const { team, spacing } = teamsFor(geometry, pass);
  const groupsPerPart = Math.ceil(outputCount / (groupSize / team));
  const evenShare = count / team / Math.ceil(geometry.busyGroups / groupsPerPart);
  const partLength = team * BATCH * Math.ceil(Math.min(Math.max(evenShare, FEWEST_ELEMENTS), MOST_ELEMENTS) / BATCH);
  const parts = Math.ceil(count / partLength);
  const variant = {
    program,
    reducer,
    kept: formOf(pass.kept),
    reduced: formOf(pass.reduced),
    isPartial: parts > 1,
    groupSize,
    subgroupSize: geometry.subgroupSize,
    indexBits: indexBitsOf(fusion),
    team,
    spacing,
  };
  const context = { fusion, pass, outputs: pass.outputsFor(parts), partLength };
  template.launch(runtime, variant, context, groupsPerPart * parts, count * outputCount * program.cost);
}
