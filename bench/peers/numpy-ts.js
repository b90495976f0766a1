import * as library from "numpy-ts";
import { constants, measure } from "../measure.js";
import { formulas } from "./formulas.js";
import { versionOf } from "./version.js";

// Its fast kernels work only on arrays in its WebAssembly heap, so that is made large and temporaries are freed.
library.configureWasm({ maxMemory: 2 ** 31 - 2 ** 16 });

const temporaries = [];

function tracked(operation) {
  return (...operands) => {
    const result = operation(...operands);
    temporaries.push(result);
    return result;
  };
}

/** Frees all that `work` makes, except its result. */
function tidy(work) {
  const start = temporaries.length;
  const result = work();
  for (const array of temporaries.splice(start)) if (array !== result) array.dispose?.();
  return result;
}

const np = Object.fromEntries(Object.entries(library).map(([name, operation]) => [name, tracked(operation)]));
const slice = tracked((array, ...ranges) => array.slice(...ranges));

// A number cannot be the first operand.
const { heatChange, ...elementwise } = formulas({
  ...np,
  abs: np.absolute,
  subtract: (a, b) => (typeof a === "number" ? np.add(np.negative(b), a) : np.subtract(a, b)),
  divide: (a, b) => (a === 1 ? np.reciprocal(b) : np.divide(a, b)),
});

function heatStep(u) {
  const [rows, columns] = u.shape;
  // Strided operands are many times slower than a copy.
  const moved = (down, right) =>
    np.ascontiguousarray(slice(u, `${1 + down}:${rows - 1 + down}`, `${1 + right}:${columns - 1 + right}`));
  const interior = np.add(moved(0, 0), heatChange(moved)).data;
  // It has no assignment to a slice.
  const width = columns - 2;
  for (let row = 1; row < rows - 1; row++) {
    u.data.set(interior.subarray((row - 1) * width, row * width), row * columns + 1);
  }
}

const workloads = {
  ...elementwise,
  sum: (a) => np.sum(a),
  sum_axis0: (a) => np.sum(a, 0),
  sum_axis1: (a) => np.sum(a, 1),
  std_axis0: (a) => np.std(a, 0),
  std_axis1: (a) => np.std(a, 1),
  softmax(a) {
    const weights = np.exp(np.subtract(a, np.max(a, 1, true)));
    return np.divide(weights, np.sum(weights, 1, true));
  },
  transpose: (a) => np.ascontiguousarray(np.transpose(a)),
  matmul: np.matmul,
  gram: (a) => np.matmul(np.transpose(a), a),
  heat(initial) {
    const u = initial.copy();
    for (let step = 0; step < constants.heatSteps; step++) tidy(() => heatStep(u));
    return u;
  },
  kmeans(points, centres) {
    const products = np.matmul(points, np.transpose(np.multiply(centres, 2)));
    return np.argmin(np.subtract(np.sum(np.square(centres), 1), products), 1);
  },
  cumsum: (x) => np.cumsum(x),
  sort: (x) => np.sort(x),
  median: (a) => np.median(a, 1),
  mask: (x) => np.extract(np.greater(x, 0), x),
  normal: (x) => library.random.standard_normal(x.shape),
  gather: (a, columns) => np.take(a, Array.from(columns.data), 1),
};

const tidied =
  (workload) =>
  (...inputs) =>
    tidy(() => workload(...inputs));

await measure({
  version: versionOf("numpy-ts"),
  upload(elements, { shape, dtype }) {
    const array = library.zeros(shape, dtype);
    array.data.set(elements);
    return array;
  },
  download: (result) => (typeof result === "number" ? [result] : result.data),
  release: (result) => result.dispose?.(),
  workloads: {
    ...Object.fromEntries(Object.entries(workloads).map(([name, workload]) => [name, tidied(workload)])),
    small_add: library.add,
  },
});
