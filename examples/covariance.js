// Standardises 200,000 flights and takes their covariance, which is then their correlation.
// The data is the U.S. Bureau of Transportation Statistics', by way of the vega-datasets package.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import * as lw from "lanewise";
import { plainCovariance } from "./plain-covariance.js";

function covariance(x) {
  const z = x.subtract(x.mean(0)).divide(x.std(0));
  return z.transpose().mul(z).divide(x.shape[0]);
}

/** The median time of a call in milliseconds, once it has been compiled. */
function time(call) {
  const times = Array.from({ length: 41 }, () => {
    const start = performance.now();
    call();
    return performance.now() - start;
  });
  return times.sort((a, b) => a - b)[times.length >> 1];
}

const file = join(createRequire(import.meta.url).resolve("vega-datasets"), "../../data/flights-200k.json");
const flights = JSON.parse(readFileSync(file, "utf8"));
const columns = ["delay", "distance", "time"];
const table = Float64Array.from(flights.flatMap((flight) => columns.map((column) => flight[column])));

// On the default device: a CUDA GPU if there is one, and otherwise the CPU.
// The dtype is float64, or float32 on a device without it.
const { dtype } = lw.zeros([]);
const x = lw.array(table, { shape: [-1, columns.length], dtype });
const result = covariance(x);

console.log(`${flights.length.toLocaleString("en")} flights (U.S. Bureau of Transportation Statistics, vega-datasets)`);
console.log(`Covariance of the standardised columns ${columns.join(", ")}:\n`);
console.log(result);

const expected = plainCovariance(table, columns.length);
const difference = Math.max(...result.toTypedArray().map((value, index) => Math.abs(value - expected[index])));
if (!(difference < (dtype === "float64" ? 1e-9 : 1e-4)))
  throw new Error(`The plain loop's result differs by ${difference}.`);

// Both sides start from data that is in place, and end with a result that JavaScript can read.
const ours = time(() => covariance(x).toTypedArray());
const plain = time(() => plainCovariance(table, columns.length));
console.log(`
Device            ${x.device.kind} (${x.device.name})
Lanewise          ${ours.toFixed(2)} ms, ${(plain / ours).toFixed(1)}× the speed of the loop
Plain JavaScript  ${plain.toFixed(2)} ms; the results agree to ${difference.toExponential(0)}`);
