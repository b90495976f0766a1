import type { Builder, Memory, Term } from "@lanewise/compiler";
import {
  butterfly,
  conjugate,
  minus,
  type Pair,
  plus,
  scaledPlus,
  times,
  turnedBothWays,
  untangle,
} from "./butterflies.ts";
import {
  entrySlot,
  exitSlot,
  type FourierSource,
  type FourierVariant,
  inputCount,
  type Points,
  pairAt,
  planIndex,
  read,
  type ScratchLine,
  singlePoints,
  spacingOf,
  type Team,
  write,
} from "./fourier.ts";
import {
  type Convolution,
  FILTER_STAGE,
  LARGEST_RADIX,
  STAGE_FIELDS,
  type Twiddles,
  UNROLLED_RADICES,
} from "./fourier-pass.ts";

type Stage = Record<(typeof STAGE_FIELDS)[number], Term>;

function pairCell(builder: Builder, initial: Pair): { get(): Pair; set(value: Pair): void } {
  const [real, imaginary] = initial.map((part) => builder.variable(part));
  return {
    get: () => [real.get(), imaginary.get()],
    set(value) {
      real.set(value[0]);
      imaginary.set(value[1]);
    },
  };
}

/** Writes all that happens to lines in scratch. It decimates in frequency, in place, so bins end up out of order. */
export class LineTransform {
  private readonly source: FourierSource;
  private readonly builder: Builder;
  private readonly variant: FourierVariant;
  private readonly team: Team;
  private readonly roots: Memory;
  private readonly points: Term;

  constructor(source: FourierSource, variant: FourierVariant, team: Team) {
    this.source = source;
    this.builder = source.builder;
    this.variant = variant;
    this.team = team;
    this.roots = source.buffer("roots", variant.precision, ({ pass }) => pass.plan.roots);
    this.points = source.index("points", ({ pass }) => pass.plan.points);
  }

  /** `number` is what the twiddles of the tile's first line go by. */
  write(number: Term): void {
    const { builder, source, points } = this;
    const { realStep, convolves, twiddles } = this.variant;
    const entryOf = (point: Term): Term => entrySlot(source).add(point.mul(2));
    this.fillWithZeros();
    if (realStep === "tangle") this.pairOpposites(entryOf);
    if (realStep === "mirror") this.mirror(entryOf);
    if (convolves) this.multiplyByChirp(entryOf);

    const fields = STAGE_FIELDS.length;
    const stages = source.index("stages", ({ pass }) => pass.plan.stages);
    builder.for(0, stages.mul(fields), fields, (at) => {
      this.stage(
        Object.fromEntries(STAGE_FIELDS.map((name, field) => [name, planIndex(source, at.add(field))])) as Stage,
      );
      this.team.settle();
    });

    // A second forward transform is an inverse one read backwards.
    if (convolves) this.multiplyByChirp((bin) => this.binSlot(this.convolutionLength.sub(bin)));
    if (realStep === "untangle") this.pairOpposites((bin) => exitSlot(source, bin.mul(2)));
    if (twiddles !== "none") this.each(points, (line, bin) => this.twiddle(line, bin, number));
  }

  private each(count: Term, body: (line: ScratchLine, at: Term) => void): void {
    this.team.sweep(1, count, body);
    this.team.settle();
  }

  private fillWithZeros(): void {
    const { source } = this;
    const [entry, count, spacing] = [entrySlot(source), inputCount(source), spacingOf(source)];
    const filled = count.mul(spacing);
    const lacking = source.index("entrySlots", ({ pass }) => pass.plan.entrySlots).sub(filled);
    this.team.sweep(1, filled.sub(count), (line, at) => line.set(entry.add(at.mul(2)).add(1), 0));
    this.each(lacking, (line, at) => line.set(entry.add(filled).add(at), 0));
  }

