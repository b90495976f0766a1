import type { Term } from "@lanewise/compiler";
import type { Runtime } from "../../device/runtime.ts";
import { bytesOf } from "../../dtypes.ts";
import { writeElement } from "../../kernels/element.ts";
import { innerStrides, isAligned } from "../../kernels/nest.ts";
import { identityOf, type State } from "../../kernels/reducers.ts";
import { refreshed, type Scanner } from "../../kernels/scanners.ts";
import { KernelTemplate, type Source } from "../../kernels/template.ts";
import {
  cellsOf,
  resultDTypes,
  type ScanContext,
  type ScanJob,
  type ScanPlan,
  ScanSource,
  type ScanVariant,
  scanInParts,
} from "../scan.ts";
import { type GpuGeometry, groupSizeOf, indexBitsFor, indexBitsOf } from "./geometry.ts";

/** Rounds in a part: enough to be worth a second pass, and few enough that the last groups end together. */
const FEWEST_ROUNDS = 8;
const MOST_ROUNDS = 32;
/** Up to this cost, it is the loads that take the time. */
const CHEAP = 64;
/** From this many lines side by side, a thread for each reads coalesced. */
const MANY_LINES = 16;

interface Variant extends ScanVariant {
  readonly groupSize: number;
  readonly subgroupSize: number;
  readonly indexBits: 32 | 64;
  /** How many neighbouring threads share a part of a line. They are in one subgroup. */
  readonly team: number;
  /** How many neighbouring elements a thread takes in a round, and whether it can move them as one. */
  readonly width: number;
  readonly aligned: boolean;
}

/** From each thread's own state: that of the team's threads before it, and that of them all. */
function scanTeam(scanner: Scanner, own: State, place: Term, team: number): { before: State; all: State } {
  const member = place.rem(team);
  const from = (state: State, thread: Term): State => state.map((term) => term.exchange(thread));
  const behind = (distance: number): Term => place.sub(distance).max(0);
  const choose = (condition: Term, a: State, b: State): State => a.map((term, at) => condition.select(term, b[at]));
  let upTo = own;
  for (let distance = 1; distance < team; distance *= 2)
    upTo = choose(member.ge(distance), scanner.combine(from(upTo, behind(distance)), upTo), upTo);
  return {
    before: choose(member.gt(0), from(upTo, behind(1)), identityOf(place.builder, scanner)),
    all: from(upTo, place.sub(member).add(team - 1)),
  };
}

/** The loads and stores of one thread's elements in a round, which begin at `first` in the line at `start`. */
function shareOf(source: Source<ScanContext>, scan: ScanSource<ScanContext>, variant: Variant, start: Term[]) {
  const { program, width, aligned, writes } = variant;
  const { builder } = source;
  const places = Array.from({ length: width }, (_, at) => at);
  const offsetsAt = (position: Term): Term[] => scan.along.locate(start, position);
  const either = (isWhole: Term, asVector: (lane: Term) => void, oneByOne: () => void): void =>
    builder.if(isWhole, () => builder.lanes(width, asVector), oneByOne);
  return {
    /** Past the end it repeats the last element, on which nothing that is stored depends. */
    load(first: Term, end: Term): Term[][] {
      const oneByOne = (): Term[][] =>
        places.map((at) => writeElement(source, program, offsetsAt(first.add(at).min(end.sub(1)))));
      if (!aligned) return oneByOne();
      const blank = resultDTypes(program).map((dtype) => builder.constant(dtype, 0));
      const elements = places.map(() => cellsOf(builder, blank));
      const asVector = (lane: Term): void => {
        const results = writeElement(source, program, offsetsAt(first.add(lane)), { hints: () => ({ aligned }) });
        for (const at of places) elements[at].set(results.map((term) => (at ? term.shuffleXor(at) : term).firstLane()));
      };
      either(first.add(width).le(end), asVector, () => {
        for (const [at, element] of oneByOne().entries()) elements[at].set(element);
      });
      return elements.map((element) => element.get());
    },
    store(first: Term, end: Term, elements: Term[][], states: State[]): void {
      const oneByOne = (): void => {
        for (const at of places)
          builder.if(first.add(at).lt(end), () => scan.emit(offsetsAt(first.add(at)), elements[at], states[at]));
      };
      const asVector = (lane: Term): void => {
        const terms = places
          .map((at) => scan.written(elements[at], states[at]))
          .reduce((others, own, at) => own.map((term, piece) => lane.eq(at).select(term, others[piece])));
        scan.store(offsetsAt(first.add(lane)).at(-1) as Term, terms, { aligned: true });
      };
      if (aligned && writes !== "compact") either(first.add(width).le(end), asVector, oneByOne);
      else oneByOne();
    },
  };
}

