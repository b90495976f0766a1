// To add a workload, declare its inputs here, and its code under the same name in lanewise.js and in each peer.
import { algebraAt } from "./algebra.js";
import { even, uniform } from "./inputs.js";
import { unseenAt } from "./unseen.js";

/** The extents that the workloads use. A GPU needs the large ones to get past its cache and its launch latency. */
export const SIZES = {
  quick: { vector: 2 ** 12, side: 64, product: 32, grid: 12, tall: 1000, points: 200, bodies: 50, batch: 10 },
  standard: {
    vector: 2 ** 24,
    side: 4096,
    product: 1024,
    grid: 1024,
    tall: 1e6,
    points: 2e5,
    bodies: 4096,
    batch: 1000,
  },
  large: { vector: 2 ** 26, side: 8192, product: 4096, grid: 4096, tall: 8e6, points: 2e6, bodies: 65536, batch: 200 },
};

/**
 * Each workload has a `name` and `inputs`, and may have:
 * - `code`: the name of its code, if that is not its own;
 * - `environment`: settings for our process;
 * - `against`: our own rows, whose total time it is compared with;
 * - `streams`: it need only read its inputs and write its output once, so its bandwidth is shown;
 * - `batch`: it is too short to time alone, so this many calls share one wait;
 * - `hostOnly`: that wait is not timed;
 * - `ties`: the share of its results that rounding may decide either way;
 * - `tolerance`: how far its results may be from a peer's, if they are random or drift;
 * - `apart`: it stays out of the geometric means;
 * - `device`: the only kind of device that it runs on.
 */
export function workloadsAt(sizes, seed) {
  const suites = {
    arrays: arraysAt(sizes),
    unseen: unseenAt(sizes, seed),
    programs: programsAt(sizes),
    ...algebraAt(sizes),
  };
  return Object.entries(suites).flatMap(([suite, rows]) => rows.map((row) => ({ code: row.name, suite, ...row })));
}

function arraysAt({ vector, side, product, grid, tall, points, bodies, batch }) {
  const x = uniform([vector], -3, 3);
  const y = uniform([vector], -3, 3, { seed: 2 });
  const matrix = uniform([side, side], 0, 1);
  const options = [
    uniform([vector / 4], 5, 30),
    uniform([vector / 4], 1, 100, { seed: 2 }),
    uniform([vector / 4], 0.25, 10, { seed: 3 }),
  ];
  const factors = (dtype) => [1, 2].map((seed) => uniform([product, product], -1, 1, { seed, dtype }));
  const small = [1, 2].map((seed) => uniform([16], 0, 1, { seed }));
  return [
    { name: "copy", inputs: [x], streams: true, apart: true, device: "cuda" },
    { name: "fused", inputs: [x], streams: true },
    { name: "axpy", inputs: [x, y], streams: true },
    { name: "black_scholes", inputs: options, streams: true },
    { name: "sum", inputs: [matrix], streams: true },
    { name: "sum_axis0", inputs: [matrix], streams: true },
    { name: "sum_axis1", inputs: [matrix], streams: true },
    { name: "std_axis0", inputs: [matrix], streams: true },
    { name: "std_axis1", inputs: [matrix], streams: true },
    { name: "softmax", inputs: [matrix], streams: true },
    { name: "transpose", inputs: [matrix], streams: true },
    { name: "matmul_float32", code: "matmul", inputs: factors("float32") },
    { name: "matmul_float64", code: "matmul", inputs: factors("float64") },
    { name: "gram", inputs: [uniform([tall, 8], -1, 1)], streams: true },
    { name: "heat", inputs: [uniform([grid, grid], 0, 1)] },
    { name: "kmeans", inputs: [uniform([points, 16], 0, 1), uniform([32, 16], 0, 1, { seed: 2 })], ties: 0.002 },
    { name: "gather", inputs: [matrix, uniform([side / 2], 0, side, { dtype: "int32" })] },
    { name: "cumsum", inputs: [x], streams: true, tolerance: 0.02 },
    { name: "sort", inputs: [uniform([vector / 4], -3, 3)] },
    { name: "median", inputs: [uniform([side / 2, side / 2], 0, 1)] },
    { name: "mask", inputs: [x], streams: true },
    { name: "normal", inputs: [x], ties: 1, tolerance: 0.05 },
    { name: "map", inputs: [x], streams: true, apart: true },
    { name: "mandelbrot", inputs: [even([grid], -2, 0.6), even([grid, 1], -1.2, 1.2)], ties: 0.002, apart: true },
    { name: "nbody", inputs: [uniform([3, bodies], -1, 1), uniform([bodies], 0, 1, { seed: 2 })], apart: true },
    { name: "small_add", inputs: small, batch, apart: true },
    { name: "launch", inputs: small, batch, hostOnly: true, apart: true, device: "cuda" },
    { name: "start", inputs: [], apart: true },
  ];
}

function programsAt({ grid, points, bodies }) {
  const doubles = (shape, low, high, seed) => uniform(shape, low, high, { seed, dtype: "float64" });
  const [count, edge] = [Math.ceil(bodies / 4), Math.round(Math.cbrt(2 * grid ** 2))];
  return [
    { name: "orbits", inputs: [doubles([count, 3], -1, 1), doubles([count], 0, 1, 2)] },
    { name: "stencil", inputs: [doubles([edge, edge, edge], 0, 1)] },
    { name: "gradients", inputs: [doubles([grid / 2, grid / 2], 0, 1)] },
    { name: "logistic", inputs: [doubles([points / 2, 32], -1, 1), doubles([points / 2], 0, 1, 2)] },
    { name: "pricing", inputs: [doubles([Math.max(points / 2, 5e4)], 90, 110)], tolerance: 0.03 },
    { name: "clusters", inputs: [doubles([points / 2, 8], 0, 1), doubles([16, 8], 0, 1, 2)] },
  ];
}
