// The heat equation on a square whose edges are held at zero. Each rank has a band of rows, and swaps one with each neighbour.
// Usage: mpiexec -n 4 node examples/sharded-heat.js [side] [steps]
import assert from "node:assert/strict";
import * as lw from "lanewise";

const RATE = 0.2;
const [side = 512, steps = 1000] = process.argv.slice(2).map(Number);

const world = lw.distributed.init();
const firstRowOf = (rank) => Math.floor((rank * side) / world.size);

// One arch of a sine each way keeps its shape as it cools, so the answer is known.
const angle = Math.PI / (side + 1);
const arch = (from, to) =>
  lw
    .arange(from + 1, to + 1)
    .multiply(angle)
    .sin();
const start = world.shard(lw.linalg.outer(arch(firstRowOf(world.rank), firstRowOf(world.rank + 1)), arch(0, side)));

// The first and the last column are the cold edges. The halos beyond the first and the last row are zeros too.
const heat = start.withLocal(
  lw.pad(start.local, [
    [0, 0],
    [1, 1],
  ]),
);
const inside = heat.get(":", "1:-1");

for (let step = 1; step <= steps; step++) {
  const u = heat.withHalos(1);
  const around = u.get(":-2", "1:-1").add(u.get("2:", "1:-1")).add(u.get("1:-1", ":-2")).add(u.get("1:-1", "2:"));
  inside.local.assign(around.multiply(RATE).add(u.get("1:-1", "1:-1").multiply(1 - 4 * RATE)));
  if (step % Math.ceil(steps / 5) > 0) continue;
  // Every rank takes part in a reduction, even if only one prints it.
  const mean = inside.mean().item();
  if (world.rank === 0) console.log(`Step ${step}: the mean temperature is ${mean.toFixed(6)}`);
}

const decay = (1 - 8 * RATE * Math.sin(angle / 2) ** 2) ** steps;
const error = inside.subtract(start.multiply(decay)).abs().max().item();
assert.ok(error < (heat.dtype === "float64" ? 1e-10 : 1e-3), `It is off by ${error}.`);
if (world.rank === 0) console.log(`${world.size} ranks on ${heat.device.kind} agree with the exact solution.`);
