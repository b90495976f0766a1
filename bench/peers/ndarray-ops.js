// ndarray-ops writes into arrays that it is given. It has no products, indexing, or reductions along an axis.
import ndarray from "ndarray";
import ops from "ndarray-ops";
import { sizeOf } from "../inputs.js";
import { constants, measure } from "../measure.js";
import { versionOf } from "./version.js";

const zeros = (shape) => ndarray(new Float32Array(sizeOf(shape)), shape);

/** Calls an operation with a new output, and returns that. */
function fresh(operation, ...operands) {
  const out = zeros(operands[0].shape);
  operation(out, ...operands);
  return out;
}

const workloads = {
  fused(x) {
    const out = fresh(ops.neg, x);
    ops.muleq(out, x);
    ops.expeq(out);
    ops.muleq(out, fresh(ops.sin, x));
    ops.addseq(out, 0.5);
    return out;
  },
  axpy(x, y) {
    const out = fresh(ops.muls, x, 2);
    ops.addeq(out, y);
    return out;
  },
  sum: (a) => ndarray([ops.sum(a)]),
  sum_axis0(a) {
    const out = zeros([a.shape[1]]);
    for (let row = 0; row < a.shape[0]; row++) ops.addeq(out, a.pick(row, null));
    return out;
  },
  sum_axis1: (a) => ndarray(Float32Array.from({ length: a.shape[0] }, (_, row) => ops.sum(a.pick(row, null)))),
  transpose: (a) => fresh(ops.assign, a.transpose(1, 0)),
  heat(initial) {
    const u = fresh(ops.assign, initial);
    const around = zeros(u.shape.map((extent) => extent - 2));
    const moved = (down, right) => u.lo(1 + down, 1 + right).hi(...around.shape);
    for (let step = 0; step < constants.heatSteps; step++) {
      ops.add(around, moved(-1, 0), moved(1, 0));
      ops.addeq(around, moved(0, -1));
      ops.addeq(around, moved(0, 1));
      ops.mulseq(around, constants.diffusion);
      ops.mulseq(moved(0, 0), 1 - 4 * constants.diffusion);
      ops.addeq(moved(0, 0), around);
    }
    return u;
  },
  small_add: (a, b) => fresh(ops.add, a, b),
};

await measure({
  version: versionOf("ndarray-ops"),
  upload: (elements, { shape }) => ndarray(elements, shape),
  download: (array) => array.data,
  workloads,
});
