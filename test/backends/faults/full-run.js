// A program that takes a device through every kind of work, and holds the library to its promises whichever call fails.
import assert from "node:assert/strict";

const SIDE = 40;
const MOST_TRIES = 12;
/** More than fits two stages of a GPU's copies. */
const LARGE = 2 ** 21 + 2 ** 16;

const list = (length, at) => Array.from({ length }, (_, index) => at(index));
const matrix = (at) => list(SIDE * SIDE, (index) => at(Math.floor(index / SIDE), index % SIDE));
const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);
const product = (a, b) => matrix((i, j) => total(list(SIDE, (k) => a[i * SIDE + k] * b[k * SIDE + j])));

const A = matrix((i, j) => (i === j ? 100 : ((3 * i + j) % 5) - 2));
const B = matrix((i, j) => (i + 2 * j) % 7);
const AB = product(A, B);
const GRAM = product(
  matrix((i, j) => B[j * SIDE + i]),
  B,
);

export const isLoss = (error) => error.name === "DeviceError" && / is lost/.test(error.message);

/** Runs the program, and adds to `errors` those that it meets. Each call that fails is made again. A loss is thrown. */
export async function fullRun(lw, device, errors, arrays = []) {
  async function persist(call, afterFailure) {
    for (let tries = 1; ; tries++) {
      try {
        return await call();
      } catch (error) {
        if (!(error instanceof lw.LanewiseError) || isLoss(error) || tries === MOST_TRIES) throw error;
        errors.push(error);
        await afterFailure?.();
      }
    }
  }

  async function holds(what, x, expected, tolerance = 0, read = () => x.toTypedArray()) {
    const actual = await persist(read);
    assert.equal(actual.length, expected.length, what);
    for (let at = 0; at < expected.length; at++) {
      if (!(Math.abs(actual[at] - expected[at]) <= tolerance))
        assert.fail(`${what}: element ${at} is ${actual[at]}, and should be ${expected[at]}.`);
    }
  }

  /** An array that fails at its first read is read again as it is, and not made anew. */
  async function gives(what, make, expected, tolerance) {
    const x = await persist(make);
    await holds(what, x, expected, tolerance);
    return x;
  }

  const options = { device, dtype: "float32" };
  const upload = (values, shape = [SIDE, SIDE]) =>
    persist(() => lw.array(Float32Array.from(values), { device, shape }));
  const [a, b] = [await upload(A), await upload(B)];
  arrays.push(a, b);

  const ramp = new Float32Array(LARGE);
  for (let at = 0; at < LARGE; at++) ramp[at] = at;
  const large = await gives("a large upload", () => lw.array(ramp, options), ramp);
  await gives(
    "a fused kernel",
    () => a.multiply(2).add(b),
    A.map((value, at) => 2 * value + B[at]),
  );
  await gives("a reduction", () => b.sum(), [total(B)]);
  await gives(
    "a scan",
    () => b.get(0).cumulativeSum(),
    list(SIDE, (at) => total(B.slice(0, at + 1))),
  );
  await gives("a sort", () => lw.sort(b.get(1)), B.slice(SIDE, 2 * SIDE).sort());
  const rows = await persist(() => lw.array(Int32Array.of(2, 0), { device }));
  await gives("a gather", () => b.get(rows, 0), [B[2 * SIDE], B[0]]);
  await gives(
    "a product",
    () => a.mul(b).add(1).abs(),
    AB.map((value) => Math.abs(value + 1)),
  );
  await gives(
    "a scaled product",
    () => a.mul(b).multiply(-2),
    AB.map((value) => -2 * value),
  );
  const right = await upload(AB);
  await gives("a solution", () => lw.linalg.solve(a, right), B, 1e-4);
  const wave = await upload(
    list(12, (at) => Math.cos((Math.PI * at) / 2)),
    [12],
  );
  await gives(
    "an FFT",
    () => lw.fft.rfft(wave),
    list(14, (at) => (at === 6 ? 6 : 0)),
    1e-5,
  );
  if (device === "cpu") {
    // Only the CPU takes rows through a reduction and its users in one kernel.
    const table = large.get(`:${2 ** 18}`).reshape([-1, 512]);
    const below = list(2 ** 18, (at) => (at % 512) - 511);
    await gives("rows", () => table.subtract(table.max({ axis: 1, keepDims: true })).eval(), below);
  }

  const c = await upload(B);
  let contents = B;
  async function writes(what, write, at) {
    const [before, after] = [contents, matrix((i, j) => at(contents[i * SIDE + j], i, j, i * SIDE + j))];
    await persist(write, () => holds(`the target of ${what} that failed`, c, before));
    await holds(what, c, after);
    contents = after;
  }
  await writes(
    "a write in place",
    () => c.addAssign(a),
    (old, _, __, at) => old + A[at],
  );
  const reader = await persist(() => c.add(1));
  await writes(
    "a write under a reader",
    () => c.set(3, ":", 9),
    (old, i) => (i === 3 ? 9 : old),
  );
  await holds(
    "the reader",
    reader,
    A.map((value, at) => value + B[at] + 1),
  );
  await writes(
    "a scatter",
    () => c.addAt(rows, 1, 5),
    (old, i, j) => old + (j === 1 && (i === 0 || i === 2) ? 5 : 0),
  );
  await writes(
    "an added product",
    () => c.addAssign(a.mul(b)),
    (old, _, __, at) => old + AB[at],
  );
  await writes(
    "a product with an addend",
    () => c.assign(a.mul(b).add(b)),
    (_, __, ___, at) => AB[at] + B[at],
  );
  const halves = () => c.get(":20").assign(a.get(":20").mul(b).add(a.get(":20")));
  await writes("a partial write of a product", halves, (old, i, _, at) => (i < 20 ? AB[at] + A[at] : old));
  await writes(
    "a Gram matrix",
    () => c.assign(b.T.mul(b)),
    (_, __, ___, at) => GRAM[at],
  );
  const double = lw.kernel((t, x) => {
    x[t.global.x] *= 2;
  });
  await writes(
    "a user's kernel",
    () => double.launch({ size: c.size }, c),
    (old) => 2 * old,
  );

  await Promise.all([
    holds("an awaited read", large, ramp.subarray(0, 99), 0, () => large.get(":99").read()),
    holds("an awaited read with a check", b, [B[2 * SIDE], B[0]], 0, () => b.get(rows, 0).read()),
  ]);
  await gives(
    "a profile",
    () => lw.profile(() => a.multiply(3).add(b)).result,
    A.map((value, at) => 3 * value + B[at]),
  );
  await persist(() => lw.synchronize());
  await holds("the first array", a, A);
  await holds("the second array", b, B);
}
