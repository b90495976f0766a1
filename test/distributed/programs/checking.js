import assert from "node:assert/strict";
import * as lw from "lanewise";

export const world = lw.distributed.init();
export const ranks = Array.from({ length: world.size }, (_, rank) => rank);
/** A GPU's stand-in takes long over each new kernel, so it gets a sample of the cases. */
export const isSampled = process.env.LANEWISE_TEST_FULL !== "1" && lw.zeros([1]).device.kind !== "cpu";

let checks = 0;

const TOLERANCES = { float16: 2e-3, bfloat16: 2e-2, float32: 1e-5, complex64: 1e-5, float64: 1e-12, complex128: 1e-12 };

/** The same dtype and shape, and the same elements: exactly, or up to rounding. */
export function same(name, given, expected, { exactly = false } = {}) {
  const actual = given instanceof lw.distributed.ShardedArray ? given.gather() : given;
  checks++;
  if (!(expected instanceof lw.NDArray)) return assert.deepEqual(actual?.toArray?.() ?? actual, expected, name);
  assert.deepEqual(
    [actual.dtype, actual.shape, actual.device],
    [expected.dtype, expected.shape, expected.device],
    name,
  );
  const [ours, theirs] = [actual.toTypedArray(), expected.toTypedArray()];
  const tolerance = exactly ? 0 : (TOLERANCES[actual.dtype] ?? 0);
  const scale =
    tolerance && theirs.reduce((most, each) => (Number.isFinite(each) ? Math.max(most, Math.abs(each)) : most), 0);
  const wrong = ours.findIndex(
    (each, at) => !Object.is(each, theirs[at]) && !(Math.abs(Number(each - theirs[at])) <= tolerance * scale),
  );
  assert.equal(wrong, -1, `${name}: element ${wrong} is ${ours[wrong]}, not ${theirs[wrong]}`);
}

export function refused(call, name, message) {
  checks++;
  assert.throws(call, { name, message });
}

export function report() {
  const all = world.allGather(checks).toArray();
  if (world.rank === 0) console.log(JSON.stringify({ size: world.size, checks: Math.min(...all) }));
}
