// Lets a hot ring and bar cool on a plate whose edges are held at zero, and draws four moments.
// Under mpiexec each rank has a band of rows, and swaps one with each neighbour. Alone, it needs no MPI.
// Usage: [mpiexec -n 4] node examples/heat.js [side] [steps]
import assert from "node:assert/strict";
import * as lw from "lanewise";
import { fire, savePicture } from "./picture.js";

const RATE = 0.2;
const [side = 400, steps = 5000] = process.argv.slice(2).map(Number);
const moments = [0.02, 0.2, 1].map((share) => Math.ceil(share * steps));

const world = lw.distributed.init();
const firstRowOf = (rank) => Math.floor((rank * side) / world.size);

const place = lw.linspace(-1, 1, side + 2).get("1:-1");
const isHot = (x, y) => Math.abs(Math.hypot(x, y) - 0.55) < 0.12 || (Math.abs(x - y) < 0.12 && Math.abs(x + y) < 1.5);
const start = lw.broadcast(isHot, place, place.get(":", null)).astype(place.dtype);

// The first and the last column are the cold edges. The halos beyond the first and the last row are zeros too.
const heat = world.shard(lw.pad(start, 1).get(`${firstRowOf(world.rank) + 1}:${firstRowOf(world.rank + 1) + 1}`));
const inside = heat.get(":", "1:-1");

const frames = [start];
for (let step = 1; step <= steps; step++) {
  const u = heat.withHalos(1);
  const around = u.get(":-2", "1:-1").add(u.get("2:", "1:-1")).add(u.get("1:-1", ":-2")).add(u.get("1:-1", "2:"));
  inside.local.assign(around.multiply(RATE).add(u.get("1:-1", "1:-1").multiply(1 - 4 * RATE)));
  // Every rank takes part in a gather or a reduction, even if only one uses it.
  if (moments.includes(step)) frames.push(inside.gather());
  if (step % Math.ceil(steps / 5) > 0) continue;
  const peak = inside.max().item();
  if (world.rank === 0) console.log(`Step ${step} of ${steps}: the hottest point is at ${peak.toFixed(4)}`);
}

if (world.rank === 0) {
  await savePicture("heat", fire(lw.concat(frames, 1)));

  // Sine waves keep their shapes as they cool, so the start, taken apart into them, gives the end with no steps.
  const k = lw.arange(1, side + 1);
  const angles = lw.linalg
    .outer(k, k)
    .remainder(2 * side + 2)
    .multiply(Math.PI / (side + 1));
  const waves = angles.sin().multiply(Math.sqrt(2 / (side + 1)));
  const loss = angles
    .get(0)
    .divide(2)
    .sin()
    .square()
    .multiply(4 * RATE);
  const decay = lw.subtract(1, loss.add(loss.get(":", null))).pow(steps);
  const exact = waves.mul(waves.mul(start).mul(waves).multiply(decay)).mul(waves);
  const error = frames.at(-1).subtract(exact).abs().max().item();
  assert.ok(error < (heat.dtype === "float64" ? 1e-10 : 1e-3), `It is off by ${error}.`);
  console.log(`${side ** 2} points in a world of ${world.size} on ${heat.device.kind} agree with the exact solution.`);
}
