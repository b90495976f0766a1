import type { Builder, Term } from "@lanewise/compiler";
import { ceilDivide, type Key, selectKey } from "@lanewise/core";
import { vectorLoop } from "../vectors.ts";
import { Items, type ItemVariant } from "./items.ts";
import { countTo, hasBit, mergeLanes, mergeRegisters, ordered, shuffled, sortRegisters } from "./network.ts";

/** How many stages of the network run between a load and a store, and the registers that takes. */
const STAGES = 3;
const REGISTERS = 2 ** STAGES;

/**
 * Items in the first-level cache, under a bitonic network. Each lane holds a column of neighbours in the order, so all
 * but a few stages compare whole vectors and shuffle nothing.
 */
export class Block extends Items {
  private readonly width: number;

  constructor(builder: Builder, variant: ItemVariant, capacity: number) {
    super(builder, variant, () => builder.scratch("private", variant.word, capacity));
    this.width = variant.width;
  }

  /** Sorts the first `count` items, and returns the height of the columns in which they then lie. */
  sortAll(count: Term): Term {
    const { builder, width } = this;
    const used = ceilDivide(count, width);
    builder.for(count, used.mul(width), 1, (at) => this.store(at, this.padding));
    return this.sort(used, width);
  }

  /** Sorts each lane's column of the first `used` vectors on its own. */
  sortColumns(used: Term): void {
    this.sort(used, 1);
  }

  /** The item with this rank after `sortAll`. */
  ranked(rank: Term, height: Term): Key {
    return this.load(rank.rem(height).mul(this.width).add(rank.div(height)));
  }

  /** Visits the first `count` items after `sortAll`, in order and a vector at a time. */
  forEachRanked(count: Term, height: Term, visit: (rank: Term, item: Key) => void): void {
    const { builder, width } = this;
    builder.for(0, width, 1, (column) => {
      const top = column.mul(height);
      vectorLoop(builder, { width }, [builder.index(0), count.sub(top).min(height).max(0)], (level) =>
        visit(top.add(level), this.load(level.mul(width).add(column))),
      );
    });
  }

  private sort(used: Term, joinedLanes: number): Term {
    const { builder, width } = this;
    const [doubling, levels] = [REGISTERS, STAGES].map((start) => builder.variable(builder.index(start)));
    builder.while(
      () => doubling.get().lt(used),
      () => {
        doubling.set(doubling.get().mul(2));
        levels.set(levels.get().add(1));
      },
    );
    const height = doubling.get();
    builder.for(used, height, 1, (vector) =>
      builder.lanes(width, (lane) => this.store(vector.mul(width).add(lane), this.padding)),
    );
    this.sweep(used, builder.index(REGISTERS), REGISTERS, false, sortRegisters);

    // Padding stays at the foot of each column until columns are joined, so stretches of nothing else are skipped.
    builder.for(STAGES + 1, levels.get().add(1 + Math.log2(joinedLanes)), 1, (level) => {
      const isWithinColumns = level.le(levels.get());
      const stages = level.min(levels.get());
      const span = builder.variable(builder.constant("int32", 1).shl(stages.to("int32")).to("index"));
      const descend = (end: Term, registers: number, areSortedHalves: boolean): void => {
        this.sweep(end, span.get(), registers, areSortedHalves, (keys) => mergeRegisters(keys, areSortedHalves));
        span.set(span.get().div(registers));
      };
      const leftover = stages.rem(STAGES);
      builder.if(
        isWithinColumns,
        () => {
          for (const odd of countTo(STAGES))
            builder.if(leftover.eq(odd), () => descend(used, 2 ** (odd || STAGES), true));
        },
        () => {
          if (joinedLanes === 1) return;
          for (let lanes = 2; lanes <= joinedLanes; lanes *= 2)
            builder.if(level.sub(stages).eq(Math.log2(lanes)), () => this.joinColumns(height, lanes));
          for (const odd of countTo(STAGES).slice(1))
            builder.if(leftover.eq(odd), () => descend(height, 2 ** odd, false));
        },
      );
      builder.while(
        () => span.get().gt(1),
        () => descend(isWithinColumns.select(used, height), REGISTERS, false),
      );
    });
    return height;
  }

  /** Runs a network on evenly spaced vectors of each span. Sorted halves meet in mirror image. */
  private sweep(end: Term, span: Term, registers: number, mirrors: boolean, network: (keys: Key[]) => void): void {
    const { builder, width } = this;
    const spacing = span.div(registers).mul(width);
    builder.for(0, end.mul(width), span.mul(width), (front) =>
      builder.for(0, spacing, width, (step) => {
        const [lower, upper] = [front.add(step), front.add(mirrors ? spacing.sub(width).sub(step) : step)];
        builder.lanes(width, (lane) => {
          const places = countTo(registers).map((at) =>
            (2 * at < registers ? lower : upper).add(spacing.mul(at)).add(lane),
          );
          const keys = places.map((place) => this.load(place));
          network(keys);
          for (const [at, place] of places.entries()) this.store(place, keys[at]);
        });
      }),
    );
  }

  /** The stages of a merge of `lanes` columns that go between them. Each column is bitonic afterwards. */
  private joinColumns(height: Term, lanes: number): void {
    const { builder, width } = this;
    builder.for(0, height.div(2), 1, (level) =>
      builder.lanes(width, (lane) => {
        const places = [level, height.sub(1).sub(level)].map((vector) => vector.mul(width).add(lane));
        const [low, high] = ordered(this.load(places[0]), shuffled(this.load(places[1]), lanes - 1));
        const isUpper = hasBit(lane, lanes / 2);
        const pair: [Key, Key] = [selectKey(isUpper, high, low), shuffled(selectKey(isUpper, low, high), lanes - 1)];
        for (const [at, key] of mergeLanes(pair, lane, lanes / 2).entries()) this.store(places[at], key);
      }),
    );
  }
}
