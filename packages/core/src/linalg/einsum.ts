import { show } from "../errors.ts";
import type { Value } from "../graph/value.ts";
import { isComplexNumber } from "../io/from-host.ts";
import { axesByStride } from "../layout/layout.ts";
import { checkLimits, sizeOf } from "../layout/shape.ts";
import { valuesOf } from "../ops/arguments.ts";
import { cast } from "../ops/cast.ts";
import { multiply } from "../ops/elementwise.ts";
import { isPlainObject } from "../ops/options.ts";
import { withShape } from "../ops/views.ts";
import { matmul } from "./matmul.ts";
import { asMatrices, sumWithin, widenedTo } from "./products.ts";
import { type Label, parseSubscripts, type Subscripts } from "./subscripts.ts";

type Labels = readonly Label[];

/** An array with a label of its own on each axis. None has length 1. */
interface Factor {
  readonly value: Value;
  readonly labels: Labels;
}

/** Up to this many factors, every order of multiplying them is tried. */
const FEW_FACTORS = 4;
/** The time to choose an order grows with the cube of their count. */
const MOST_FACTORS = 128;

const among = (labels: Labels, others: Labels): Label[] => labels.filter((label) => others.includes(label));
const without = (labels: Labels, others: Labels): Label[] => labels.filter((label) => !others.includes(label));
const union = (a: Labels, b: Labels): Label[] => [...a, ...without(b, a)];
const axesWith = (labels: Labels, chosen: Labels): number[] => chosen.map((label) => labels.indexOf(label));

/** A view with an axis for each wanted label: the diagonal where the array repeats it, and length 1 where it lacks it. */
function arranged({ value, labels }: Factor, wanted: Labels): Value {
  const { shape, strides, offset } = value;
  return value.view({
    shape: wanted.map((label) => shape[labels.indexOf(label)] ?? 1),
    strides: wanted.map((label) => labels.reduce((sum, own, axis) => (own === label ? sum + strides[axis] : sum), 0)),
    offset,
  });
}

function factorOf(value: Value, given: Labels): Factor {
  const labels = given.filter((label, axis) => value.shape[axis] !== 1 && given.indexOf(label) === axis);
  return { value: arranged({ value, labels: given }, labels), labels };
}

function summedTo(factor: Factor, needed: Labels): Factor {
  const { value, labels } = factor;
  const summed = without(labels, needed);
  return summed.length === 0
    ? factor
    : { value: sumWithin(value, axesWith(labels, summed)), labels: among(labels, needed) };
}

/** Axes in this order can be merged without a copy, if any can. */
const inMemoryOrder = ({ value, labels }: Factor): Label[] => axesByStride(value.strides).map((axis) => labels[axis]);

/** The product of two factors, summed over the labels that are not needed. Both have all of those. */
function contract(a: Factor, b: Factor, needed: Labels, { lengths, output }: Subscripts): Factor {
  const shared = among(inMemoryOrder(a.value.size >= b.value.size ? a : b), among(a.labels, b.labels));
  const [batch, inner] = [among(shared, needed), without(shared, needed)];
  const [rows, columns] = [a, b].map((factor) => without(inMemoryOrder(factor), shared));
  const labels = [...batch, ...rows, ...columns];
  const shape = checkLimits(
    "einsum",
    labels.map((label) => lengths.get(label) as number),
  );
  // A stack of products with vectors is one fused reduction, which moves no more memory than BLAS would.
  const widths = [rows, columns].filter((side) => side.length > 0).length;
  if (inner.length === 0 || widths < (batch.length > 0 ? 2 : 1)) {
    const all = union(inner.length === 0 ? among(output, labels) : [], union(a.labels, b.labels));
    return summedTo({ value: multiply.of(arranged(a, all), arranged(b, all)), labels: all }, needed);
  }
  const matrices = ({ value, labels }: Factor, down: Labels, across: Labels): Value =>
    asMatrices(value, axesWith(labels, batch), axesWith(labels, down), axesWith(labels, across));
  return { value: withShape(matmul(matrices(a, rows, inner), matrices(b, inner, columns)), shape), labels };
}

/** Two factors to replace by their product, which goes last, and the labels that it keeps. */
interface Step {
  readonly pair: readonly number[];
  readonly kept: Labels;
}

const afterStep = <Item>(items: readonly Item[], { pair }: Step, product: Item): Item[] => [
  ...items.filter((_, at) => !pair.includes(at)),
  product,
];

/** The order with the fewest multiplications. Of many factors, it first takes the pair whose product frees most memory. */
function plan(factors: readonly Labels[], subscripts: Subscripts): { steps: Step[]; cost: number } {
  if (factors.length === 1) return { steps: [], cost: 0 };
  const size = (labels: Labels): number => sizeOf(labels.map((label) => subscripts.lengths.get(label) as number));
  const uses = new Map<Label, number>();
  for (const label of [...factors.flat(), ...subscripts.output]) uses.set(label, (uses.get(label) ?? 0) + 1);
  const choices = factors.flatMap((b, second) =>
    factors.slice(0, second).map((a, first) => {
      const all = union(a, b);
      const kept = all.filter((label) => uses.get(label) !== Number(a.includes(label)) + Number(b.includes(label)));
      return { pair: [first, second], kept, cost: size(all), growth: size(kept) - size(a) - size(b) };
    }),
  );
  choices.sort((a, b) => a.growth - b.growth || a.cost - b.cost);
  const plans = (factors.length > FEW_FACTORS ? choices.slice(0, 1) : choices).map((step) => {
    const rest = plan(afterStep(factors, step, step.kept), subscripts);
    return { steps: [step, ...rest.steps], cost: step.cost + rest.cost };
  });
  return plans.reduce((best, other) => (other.cost < best.cost ? other : best));
}

export function einsum(text: unknown, ...operands: unknown[]): Value {
  if (typeof text !== "string" || operands.length === 0)
    throw new TypeError(
      `einsum: it takes subscripts and then arrays, as in einsum("ij,jk->ik", a, b), not ${typeof text === "string" ? `${show(text)} alone` : "an array first"}.`,
    );
  if (isPlainObject(operands.at(-1)) && !isComplexNumber(operands.at(-1)))
    throw new TypeError("einsum: it has no options. It always contracts in pairs, as NumPy does with optimize.");
  if (operands.length > MOST_FACTORS)
    throw new RangeError(
      `einsum: ${operands.length} operands are past the limit of ${MOST_FACTORS}. Contract them in parts.`,
    );
  const [values, dtype] = valuesOf("einsum", operands);
  const subscripts = parseSubscripts(
    text,
    values.map(({ shape }) => shape),
  );
  const { inputs, output } = subscripts;
  checkLimits(
    "einsum",
    output.map((label) => subscripts.lengths.get(label) as number),
  );
  const given = values.map((value, at) => factorOf(value, inputs[at]));
  let factors = given.map(({ value, labels }, at) => {
    const needed = [...output, ...given.flatMap((other, index) => (index === at ? [] : other.labels))];
    return summedTo({ value: given.length > 1 ? widenedTo(value, dtype) : value, labels }, needed);
  });
  for (const step of plan(
    factors.map(({ labels }) => labels),
    subscripts,
  ).steps) {
    const [a, b] = step.pair.map((at) => factors[at]);
    factors = afterStep(factors, step, contract(a, b, step.kept, subscripts));
  }
  return cast(arranged(factors[0], output), dtype);
}