/** A team goes through its part in rounds. It needs shuffles alone: no shared memory, and no barrier. */
const template = new KernelTemplate<Variant, ScanContext>("scan", (source, variant) => {
  const { scanner, groupSize, subgroupSize, team, width } = variant;
  const { builder } = source;
  source.groupSize = groupSize;
  source.indexBits = variant.indexBits;
  const scan = new ScanSource(source, variant);
  const thread = builder.position("thread");
  const given = builder
    .position("group")
    .mul(groupSize / team)
    .add(thread.div(team));
  // A thread without work repeats the first part's, since it must take part in the shuffles, and stores nothing.
  const hasWork = given.lt(source.index("teams", ({ parts, lineCount }) => parts * lineCount));
  const item = hasWork.select(given, 0);
  const [line, part] = [item.rem(scan.lines.size()), item.div(scan.lines.size())];
  const share = shareOf(source, scan, variant, scan.lines.locate(scan.offsets, line));
  const [begin, end] = scan.rangeOf(part);
  const state = scan.stateBefore(line, part);

  builder.for(0, scan.partLength.min(scan.along.size()), team * width, (done) => {
    const first = begin.add(done).add(thread.rem(team).mul(width));
    const elements = share.load(first, end);
    if (variant.writes === "totals") {
      state.set(scanner.fold(state.get(), elements));
      return;
    }
    const carried = state.get();
    const sums =
      team > 1
        ? scanTeam(scanner, scanner.fold(identityOf(builder, scanner), elements), thread.rem(subgroupSize), team)
        : undefined;
    const states = [sums ? scanner.combine(carried, sums.before) : carried];
    for (const [at, element] of elements.entries()) states.push(scanner.fold(states[at], [element]));
    builder.if(hasWork, () => share.store(first, end, elements, states.slice(1)));
    state.set(refreshed(scanner, sums ? scanner.combine(carried, sums.all) : states[width]));
  });
  if (variant.writes !== "totals") return;
  const total = scan.combineLanes(state.get(), team);
  builder.if(hasWork.and(thread.rem(team).eq(0)), () => scan.storeTotal(line, part, total));
});

function areAligned({ program, fusion, lines, along, writes, outputOffset }: ScanJob, width: number): boolean {
  const fits = (access: number, offset: number): boolean =>
    isAligned(along, access, offset, width) &&
    lines.strides.every((strides, loop) => lines.extents[loop] === 1 || strides[access] % width === 0);
  return (
    along.extents.length === 1 &&
    (writes === "compact" || fits(fusion.accesses.length, outputOffset)) &&
    program.direct.every(
      ({ access }) => innerStrides(along)[access] === 0 || fits(access, fusion.accesses[access].offset),
    )
  );
}

function planFor(geometry: GpuGeometry, runtime: Runtime, job: ScanJob): ScanPlan {
  const { program, fusion, lineCount, length, outputs } = job;
  const { subgroupSize, busyGroups } = geometry;
  const groupSize = groupSizeOf(geometry);
  const widestBytes = Math.max(program.widestBytes, ...outputs.map(({ dtype }) => bytesOf(dtype)));
  const width = program.cost > CHEAP || program.hasLoop ? 1 : widestBytes > 8 ? 2 : 4;
  const isAlone = length <= 8 || (!job.runsAlong && lineCount >= MANY_LINES);
  const team = isAlone ? 1 : Math.min(length <= 64 ? 8 : Infinity, subgroupSize);
  const busyThreads = busyGroups * groupSize;
  const evenRounds = Math.ceil((lineCount * length) / width / busyThreads);
  const rounds = Math.min(Math.max(evenRounds, FEWEST_ROUNDS), MOST_ROUNDS);
  // Parts cost a second reading of the input, so lines that keep a quarter of the device busy stay whole.
  const partLength = 4 * lineCount * team >= busyThreads ? length : rounds * team * width;
  const own = {
    groupSize,
    subgroupSize,
    indexBits: Math.max(indexBitsOf(fusion), indexBitsFor(outputs[0].size)) as 32 | 64,
    team,
    width,
    aligned: team > 1 && width > 1 && areAligned(job, width),
  };
  return {
    partLength,
    launch(variant, context) {
      const groups = Math.ceil((context.parts * lineCount * team) / groupSize);
      template.launch(runtime, { ...variant, ...own }, context, groups, lineCount * length * program.cost);
    },
  };
}

export function scan(geometry: GpuGeometry, runtime: Runtime, job: ScanJob): void {
  scanInParts(runtime, job, (each) => planFor(geometry, runtime, each));
}
