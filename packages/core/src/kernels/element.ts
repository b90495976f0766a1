import { type AccessHints, frontend, isFloat, isSigned, type Memory, realOf, type Term } from "@lanewise/compiler";
import { bytesOf, type DType } from "../dtypes.ts";
import type { Buffer } from "../memory/buffer.ts";
import { reportFailure } from "./failure.ts";
import type { Fusion } from "./fusion.ts";
import type { MemoryStep, Program, Step } from "./program.ts";
import { identityOf } from "./reducers.ts";
import type { Source } from "./template.ts";

const CACHE_LINE = 64;

/** What every kernel that runs a program is launched with. */
export interface FusedContext {
  readonly fusion: Fusion;
}

type AnySource = Pick<Source<FusedContext>, "builder" | "scalar" | "index" | "buffer">;

/** How a schedule changes the direct loads and stores of an element. */
export interface Overrides {
  readonly hints?: (step: MemoryStep) => AccessHints;
  /** For the loads with which an unrolled reduction reaches each new cache line of a contiguous row. */
  readonly rowHints?: AccessHints;
  /** Gives a value that the schedule has staged itself. */
  readonly load?: (access: number) => Term | undefined;
}

export function memoryOf(source: AnySource, { access, dtype }: MemoryStep): Memory {
  return source.buffer(`buffer${access}`, dtype, ({ fusion }) => fusion.accesses[access].buffer as Buffer);
}

/** Where each of the first `count` accesses begins. */
export function firstOffsets(source: AnySource, count: number): Term[] {
  return Array.from({ length: count }, (_, access) =>
    source.index(`offset${access}`, ({ fusion }) => fusion.accesses[access].offset),
  );
}

/** Writes a program's work for the one element that the accesses have reached, and returns its results. */
export function writeElement(source: AnySource, program: Program, offsets: Term[], overrides: Overrides = {}): Term[] {
  const terms = writeSteps(source, program, program.outer, offsets, [], overrides);
  return program.results.map((result) => terms[result]);
}

export const divisorOf = (source: AnySource, { dtype, slot }: { dtype: DType; slot: number }): Term =>
  source.scalar(`scalar${slot}`, realOf(dtype), ({ fusion }) => fusion.scalars[slot]);

function writeUnrolled(
  source: AnySource,
  program: Program,
  step: Step & { kind: "unrolled" },
  offsets: Term[],
  rowHints: AccessHints = {},
): Term {
  const { reducer, count, from, access, moves, slot } = step;
  const inner = [...program.steps.keys()].slice(from, program.steps.indexOf(step));
  const strides = moves.map((move, at) =>
    move < 2
      ? source.builder.index(move)
      : source.index(`scalar${slot + 1 + at}`, ({ fusion }) => fusion.scalars[slot + 1 + at] as number),
  );
  const elements = Array.from({ length: count }, (_, round) => {
    const moved = offsets.map((offset, at) => offset.add(strides[at - access]?.mul(round) ?? 0));
    const terms = writeSteps(source, program, inner, moved, [], {
      hints: (load) =>
        moves[load.access - access] === 1 && (round * bytesOf(load.dtype)) % CACHE_LINE === 0 ? rowHints : {},
    });
    return step.results.map((result) => terms[result]);
  });
  const divisor = (): Term => divisorOf(source, step);
  return (
    reducer.ofFew?.(elements, divisor) ??
    reducer.finish(reducer.fold(identityOf(source.builder, reducer), elements), divisor)
  );
}

/** Writes some of a program's steps, given the values of the others that they use. Gives the values by step. */
export function writeSteps(
  source: AnySource,
  program: Program,
  numbers: readonly number[],
  offsets: Term[],
  known: readonly Term[],
  overrides: Overrides = {},
): Term[] {
  const { builder } = source;
  const terms = known.slice();
  const results: Term[][] = [];
  const indexArgument = (slot: number): Term =>
    source.index(`scalar${slot}`, ({ fusion }) => fusion.scalars[slot] as number);
  const place = (step: MemoryStep): [Term, AccessHints | undefined] =>
    step.displacement === undefined
      ? [offsets[step.access], overrides.hints?.(step)]
      : [offsets[step.access].add(terms[step.displacement]), undefined];

  function write(step: Step, number: number): Term {
    switch (step.kind) {
      case "constant": {
        const { slot } = step;
        return source.scalar(`scalar${slot}`, step.dtype, ({ fusion }) => fusion.scalars[slot]);
      }
      case "ramp":
        return offsets[step.access].to(step.dtype);
      case "load":
        return overrides.load?.(step.access) ?? builder.load(memoryOf(source, step), ...place(step));
      case "apply": {
        const { inputs, lower } = step.operation;
        return lower(...step.operands.map((operand, at) => terms[operand].to(inputs[at] ?? terms[operand].type)));
      }
      case "call": {
        const { slot } = step;
        const report = (evidence: Term[]): void =>
          reportFailure(source, `check${slot}`, ({ fusion }) => fusion.ownChecks[slot], evidence);
        results[number] = step.call.write(
          builder,
          step.operands.map((operand) => terms[operand]),
          report,
        );
        return results[number][0];
      }
      case "result":
        return results[step.of][step.index];
      case "checkIndex":
        return checkIndex(source, terms[step.operand], step.slot).to(step.dtype);
      case "displace":
        return step.operands
          .map((operand, at, { length }) =>
            terms[operand].to("index").mul(step.endsInOne && at === length - 1 ? 1 : indexArgument(step.slot + at)),
          )
          .reduce((sum, term) => sum.add(term));
      case "unrolled":
        return writeUnrolled(source, program, step, offsets, overrides.rowHints);
      case "row":
        throw new Error("A row's reduction must be written before its elements.");
      case "store": {
        const [memory, [offset, hints], value] = [memoryOf(source, step), place(step), terms[step.value]];
        const store = (): void =>
          step.mode === "atomicMax"
            ? void builder.atomic("max", memory, offset, value)
            : builder.store(memory, offset, value, hints);
        if (step.guard === undefined) store();
        else builder.if(terms[step.guard], store);
        return value;
      }
    }
  }

  for (const number of numbers) terms[number] = write(program.steps[number], number);
  return terms;
}

function checkIndex(source: AnySource, given: Term, slot: number): Term {
  const { builder } = source;
  const limit = source.scalar(`scalar${slot}`, "int64", ({ fusion }) => BigInt(fusion.scalars[slot]));
  const isWhole = isFloat(given.type)
    ? given
        .trunc()
        .eq(given)
        .and(given.abs().lt(2 ** 62))
    : undefined;
  const integer = given.to("int64");
  const wrapped =
    isFloat(given.type) || isSigned(given.type) ? integer.lt(0).select(integer.add(limit), integer) : integer;
  const isInRange = wrapped.to("uint64").lt(limit.to("uint64"));
  const isValid = isWhole?.and(isInRange) ?? isInRange;
  // Zero is always a valid index, so the bits of a bad one are never zero.
  builder.if(isValid.not(), () =>
    reportFailure(source, `check${slot}`, ({ fusion }) => fusion.ownChecks[slot], [frontend.toWord(given)]),
  );
  return isValid.select(wrapped, 0);
}
