// Loops over typed arrays, for the rows in which Lanewise compiles a JavaScript function.
import { constants, measure } from "../measure.js";

const { escapeLimit, softening } = constants;

function map(x) {
  const out = new Float32Array(x.length);
  for (let i = 0; i < x.length; i++) out[i] = Math.exp(-x[i] * x[i]) * Math.sin(x[i]) + 0.5;
  return out;
}

function escapeTime(re, im) {
  let x = 0;
  let y = 0;
  let steps = 0;
  for (; steps < escapeLimit && x * x + y * y <= 4; steps++) {
    const next = x * x - y * y + re;
    y = 2 * x * y + im;
    x = next;
  }
  return steps;
}

function mandelbrot(re, im) {
  const out = new Int32Array(im.length * re.length);
  for (let i = 0; i < im.length; i++) {
    for (let j = 0; j < re.length; j++) out[i * re.length + j] = escapeTime(re[j], im[i]);
  }
  return out;
}

function nbody(positions, masses) {
  const count = masses.length;
  const [x, y, z] = [0, 1, 2].map((axis) => positions.subarray(axis * count, (axis + 1) * count));
  const out = new Float32Array(3 * count);
  for (let i = 0; i < count; i++) {
    let ax = 0;
    let ay = 0;
    let az = 0;
    for (let j = 0; j < count; j++) {
      const dx = x[j] - x[i];
      const dy = y[j] - y[i];
      const dz = z[j] - z[i];
      const squared = dx * dx + dy * dy + dz * dz + softening;
      const pull = masses[j] / (squared * Math.sqrt(squared));
      ax += pull * dx;
      ay += pull * dy;
      az += pull * dz;
    }
    out[i] = ax;
    out[count + i] = ay;
    out[2 * count + i] = az;
  }
  return out;
}

await measure({
  version: `V8 ${process.versions.v8}`,
  upload: (elements) => elements,
  download: (elements) => elements,
  workloads: { map, mandelbrot, nbody },
});
