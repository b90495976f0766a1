// Our side: plain array code, through the public API.
import { readFileSync } from "node:fs";
import * as lw from "lanewise";
import { constants, job, measure } from "./measure.js";
import { programsWith } from "./programs.js";

const { rate, volatility, normalScale, normalPolynomial, normalPeak, heatSteps, diffusion } = constants;
const { escapeLimit, softening } = constants;

/** The normal distribution function, by formula 26.2.17 of Abramowitz and Stegun. */
function normalCdf(d) {
  const [leading, ...others] = normalPolynomial;
  const k = lw.divide(1, d.abs().multiply(normalScale).add(1));
  const polynomial = others.reduce((sum, coefficient) => sum.add(coefficient).multiply(k), k.multiply(leading));
  const tail = d.multiply(d).multiply(-0.5).exp().multiply(normalPeak).multiply(polynomial);
  return lw.where(d.greater(0), lw.subtract(1, tail), tail);
}

function escapeTime(re, im, limit) {
  let [x, y, steps] = [0, 0, 0];
  for (; steps < limit && x * x + y * y <= 4; steps++) [x, y] = [x * x - y * y + re, 2 * x * y + im];
  return steps;
}

const accelerate = lw.kernel((t, out, positions, masses, softening) => {
  const i = t.global.x;
  const [x, y, z] = [positions.get(0, i), positions.get(1, i), positions.get(2, i)];
  let [ax, ay, az] = [0, 0, 0];
  for (let j = 0; j < masses.length; j++) {
    const [dx, dy, dz] = [positions.get(0, j) - x, positions.get(1, j) - y, positions.get(2, j) - z];
    const squared = dx * dx + dy * dy + dz * dz + softening;
    const pull = masses[j] / (squared * Math.sqrt(squared));
    ax += pull * dx;
    ay += pull * dy;
    az += pull * dz;
  }
  out.set(0, i, ax);
  out.set(1, i, ay);
  out.set(2, i, az);
});

const generator = lw.random.generator(1);
const inOrder = (record, ...names) => names.map((name) => record[name]);

function repeated(step) {
  for (let round = 1; round < constants.alternations; round++) step();
  return step();
}

const workloads = {
  copy: (x) => x.copy(),
  fused: (x) => x.negative().multiply(x).exp().multiply(x.sin()).add(0.5),
  axpy: (x, y) => x.multiply(2).add(y),
  black_scholes(spot, strike, years) {
    const spread = years.sqrt().multiply(volatility);
    const drift = years.multiply(rate + volatility ** 2 / 2);
    const d = spot.divide(strike).log().add(drift).divide(spread);
    const discounted = strike.multiply(years.multiply(-rate).exp());
    return spot.multiply(normalCdf(d)).subtract(discounted.multiply(normalCdf(d.subtract(spread))));
  },
  sum: (a) => a.sum(),
  sum_axis0: (a) => a.sum(0),
  sum_axis1: (a) => a.sum(1),
  std_axis0: (a) => a.std(0),
  std_axis1: (a) => a.std(1),
  softmax(a) {
    const weights = a.subtract(a.max({ axis: 1, keepDims: true })).exp();
    return weights.divide(weights.sum({ axis: 1, keepDims: true }));
  },
  transpose: (a) => a.transpose().copy(),
  matmul: (a, b) => a.matmul(b),
  gram: (a) => a.transpose().mul(a),
  heat(initial) {
    const u = initial.copy();
    for (let step = 0; step < heatSteps; step++) {
      const centre = u.get("1:-1", "1:-1");
      const around = u.get(":-2", "1:-1").add(u.get("2:", "1:-1")).add(u.get("1:-1", ":-2")).add(u.get("1:-1", "2:"));
      u.set("1:-1", "1:-1", centre.add(around.subtract(centre.multiply(4)).multiply(diffusion)));
    }
    return u;
  },
  kmeans: (points, centres) => points.get(":", null).subtract(centres).square().sum(2).argmin(1),
  gather: (a, columns) => a.get(":", columns),
  cumsum: (x) => x.cumsum(),
  sort: (x) => x.sort(),
  median: (a) => a.median(1),
  mask: (x) => x.get(x.greater(0)),
  normal: (x) => generator.normal(x.shape, { like: x }),
  ...programsWith(constants),
  map: (x) => x.map((v) => Math.exp(-v * v) * Math.sin(v) + 0.5),
  mandelbrot: (re, im) => lw.broadcast(escapeTime, re, im, escapeLimit),
  nbody(positions, masses) {
    const out = lw.emptyLike(positions);
    accelerate.launch({ size: masses.size }, out, positions, masses, softening);
    return out;
  },
  gemv: (a, x) => a.mul(x),
  cholesky: (a) => lw.linalg.cholesky(a),
  solve: (a, b) => lw.linalg.solve(a, b),
  inv: (a) => lw.linalg.inv(a),
  qr: (a) => inOrder(lw.linalg.qr(a), "R", "Q"),
  eigh: (a) => inOrder(lw.linalg.eigh(a), "eigenvalues", "eigenvectors"),
  svd: (a) => inOrder(lw.linalg.svd(a), "S", "U", "Vh"),
  fft: (x) => lw.fft.fft(x),
  rfft: (x) => lw.fft.rfft(x),
  fft2: (x) => lw.fft.fft2(x),
  alternate_products: (a, b) => repeated(() => a.mul(b).eval()),
  alternate_elementwise: (_a, _b, x) => repeated(() => workloads.fused(x).eval()),
  alternate_both: (a, b, x) => repeated(() => [a.mul(b).eval(), workloads.fused(x).eval()]),
  small_add: (a, b) => a.add(b),
  launch: (a, b) => a.add(b),
};

const { version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));

await measure({
  version: `${version} on ${lw.zeros([1], { device: job.device }).device.name}`,
  upload(elements, { shape, dtype, view }) {
    const array = lw.fromBuffer(elements, dtype, { shape, device: job.device });
    return view === "transposed" ? array.T : view === "sliced" ? array.get("...", "::2") : array;
  },
  download: (array) => array.toTypedArray(),
  queue: (result) => (Array.isArray(result) ? result.map((array) => array.eval()) : result.eval()),
  wait: () => lw.synchronize(),
  launches: () => lw.stats().launches,
  workloads,
});
