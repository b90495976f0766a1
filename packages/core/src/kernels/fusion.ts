import type { Literal } from "@lanewise/compiler";
import type { OpenCheck } from "../device/check-log.ts";
import type { DType } from "../dtypes.ts";
import type { Layout } from "../layout/layout.ts";
import type { Shape } from "../layout/shape.ts";
import { type Check, joinChecks, NO_CHECKS, type Region } from "../memory/buffer.ts";
import { type Call, type Operation, Program, type Step, type StoreMode } from "./program.ts";
import type { Reducer } from "./reducers.ts";
import { Trie } from "./trie.ts";

/** A layout that the loops walk: a region of a buffer, or a ramp, which has none. It broadcasts to the loops' shape. */
export type Access = Layout & Partial<Region>;

export interface StoreOptions {
  readonly mode?: StoreMode;
  readonly displacement?: number;
  readonly guard?: number;
}

const MAX_PROGRAMS = 8192;
const NO_RESULTS: readonly number[] = [];

let programs = new Trie<Step | Program>();
let programCount = 0;

/**
 * One launch's elementwise work: a program, and the data for it. Each method adds a step and returns its number.
 * Steps are looked up as they come, so a repeated expression finds its program without building or hashing anything.
 */
export class Fusion {
  readonly shape: Shape;
  readonly accesses: Access[] = [];
  /** Constants, the strides of displacements, and the lengths that indices are checked against. */
  readonly scalars: Literal[] = [];
  /** The checks that this launch makes, by the slot of their length. */
  readonly ownChecks: OpenCheck[] = [];
  /** Every check on which its results depend. */
  checks: readonly Check[] = NO_CHECKS;
  /** How far past its layout an unrolled reduction may move an access. */
  unrolledReach = 0;
  private readonly steps: Step[] = [];
  private cursor = programs;

  constructor(shape: Shape) {
    this.shape = shape;
  }

  constant(dtype: DType, value: Literal): number {
    const slot = this.scalars.push(value) - 1;
    const entry = this.cursor.at("constant").at(dtype);
    return this.add(entry, entry.value ?? { kind: "constant", dtype, slot });
  }

  ramp(dtype: DType, layout: Layout): number {
    const access = this.accesses.push(layout) - 1;
    const entry = this.cursor.at("ramp").at(dtype);
    return this.add(entry, entry.value ?? { kind: "ramp", dtype, access });
  }

  load(region: Region, displacement?: number): number {
    const { dtype } = region;
    const access = this.accesses.push(region) - 1;
    this.checks = joinChecks(this.checks, region.checks);
    const entry = this.cursor.at("load").at(dtype).at(displacement);
    return this.add(entry, entry.value ?? { kind: "load", dtype, access, displacement });
  }

  apply(operation: Operation, operands: readonly number[]): number {
    let entry = this.cursor.at(operation);
    for (let at = 0; at < operands.length; at++) entry = entry.at(operands[at]);
    return this.add(entry, entry.value ?? { kind: "apply", dtype: operation.dtype, operation, operands });
  }

  call(call: Call, operands: readonly number[], check: OpenCheck | undefined): number {
    const slot = check ? this.addCheck(0, check) : -1;
    const entry = operands.reduce((trie, operand) => trie.at(operand), this.cursor.at(call));
    return this.add(entry, entry.value ?? { kind: "call", call, operands, slot });
  }

  result(dtype: DType, of: number, index: number): number {
    const entry = this.cursor.at("result").at(of).at(index);
    return this.add(entry, entry.value ?? { kind: "result", dtype, of, index });
  }

  checkIndex(dtype: DType, operand: number, length: number, check: OpenCheck): number {
    const slot = this.addCheck(length, check);
    const entry = this.cursor.at("checkIndex").at(dtype).at(operand);
    return this.add(entry, entry.value ?? { kind: "checkIndex", dtype, operand, slot });
  }

  displace(operands: readonly number[], strides: readonly number[]): number {
    const slot = this.scalars.push(...strides) - strides.length;
    const endsInOne = strides[strides.length - 1] === 1;
    const entry = operands.reduce(
      (trie, operand) => trie.at(operand),
      this.cursor.at("displace").at(endsInOne).at(operands.length),
    );
    return this.add(entry, entry.value ?? { kind: "displace", operands, slot, endsInOne });
  }

  get stepCount(): number {
    return this.steps.length;
  }

  /** Reduces `count` rounds of the steps since `from`, whose accesses are the last ones and move by `strides`. */
  unrolled(
    { reducer, count, divisor }: { readonly reducer: Reducer; readonly count: number; readonly divisor: number },
    from: number,
    results: readonly number[],
    strides: readonly number[],
  ): number {
    const slot = this.scalars.push(divisor, ...strides) - strides.length - 1;
    const moves = strides.map((stride) => (stride === 0 || stride === 1 ? stride : 2));
    const access = this.accesses.length - strides.length;
    for (const stride of strides) this.unrolledReach = Math.max(this.unrolledReach, stride * (count - 1));
    const key = this.cursor.at("unrolled").at(reducer).at(count).at(from);
    const entry = [...results, -1, ...moves].reduce((trie, each) => trie.at(each), key);
    const { dtype } = reducer;
    return this.add(
      entry,
      entry.value ?? { kind: "unrolled", dtype, reducer, count, from, results, access, moves, slot },
    );
  }

  /** A reduction along the last axis, as each element of the row sees it. Only `Schedules.rows` can run it. */
  rowReduction(reducer: Reducer, divisor: number, results: readonly number[]): number {
    const slot = this.scalars.push(divisor) - 1;
    const entry = results.reduce((trie, result) => trie.at(result), this.cursor.at("row").at(reducer));
    return this.add(entry, entry.value ?? { kind: "row", dtype: reducer.dtype, reducer, results, slot });
  }

  store(region: Region, value: number, options?: StoreOptions): void {
    const { dtype } = region;
    const access = this.accesses.push(region) - 1;
    let entry = this.cursor
      .at(options ? "scatter" : "store")
      .at(dtype)
      .at(value);
    if (options) entry = entry.at(options.mode).at(options.displacement).at(options.guard);
    this.add(entry, entry.value ?? { kind: "store", dtype, access, value, mode: "plain", ...options });
  }

  /** The steps so far, of which `results` go to a reduction. */
  program(results = NO_RESULTS): Program {
    let entry = this.cursor.at("end");
    for (let at = 0; at < results.length; at++) entry = entry.at(results[at]);
    if (!entry.value) {
      entry.value = new Program([...this.steps], results);
      if (++programCount % MAX_PROGRAMS === 0) programs = new Trie();
    }
    return entry.value as Program;
  }

  private addCheck(scalar: number, check: OpenCheck): number {
    const slot = this.scalars.push(scalar) - 1;
    this.ownChecks[slot] = check;
    this.checks = joinChecks(this.checks, [check]);
    return slot;
  }

  private add(entry: Trie<Step | Program>, step: Step | Program): number {
    entry.value = step;
    this.cursor = entry;
    return this.steps.push(step as Step) - 1;
  }
}
