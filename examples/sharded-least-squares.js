// Fits a line to a table that no rank holds whole. The file's last column is the response, and the others are predictors.
// Usage: mpiexec -n 4 node examples/sharded-least-squares.js [table.npy]
// Without a file, it makes one whose coefficients are known.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import * as lw from "lanewise";

const COEFFICIENTS = [2, -1, 0.5, 3];
const ROWS = 200_000;

const world = lw.distributed.init();
const isSample = process.argv[2] === undefined;
const path = process.argv[2] ?? `sample-${world.broadcast(process.pid).item()}.npy`;

if (isSample && world.rank === 0) {
  const random = lw.random.generator(1);
  const predictors = random.normal([ROWS, COEFFICIENTS.length]).add(10);
  const response = predictors
    .mul(COEFFICIENTS)
    .add(7)
    .add(random.normal([ROWS]).multiply(0.1));
  lw.save(path, lw.concat([predictors, response.get(":", null)], 1));
}
world.barrier();

const table = world.load(path);
if (isSample && world.rank === 0) rmSync(path);

// Centring takes out the intercept, and keeps the normal equations from losing digits to it.
const mean = table.mean(0);
const centred = table.subtract(mean);
const [x, y] = [centred.get(":", ":-1"), centred.get(":", -1)];
const slopes = lw.linalg.solve(x.transpose().mul(x), x.transpose().mul(y));
const intercept = mean.get(-1).subtract(mean.get(":-1").matmul(slopes));
const error = x.mul(slopes).subtract(y).std();

if (world.rank === 0) {
  console.log(`${table.shape[0]} rows in shards of ${table.counts.join(", ")} on ${table.device.kind}`);
  console.log(
    `Slopes ${slopes
      .toArray()
      .map((slope) => slope.toFixed(4))
      .join(", ")}, intercept ${intercept.item().toFixed(4)}`,
  );
  console.log(`The residuals' standard deviation is ${error.item().toFixed(4)}.`);
  if (isSample) assert.ok(lw.allClose(slopes, COEFFICIENTS, { atol: 0.002 }), "The fit is off.");
}
