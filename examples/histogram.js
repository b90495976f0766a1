// Counts values into bins with atomics. Each group counts in shared memory first, so few threads meet at the total.
// Usage: node examples/histogram.js [count]
import assert from "node:assert/strict";
import * as lw from "lanewise";

const BINS = 24;

// The values are float32, and so is their product on the device. fround makes it so in JavaScript too.
function binOf(value, bins) {
  return Math.min(Math.floor(Math.fround(value * bins)), bins - 1);
}

// A kernel sees only its parameters, so the helper is one of them.
const histogram = lw.kernel(function histogram(t, values, counts, binOf) {
  const own = t.shared("int32", 256);
  const stride = t.groupCount.x * t.groupSize.x;
  for (let i = t.global.x; i < values.length; i += stride) t.atomicAdd(own, binOf(values[i], counts.length), 1);
  t.barrier();
  if (t.local.x < counts.length) t.atomicAdd(counts, t.local.x, own[t.local.x]);
});

const length = Number(process.argv[2] ?? 1e6);
const values = Float32Array.from({ length }, () => (Math.random() + Math.random() + Math.random()) / 3);

const counts = lw.zeros([BINS], { dtype: "int32" });
histogram.launch({ groups: 64, threads: 256 }, values, counts, binOf);

const found = counts.toTypedArray();
const most = Math.max(...found);
for (const count of found) console.log(String(count).padStart(8), "#".repeat(Math.round((60 * count) / most)));

const expected = new Int32Array(BINS);
for (const value of values) expected[binOf(value, BINS)]++;
assert.deepEqual(found, expected);
console.log(`${BINS} counts on ${counts.device.kind} agree with plain JavaScript.`);