  private pairOpposites(slotOf: (bin: Term) => Term): void {
    const { points } = this;
    const isBefore = this.variant.realStep === "tangle";
    this.each(points.div(2).add(1), (line, bin) => {
      const isEnd = bin.eq(0);
      const slots = [slotOf(bin), slotOf(points.sub(bin))];
      // The ends of a real signal's spectrum are real, and both come of the first bin of the complex one.
      const realAtEnd = ([real, imaginary]: Pair): Pair => [real, isEnd.select(0, imaginary)];
      const [own, opposite] = isBefore
        ? slots.map((slot) => realAtEnd(read(line, slot)))
        : [read(line, slots[0]), read(line, isEnd.select(slots[0], slots[1]))];
      const [first, second] = untangle(own, opposite, pairAt(this.roots, bin.mul(2)));
      write(line, slots[0], isBefore ? first : realAtEnd(first));
      // Tangling leaves the last bin over, where a convolution needs a zero.
      write(line, slots[1], realAtEnd(isBefore ? [isEnd.select(0, second[0]), second[1]] : second));
    });
  }

  private mirror(slotOf: (bin: Term) => Term): void {
    this.each(this.points.div(2).add(1), (line, bin) =>
      this.builder.if(
        bin.eq(0),
        () => line.set(slotOf(bin).add(1), 0),
        () => write(line, slotOf(this.points.sub(bin)), conjugate(read(line, slotOf(bin)))),
      ),
    );
  }

  private get convolutionLength(): Term {
    return this.source.index("convolution", ({ pass }) => (pass.plan.convolution as Convolution).length);
  }

  private convolutionTable(name: "chirp" | "spectrum"): Memory {
    return this.source.buffer(name, this.variant.precision, ({ pass }) => (pass.plan.convolution as Convolution)[name]);
  }

  private binSlot(bin: Term): Term {
    return planIndex(this.source, this.source.index("binsAt", ({ pass }) => pass.plan.binsAt).add(bin));
  }

  private multiplyByChirp(slotOf: (point: Term) => Term): void {
    this.each(this.points, (line, point) => {
      const slot = slotOf(point);
      write(line, slot, times(read(line, slot), pairAt(this.convolutionTable("chirp"), point.mul(2))));
    });
  }

  private filter(): void {
    this.team.sweep(1, this.convolutionLength, (line, bin) => {
      const point = read(line, entrySlot(this.source).add(this.binSlot(bin)));
      write(line, bin.mul(2), times(point, pairAt(this.convolutionTable("spectrum"), bin.mul(2))));
    });
  }

  private twiddle(line: ScratchLine, bin: Term, firstNumber: Term): void {
    const { source, points } = this;
    const { precision, twiddles } = this.variant;
    const [coarse, fine] = (["coarse", "fine"] as const).map((name) =>
      source.buffer(name, precision, ({ pass }) => (pass.twiddles as Twiddles)[name]),
    );
    const [period, lanes] = (["period", "lanes"] as const).map((name) =>
      source.index(name, ({ pass }) => (pass.twiddles as Twiddles)[name]),
    );
    const number = twiddles === "own" ? firstNumber.add(line.first) : firstNumber;
    const row = number.rem(period).div(lanes).mul(points).add(bin);
    const place = row.mul(lanes).mul(2).add(number.rem(lanes));
    const factor = times(
      pairAt(fine, twiddles === "own" ? place.add(line.lane) : place, lanes),
      pairAt(coarse, number.div(period).mul(points).add(bin).mul(2)),
    );
    const slot = exitSlot(source, bin.mul(2));
    write(line, slot, times(read(line, slot), factor));
  }

  private stage(stage: Stage): void {
    const { builder } = this;
    const { repertoire, convolves } = this.variant;
    const choices: [number, () => void][] = [];
    for (const radix of UNROLLED_RADICES) {
      const inner = (): void => this.twiddledStage(stage, radix);
      const last = (): void => this.lastStage(stage, radix);
      // Eight points and their twiddles would not fit sixteen registers.
      if (radix === 2 || radix === 8) choices.push([radix, last]);
      else if (radix === 4) choices.push([radix, () => builder.if(stage.span.eq(1), last, inner)]);
      else if (repertoire !== "even") choices.push([radix, inner]);
    }
    if (convolves) choices.push([FILTER_STAGE, () => this.filter()]);
    const choose = ([choice, ...others]: typeof choices): void => {
      if (choice) builder.if(stage.radix.eq(choice[0]), choice[1], () => choose(others));
      else if (repertoire === "all") this.loopedStage(stage);
    };
    choose(choices);
  }

