// Draws the Mandelbrot set with one ordinary function, which runs both on the device and in plain JavaScript.
// Usage: node examples/mandelbrot.js [width]
import assert from "node:assert/strict";
import * as lw from "lanewise";
import { fire, savePicture } from "./picture.js";

const LIMIT = 200;

function orbit(re, im, limit) {
  let [x, y, steps] = [0, 0, 0];
  for (; steps < limit && x * x + y * y <= 256; steps++) [x, y] = [x * x - y * y + re, 2 * x * y + im];
  return { steps, distance: Math.hypot(x, y) };
}

const width = Number(process.argv[2] ?? 1600);
const re = lw.linspace(-2.3, 0.9, width);
const im = lw.linspace(1.2, -1.2, Math.ceil(0.75 * width));

// A row against a column gives the whole picture.
const { steps, distance } = lw.broadcast(orbit, re, im.get(":", null), LIMIT);

// How far a point overshot gives a fraction of a step, which smooths the bands away.
const smooth = steps.subtract(distance.log2().log2());
const shade = lw.where(steps.less(LIMIT), smooth.maximum(0).divide(70).pow(0.7), 0);
await savePicture("mandelbrot", fire(shade));

const [found, columns] = [steps.toArray(), re.toArray()];
const expected = im.toArray().map((y) => columns.map((x) => orbit(x, y, LIMIT).steps));
const differing = found.flatMap((row, i) => row.filter((count, j) => count !== expected[i][j])).length;
// A device without float64 computes in float32, which sends a few points at the edge of the set another way.
assert.ok(differing <= (re.dtype === "float64" ? 0 : steps.size / 100), `${differing} points differ.`);
console.log(`${steps.size} points on ${steps.device.kind} agree with plain JavaScript.`);
