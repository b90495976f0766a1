// jax-js on its WebAssembly backend, compiled with `jit`. Its functions consume their operands unless given `.ref`.
import "./web-worker.js";
import { defaultDevice, init, jit, nn, numpy as np } from "@jax-js/jax";
import { constants, measure } from "../measure.js";
import { formulas } from "./formulas.js";
import { versionOf } from "./version.js";

// It looks at this class when given float64 data, and Node 20 has none.
globalThis.Float16Array ??= class {};

await init("wasm");
defaultDevice("wasm");

const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([k, v]) => [k, change(v)]));
const keepingOperands =
  (operation) =>
  (...operands) =>
    operation(...operands.map((operand) => operand.ref ?? operand));

const { heatChange, ...elementwise } = formulas(mapValues(np, keepingOperands));

const heatStep = jit((u) => {
  const [rows, columns] = u.shape;
  const change = heatChange((down, right) =>
    u.ref.slice([1 + down, rows - 1 + down], [1 + right, columns - 1 + right]),
  );
  return u.add(np.pad(change, 1));
});

const compiled = mapValues(
  {
    ...elementwise,
    sum: (a) => a.sum(),
    sum_axis0: (a) => a.sum(0),
    sum_axis1: (a) => a.sum(1),
    std_axis0: (a) => np.std(a, 0),
    std_axis1: (a) => np.std(a, 1),
    softmax: (a) => nn.softmax(a, 1),
    transpose: (a) => a.transpose(),
    matmul: (a, b) => np.matmul(a, b),
    gram: (a) => np.matmul(a.ref.transpose(), a),
    kmeans: (points, centres) =>
      np.argmin(
        np
          .square(centres.ref)
          .sum(1)
          .sub(np.matmul(points, centres.mul(2).transpose())),
        1,
      ),
    gather: (a, columns) => np.take(a, columns, 1),
    small_add: (a, b) => a.add(b),
  },
  (workload) => keepingOperands(jit(workload)),
);

function heat(initial) {
  let u = initial.ref;
  for (let step = 0; step < constants.heatSteps; step++) u = heatStep(u);
  return u;
}

await measure({
  version: versionOf("@jax-js/jax"),
  upload: (elements, { shape, dtype }) => np.array(elements, { shape, dtype }),
  download: (array) => array.ref.data(),
  wait: (array) => array.blockUntilReady(),
  release: (array) => array.dispose(),
  workloads: { ...compiled, heat },
});
// Its workers never end.
process.exit();