  private sweepRuns(outer: Term, inner: Term, body: (points: Points, inner: Term, outer: Term) => void): void {
    if (this.team.sweepRuns) this.team.sweepRuns(outer, inner, body);
    else this.team.sweep(outer, inner, (line, ...counters) => body(singlePoints(line), ...counters));
  }

  private lastStage({ first, blocks }: Stage, radix: number): void {
    const taken = this.team.mapBlocks?.(first, blocks, radix, butterfly);
    this.team.sweep(1, taken ? blocks.sub(taken) : blocks, (line, counter) => {
      const block = counter.add(taken ?? 0);
      const slots = Array.from({ length: radix }, (_, at) => first.add(block.mul(2 * radix)).add(2 * at));
      for (const [bin, result] of butterfly(slots.map((slot) => read(line, slot))).entries())
        write(line, slots[bin], result);
    });
  }

  private twiddledStage({ first, blocks, span, roots }: Stage, radix: number): void {
    const leg = span.mul(2);
    this.sweepRuns(blocks, span, (points, at, block) => {
      const start = first.add(block.mul(radix).mul(leg)).add(at.mul(2));
      const slots = Array.from({ length: radix }, (_, point) => start.add(leg.mul(point)));
      const twiddleOf = (bin: number): Pair => points.lookUp(this.roots, roots.add(leg.mul(bin - 1)).add(at.mul(2)));
      for (const [bin, result] of butterfly(slots.map(points.read)).entries())
        points.write(slots[bin], bin === 0 ? result : times(result, twiddleOf(bin)));
    });
  }

  /** As an unrolled odd butterfly, with the sums and differences of opposite points in memory. */
  private loopedStage({ radix, first, blocks, span, roots }: Stage): void {
    const { builder } = this;
    const folded = this.team.locals(2 * LARGEST_RADIX);
    const [half, leg] = [radix.div(2), span.mul(2)];
    this.team.sweep(blocks, span, (line, at, block) => {
      const start = first.add(block.mul(radix).mul(leg)).add(at.mul(2));
      const slotOf = (point: Term): Term => start.add(point.mul(leg));
      const twiddlesAt = roots.add(half.mul(half).add(at).mul(2));
      const head = read(line, start);
      const total = pairCell(builder, head);
      builder.for(0, half, 1, (term) => {
        const [near, far] = [term.add(1), radix.sub(1).sub(term)].map((point) => read(line, slotOf(point)));
        const sum = plus(near, far);
        for (const [part, value] of [...sum, ...minus(near, far)].entries())
          builder.store(folded, term.mul(4).add(part), value);
        total.set(plus(total.get(), sum));
      });
      write(line, start, total.get());
      builder.for(0, half, 1, (row) => {
        const zero = head[0].like(0);
        const [even, odd] = [pairCell(builder, head), pairCell(builder, [zero, zero])];
        builder.for(0, half, 1, (term) => {
          const [cosine, sine] = pairAt(this.roots, roots.add(row.mul(half).add(term).mul(2)));
          even.set(scaledPlus(pairAt(folded, term.mul(4)), cosine, even.get()));
          odd.set(scaledPlus(pairAt(folded, term.mul(4).add(2)), sine, odd.get()));
        });
        const results = turnedBothWays(even.get(), odd.get());
        for (const [side, bin] of [row.add(1), radix.sub(1).sub(row)].entries())
          write(line, slotOf(bin), times(results[side], pairAt(this.roots, twiddlesAt.add(bin.sub(1).mul(leg)))));
      });
    });
  }
}
