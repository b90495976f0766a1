import { expect, test } from "vitest";
import { bindCufft, type Cufft, check, obtain } from "./harness/bindings.ts";
import type { Session } from "./harness/session.ts";
import { useStandIn } from "./harness/suite.ts";

const { clean, faulty } = useStandIn((folder) => bindCufft(`${folder}/libcufft.so.12`));
const [Z2Z, D2Z, Z2D] = [0x69, 0x6a, 0x6c];
const [FORWARD, INVERSE] = [-1, 1];

type Layout = [embedding: number[] | null, stride: number, distance: number];
interface Problem {
  type: number;
  lengths: number[];
  batches?: number;
  input?: Layout;
  output?: Layout;
}
type Scenario = (session: Session, cufft: Cufft, plan: number) => unknown;

const longs = (values: number[] | null) => values && BigInt64Array.from(values, BigInt);
const near = (...values: number[]) => values.map((value) => expect.closeTo(value, 11));
const PACKED: Layout = [null, 0, 0];

/** Runs a scenario with a plan that is ready, but for the step that is `skipped`. */
function withPlan(problem: Problem, scenario: Scenario, skipped?: "stream" | "work area" | "destruction") {
  return (session: Session, cufft: Cufft) => {
    const { type, lengths, batches = 1, input = PACKED, output = PACKED } = problem;
    const plan = Number(obtain(cufft.cufftCreate));
    const layouts = [input, output].flatMap(([embedding, ...steps]) => [longs(embedding), ...steps]);
    const work = new BigUint64Array(1);
    check(cufft.cufftSetAutoAllocation(plan, 0));
    cufft.cufftMakePlanMany64(plan, lengths.length, longs(lengths), ...layouts, type, batches, work);
    if (skipped !== "stream") check(cufft.cufftSetStream(plan, session.stream));
    if (skipped !== "work area" && work[0] > 0) cufft.cufftSetWorkArea(plan, session.allocate(Number(work[0])));
    scenario(session, cufft, plan);
    session.wait();
    if (skipped !== "destruction") cufft.cufftDestroy(plan);
  };
}

test.each([1, 2, 8, 15, 31])("a transform of %i points is the sum that defines it, unscaled", (length) =>
  clean(
    withPlan({ type: Z2Z, lengths: [length] }, (session, cufft, plan) => {
      const signal = Float64Array.from({ length: 2 * length }, (_, at) => Math.sin(at * at));
      const [input, output] = [session.upload(signal), session.allocate(signal.byteLength)];
      for (const sign of [FORWARD, INVERSE]) {
        const expected = Array(2 * length).fill(0);
        for (let k = 0; k < length; k++) {
          for (let j = 0; j < length; j++) {
            const angle = (sign * 2 * Math.PI * j * k) / length;
            expected[2 * k] += signal[2 * j] * Math.cos(angle) - signal[2 * j + 1] * Math.sin(angle);
            expected[2 * k + 1] += signal[2 * j] * Math.sin(angle) + signal[2 * j + 1] * Math.cos(angle);
          }
        }
        check(cufft.cufftExecZ2Z(plan, input, output, sign));
        expect(session.doubles(output, 2 * length)).toEqual(near(...expected));
      }
    }),
  ),
);

test("real data of two axes, interleaved and padded, give half of the last axis", () =>
  clean(
    withPlan(
      { type: D2Z, lengths: [2, 2], batches: 2, input: [[2, 3], 2, 1], output: [[2, 2], 1, 4] },
      (session, cufft, plan) => {
        const input = session.upload(Float64Array.of(1, 1, 2, 0, Number.NaN, Number.NaN, 3, 0, 4, 0));
        const output = session.allocate(128);
        check(cufft.cufftExecD2Z(plan, input, output));
        expect(session.doubles(output, 16)).toEqual(near(10, 0, -2, 0, -4, 0, 0, 0, 1, 0, 1, 0, 1, 0, 1, 0));
      },
    ),
  ));

test("a transform to real numbers spoils its input", () =>
  clean(
    withPlan({ type: Z2D, lengths: [4] }, (session, cufft, plan) => {
      const [input, output] = [session.upload(Float64Array.of(10, 0, -2, 2, -2, 0)), session.allocate(32)];
      check(cufft.cufftExecZ2D(plan, input, output));
      expect(session.doubles(output, 4)).toEqual(near(4, 8, 12, 16));
      expect(session.doubles(input, 6)).toEqual(Array(6).fill(Number.NaN));
    }),
  ));

const SIX = { type: Z2Z, lengths: [6] };
const REAL = { type: D2Z, lengths: [6] };
const run: Scenario = (session, cufft, plan) =>
  cufft.cufftExecZ2Z(plan, session.allocate(96), session.allocate(96), FORWARD);

test.each<[RegExp, ...Parameters<typeof withPlan>]>([
  [/rank must be 1, 2 or 3/, { type: Z2Z, lengths: [2, 2, 2, 2] }, run],
  [/length is not positive/, { type: Z2Z, lengths: [0] }, run],
  [/embedding is smaller/, { ...REAL, input: [[6], 1, 6], output: [[3], 1, 4] }, run],
  [/strides and distances must be positive/, { ...SIX, input: [[6], 1, 0], output: [[6], 1, 6] }, run],
  [/another type of transform/, REAL, run],
  [/the input .* out of bounds/, { ...SIX, batches: 2 }, run],
  [/overlap each other/, { type: Z2Z, lengths: [3], batches: 2, input: [[3], 1, 3], output: [[3], 1, 2] }, run],
  [/default stream/, SIX, run, "stream"],
  [/no work area/, SIX, run, "work area"],
  [/cuFFT plan \w+ is still set to this stream/, SIX, run, "destruction"],
  [
    /the work area .* out of bounds/,
    SIX,
    (session, cufft, plan) => [cufft.cufftSetWorkArea(plan, session.allocate(16)), run(session, cufft, plan)],
  ],
  [
    /even real data must be aligned as complex/,
    REAL,
    (session, cufft, plan) => cufft.cufftExecD2Z(plan, session.allocate(64) + 8n, session.allocate(64)),
  ],
  [
    /the output overlaps the input/,
    SIX,
    (session, cufft, plan) => {
      const both = session.allocate(192);
      cufft.cufftExecZ2Z(plan, both, both + 80n, FORWARD);
    },
  ],
  [
    /not Hermitian/,
    { type: Z2D, lengths: [2] },
    (session, cufft, plan) =>
      cufft.cufftExecZ2D(plan, session.upload(Float64Array.of(1, 0, 1, 1)), session.allocate(16)),
  ],
  [
    /queued work still uses cuFFT plan/,
    SIX,
    (session, cufft, plan) => [run(session, cufft, plan), cufft.cufftDestroy(plan)],
  ],
  [/1 leaked: cuFFT plan/, SIX, (_, cufft) => obtain(cufft.cufftCreate)],
])("a violation: %s", (message, ...plan) => faulty(message, withPlan(...plan)));
