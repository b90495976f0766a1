import { widened } from "../dtypes.ts";
import { newValue, nodeOf, readOf } from "../graph/build.ts";
import type { Pending } from "../graph/nodes.ts";
import type { Value } from "../graph/value.ts";
import { type Scatter, scatter } from "../graph/write.ts";
import { sumByKey } from "../kernels/scanners.ts";
import { rowMajorStrides } from "../layout/layout.ts";
import { sizeOf } from "../layout/shape.ts";
import { extended } from "../records.ts";
import { positionsIn } from "../scans/compaction.ts";
import { counterFor, scanOf } from "../scans/launch.ts";
import { argsort } from "../sorting/sort.ts";
import { lyingAlong, ravel } from "./axis-views.ts";
import { CASTS, castNode } from "./cast.ts";
import { add, equal, logicalOr, minimum, multiply, notEqual } from "./elementwise.ts";
import { planIndex } from "./index-plan.ts";
import { checkWritable, nodeToWrite, operandFor, scatterFor, update, updateWork } from "./indexing.ts";
import { takeAt } from "./take.ts";
import { withShape } from "./views.ts";

/** Float atomics would add in any order. So the terms are sorted by place and summed in runs, and a run's last is added. */
function withoutRepeats(target: Value, { selection, indices }: Scatter, node: Pending): [Scatter, Pending] {
  const { device } = target;
  const { axes, indexShape, position } = selection;
  const count = sizeOf(indexShape);
  const shape = node.shape.toSpliced(position, indexShape.length, count);
  const lengths = axes.map((axis) => target.shape[axis]);
  const keyDType = counterFor(sizeOf(lengths));
  const placed = [...indexShape, ...shape.slice(position + 1).fill(1)];
  const coordinates = indices.map((read) => ravel(newValue(device, castNode(device, read, keyDType, placed))));
  const strides = rowMajorStrides(lengths);
  const unsorted = coordinates.map((each, at) => multiply.of(each, strides[at])).reduce((a, b) => add.of(a, b));
  const order = argsort(unsorted);
  const keys = takeAt(unsorted, order);
  const next = add.of(positionsIn(device, [count]), 1);
  const isLast = logicalOr.of(equal.of(next, count), notEqual.of(takeAt(keys, minimum.of(next, count - 1)), keys));

  const lying = (vector: Value): Value => lyingAlong(vector, position, shape.length);
  const terms = takeAt(withShape(newValue(device, node), shape), order, position);
  const sums = scanOf([terms, lying(keys)], { scanner: sumByKey(widened(node.dtype), keyDType), axis: position });
  const places = {
    selection: { axes, indexShape: [count], position },
    indices: (axes.length === 1 ? [keys] : coordinates.map((each) => takeAt(each, order))).map((each) =>
      readOf(lying(each)),
    ),
    only: readOf(lying(isLast)),
    mayRepeat: false,
  };
  return [places, castNode(device, nodeOf(sums), node.dtype)];
}

/** Adds a value to the indexed elements, once for each time that an element is named. */
export function addAt(x: Value, indices: readonly unknown[], value: unknown): void {
  checkWritable("addAt", x);
  const plan = planIndex("addAt", x, indices);
  const { view, selection } = plan;
  if (!selection) {
    update("addAt", add, view, value);
    return;
  }
  const operand = operandFor("addAt", x, value);
  const work = updateWork("addAt", add, x, operand);
  const [given, shape] = scatterFor("addAt", plan, selection);
  const terms = nodeToWrite("addAt", x.device, work.dtype, shape, operand);
  const mustSort = given.mayRepeat && terms.size > 0 && !x.device.schedules.mapOneByOne;
  const [places, node] = mustSort ? withoutRepeats(view, given, terms) : [given, terms];
  scatter(view, extended(places, { combines: [work, CASTS[x.dtype]] }), node);
}
