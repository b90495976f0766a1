// TensorFlow.js on its WebAssembly backend, which has no float64.
import tf from "@tensorflow/tfjs-core";
import "@tensorflow/tfjs-backend-wasm";
import { constants, measure } from "../measure.js";
import { formulas } from "./formulas.js";

await tf.setBackend("wasm");
tf.enableProdMode();

const { heatChange, ...elementwise } = formulas({
  ...tf,
  subtract: tf.sub,
  multiply: tf.mul,
  divide: tf.div,
  negative: tf.neg,
});

function heatStep(u) {
  const interior = u.shape.map((extent) => extent - 2);
  const change = heatChange((down, right) => tf.slice(u, [1 + down, 1 + right], interior));
  return tf.add(u, tf.pad(change, Array(2).fill([1, 1])));
}

const workloads = {
  ...elementwise,
  sum: (a) => tf.sum(a),
  sum_axis0: (a) => tf.sum(a, 0),
  sum_axis1: (a) => tf.sum(a, 1),
  std_axis0: (a) => tf.sqrt(tf.moments(a, 0).variance),
  std_axis1: (a) => tf.sqrt(tf.moments(a, 1).variance),
  softmax: (a) => tf.softmax(a),
  transpose: (a) => tf.transpose(a),
  matmul_float32: (a, b) => tf.matMul(a, b),
  gram: (a) => tf.matMul(a, a, true),
  heat(initial) {
    let u = tf.clone(initial);
    for (let step = 0; step < constants.heatSteps; step++) {
      const previous = u;
      u = tf.tidy(() => heatStep(previous));
      previous.dispose();
    }
    return u;
  },
  kmeans: (points, centres) =>
    tf.argMin(tf.sub(tf.sum(tf.square(centres), 1), tf.matMul(points, tf.transpose(tf.mul(centres, 2)))), 1),
  gather: (a, columns) => tf.gather(a, columns, 1),
  small_add: (a, b) => tf.add(a, b),
};

const tidied =
  (workload) =>
  (...inputs) =>
    tf.tidy(() => workload(...inputs));

await measure({
  version: tf.version_core,
  upload: (elements, { shape, dtype }) => tf.tensor(elements, shape, dtype),
  download: (tensor) => tensor.dataSync(),
  release: (tensor) => tensor.dispose(),
  workloads: Object.fromEntries(Object.entries(workloads).map(([name, workload]) => [name, tidied(workload)])),
});
