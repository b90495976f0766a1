// Prices an Asian call, which pays what a share's average price over a year exceeds the strike by. It has no formula.
// The call on the geometric average has one, so the same paths price that too, as a check.
// Usage: node examples/monte-carlo.js [paths]
import assert from "node:assert/strict";
import * as lw from "lanewise";
import { saveChart } from "./chart.js";

const [SPOT, STRIKE, RATE, VOLATILITY, WEEKS, BATCH] = [100, 100, 0.05, 0.2, 52, 100_000];
const DRIFT = RATE - VOLATILITY ** 2 / 2;
const count = Number(process.argv[2] ?? 4e6);
const random = lw.random.generator(1);

/** The logarithms of the share's price, a path to a row and a week to a column. */
function logPrices(paths) {
  const returns = random.normal([paths, WEEKS], { mean: DRIFT / WEEKS, std: VOLATILITY / Math.sqrt(WEEKS) });
  return returns.cumulativeSum(1).add(Math.log(SPOT));
}

// A row for each kind of average, and a column for each path.
const payoffs = lw.zeros([2, count]);
for (let first = 0; first < count; first += BATCH) {
  const end = Math.min(first + BATCH, count);
  const logs = logPrices(end - first);
  const averages = lw.stack([logs.exp().mean(1), logs.mean(1).exp()]);
  payoffs.set(":", `${first}:${end}`, averages.subtract(STRIKE).maximum(0).multiply(Math.exp(-RATE)));
  if (end % (10 * BATCH) === 0)
    console.log(`${end} of ${count} paths: ${payoffs.get(0, `:${end}`).mean().item().toFixed(4)}`);
}
const [price, geometric] = payoffs.mean(1).toArray();
const [error, geometricError] = payoffs.std(1, { correction: 1 }).divide(Math.sqrt(count)).toArray();
console.log(`The Asian call is worth ${price.toFixed(4)}, with a standard error of ${error.toFixed(4)}.`);

const sample = logPrices(120).exp();
const pays = sample.mean(1).greater(STRIKE);
const linesOf = (paths) => paths.toArray().map((path) => [SPOT, ...path].map((value, week) => [week, value]));
await saveChart("monte-carlo", {
  title: `An Asian call struck at ${STRIKE} is worth ${price.toFixed(2)}: ${sample.shape[0]} paths of the share`,
  x: { label: "Week", ticks: [0, 13, 26, 39, 52] },
  y: { label: "Price", ticks: [50, 75, 100, 125, 150, 175, 200] },
  series: [
    { name: "The call pays", lines: linesOf(sample.get(pays)) },
    { name: "It pays nothing", lines: linesOf(sample.get(pays.logicalNot())) },
  ],
});

/** The normal distribution function, by its power series. */
function normal(x) {
  let sum = 0;
  for (let n = 1, term = x; n < 100; n += 2, term *= (x * x) / n) sum += term;
  return 0.5 + (sum * Math.exp((-x * x) / 2)) / Math.sqrt(2 * Math.PI);
}

// The logarithm of the geometric average is normal, with this mean and deviation.
const mean = Math.log(SPOT) + (DRIFT * (WEEKS + 1)) / (2 * WEEKS);
const deviation = (VOLATILITY * Math.sqrt(((WEEKS + 1) * (2 * WEEKS + 1)) / 6)) / WEEKS;
const d = (mean - Math.log(STRIKE)) / deviation;
const exact = Math.exp(-RATE) * (Math.exp(mean + deviation ** 2 / 2) * normal(d + deviation) - STRIKE * normal(d));
console.log(`The geometric one comes to ${geometric.toFixed(4)}, and its formula gives ${exact.toFixed(4)}.`);
assert.ok(Math.abs(geometric - exact) < 4 * geometricError, "They are over four standard errors apart.");
console.log(`${count} paths on ${payoffs.device.kind} agree with the formula.`);
