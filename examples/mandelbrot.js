// Draws the Mandelbrot set with one ordinary function, which runs both on the device and in plain JavaScript.
// Usage: node examples/mandelbrot.js [width]
import assert from "node:assert/strict";
import * as lw from "lanewise";

const LIMIT = 200;
const SHADES = " .:-=+*#%@";

function escapeTime(re, im, limit) {
  let [x, y, steps] = [0, 0, 0];
  for (; steps < limit && x * x + y * y <= 4; steps++) [x, y] = [x * x - y * y + re, 2 * x * y + im];
  return steps;
}

const width = Number(process.argv[2] ?? 100);
const re = lw.linspace(-2, 0.6, width);
const im = lw.linspace(-1.2, 1.2, Math.ceil(width / 3));

// A row against a column gives the whole picture.
const times = lw.broadcast(escapeTime, re, im.get(":", null), LIMIT);
const picture = times.toArray();

const shade = (steps) => SHADES[Math.floor((Math.log(steps) / Math.log(LIMIT)) * (SHADES.length - 1))];
for (const row of picture) console.log(row.map(shade).join(""));

const columns = re.toArray();
const expected = im.toArray().map((y) => columns.map((x) => escapeTime(x, y, LIMIT)));
const differing = picture.flatMap((row, i) => row.filter((steps, j) => steps !== expected[i][j])).length;
// A device without float64 computes in float32, which sends a few points at the edge of the set another way.
assert.ok(differing <= (re.dtype === "float64" ? 0 : times.size / 100), `${differing} points differ.`);
console.log(`${times.size} points on ${times.device.kind} agree with plain JavaScript.`);
