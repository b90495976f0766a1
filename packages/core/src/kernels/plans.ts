import type { Runtime } from "../device/runtime.ts";
import { type Shape, sameNumbers, sizeOf } from "../layout/shape.ts";
import type { Fusion } from "./fusion.ts";
import type { Program } from "./program.ts";

/** Larger work is planned afresh: that costs nothing beside it, and its plan may depend on the buffers. */
const MOST_ELEMENTS = 2 ** 20;
const MOST_REACH = 2 ** 29;
const PLANS_PER_PROGRAM = 8;
/** A plan may depend on an offset only modulo this. */
const ALIGNMENT = 16;
const NO_AXES: readonly number[] = [];

interface Entry<Plan> {
  readonly shape: Shape;
  readonly axes: readonly number[];
  /** Each access's shape and strides. */
  readonly layouts: readonly (readonly number[])[];
  readonly misalignments: readonly number[];
  readonly plan: Plan;
}

function isRemembered({ shape, accesses, unrolledReach }: Fusion): boolean {
  for (let at = 0; at < accesses.length; at++) {
    const { buffer, offset, strides, firstStrides = strides } = accesses[at];
    if (firstStrides !== strides || (buffer ? buffer.bytes : offset + unrolledReach) > MOST_REACH) return false;
  }
  return sizeOf(shape) < MOST_ELEMENTS;
}

function matches(entry: Entry<unknown>, { shape, accesses }: Fusion, axes: readonly number[]): boolean {
  if (!sameNumbers(entry.shape, shape) || !sameNumbers(entry.axes, axes)) return false;
  for (let at = 0; at < accesses.length; at++) {
    const access = accesses[at];
    if (entry.misalignments[at] !== access.offset % ALIGNMENT) return false;
    if (!sameNumbers(entry.layouts[2 * at], access.shape) || !sameNumbers(entry.layouts[2 * at + 1], access.strides))
      return false;
  }
  return true;
}

/** Remembers what was worked out from a program's last few layouts, since a loop repeats them. */
export class Plans<Plan> {
  private readonly entries = new WeakMap<Program, Entry<Plan>[]>();
  private readonly make: (fusion: Fusion, program: Program, axes: readonly number[]) => Plan;

  /** A plan must not keep the fusion. */
  constructor(make: Plans<Plan>["make"]) {
    this.make = make;
  }

  for(fusion: Fusion, program: Program, axes = NO_AXES): Plan {
    if (!isRemembered(fusion)) return this.make(fusion, program, axes);
    let entries = this.entries.get(program);
    if (!entries) {
      entries = [];
      this.entries.set(program, entries);
    }
    for (let at = 0; at < entries.length; at++) if (matches(entries[at], fusion, axes)) return entries[at].plan;
    const { shape, accesses } = fusion;
    const [layouts, misalignments]: [Shape[], number[]] = [[], []];
    for (const access of accesses) {
      layouts.push(access.shape, access.strides);
      misalignments.push(access.offset % ALIGNMENT);
    }
    const plan = this.make(fusion, program, axes);
    if (entries.unshift({ shape, axes, layouts, misalignments, plan }) > PLANS_PER_PROGRAM) entries.pop();
    return plan;
  }
}

export type MapLaunch = (runtime: Runtime, fusion: Fusion) => void;

/** A schedule that plans once for each program and layout. */
export function planned(plan: (fusion: Fusion, program: Program) => MapLaunch): MapLaunch {
  const plans = new Plans(plan);
  return (runtime, fusion) => plans.for(fusion, fusion.program())(runtime, fusion);
}
