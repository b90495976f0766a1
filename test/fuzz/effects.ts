// The steps of a program that write, read or release an array.
import * as lw from "lanewise";
import { Model } from "../conformance/model/array.ts";
import { isFloat } from "../conformance/model/dtypes.ts";
import { applyIn } from "../conformance/model/elementwise.ts";
import { type Index, select } from "../conformance/model/indexing.ts";
import { nonzero } from "../conformance/model/sequences.ts";
import { sizeOf } from "../conformance/model/shapes.ts";
import { GREATEST_FLOAT, greatestOf, type Operand, type Program, staysExact, written } from "./program.ts";
import { basicIndex, convertsExactly, listIndex, maskOf, type Step } from "./results.ts";

/** An operand in the dtype of the place that it is written to, if it converts exactly. */
function valueFor(program: Program, place: Model): Operand | undefined {
  const operand = program.operandFor(place);
  const { name, array, model } = operand;
  if (model.dtype === place.dtype) return operand;
  if (typeof array === "number" || !convertsExactly(model, place.dtype)) return undefined;
  return {
    name: `${name}.astype("${place.dtype}")`,
    array: array.astype(place.dtype),
    model: model.astype(place.dtype),
  };
}

const writing =
  (step: Step): Step =>
  (program, x) => {
    const target = x.isReadOnly ? program.pick((each) => !each.isReadOnly) : x;
    if (target) step(program, target);
  };

const setAt = (indexOf: (program: Program, model: Model) => Index[]) =>
  writing((program, { name, array, model }) => {
    if (model.shape.length === 0) return;
    const index = indexOf(program, model);
    const value = valueFor(program, model.get(...index));
    if (!value) return;
    program.perform(`${name}.set(${written(index)}, ${value.name})`, () => array.set(...index, value.array));
    model.set(index, value.model);
  });

export const setRegion = setAt(basicIndex);
export const scatter = setAt(listIndex);

export const assign = writing((program, { name, array, model }) => {
  const value = program.operandFor(model);
  if (!convertsExactly(value.model, model.dtype) || (model.dtype === "bool" && value.model.dtype !== "bool")) return;
  program.perform(`${name}.assign(${value.name})`, () => array.assign(value.array));
  model.assign(value.model);
});

export const update = writing((program, { name, array, model }) => {
  const value = model.dtype !== "bool" && valueFor(program, model);
  if (!value) return;
  const operation = program.form.pick(["add", "add", "subtract", "multiply"] as const);
  const result = applyIn(program.float, operation, model, value.model);
  if (!staysExact(result)) return;
  program.perform(`${name}.${operation}Assign(${value.name})`, () => array[`${operation}Assign`](value.array));
  model.assign(result);
});

/** A write whose source overlaps its target. */
export const shift = writing((program, { name, array, model }) => {
  if (model.shape.length === 0) return;
  const [to, from] = program.form.pick([
    ["1:", ":-1"],
    [":-1", "1:"],
    [":", "::-1"],
  ]);
  const index = (slice: string) => (isLast ? ["...", slice] : [slice]);
  const isLast = program.form.unit() < 0.5;
  program.perform(`${name}.set(${written(index(to))}, ${name}.get(${written(index(from))}))`, () =>
    array.set(...index(to), array.get(...index(from))),
  );
  model.set(index(to), model.get(...index(from)));
});

export const setMasked = writing((program, x) => {
  if (x.model.shape.length === 0) return;
  const [mask, value] = [maskOf(program, x), program.own.integer(0, 1)];
  program.perform(`${x.name}.set(${mask.name}, ${value})`, () => x.array.set(mask.array, value));
  x.model.set(nonzero(mask.model), Model.of(x.model.dtype, [value], []));
});

export const addAt = writing((program, { name, array, model }) => {
  if (model.shape.length === 0 || model.dtype === "bool") return;
  const index = listIndex(program, model);
  const value = valueFor(program, model.get(...index));
  const reach = value && greatestOf(model) + Math.max(...model.shape) * greatestOf(value.model);
  if (!value || (isFloat(model.dtype) && (reach as number) > GREATEST_FLOAT)) return;
  program.perform(`${name}.addAt(${written(index)}, ${value.name})`, () => array.addAt(...index, value.array));
  const { shape, elements } = select(model.shape, index);
  const [sums, terms] = [model.values as bigint[], value.model.broadcastTo(shape).values as bigint[]];
  for (const [k, element] of elements.entries()) sums[element] += terms[k];
  model.assign(Model.of(model.dtype, sums, model.shape));
});

type Cells = number[];
type Thread = { global: { x: number } };

/** Each runs on the model too, as the plain JavaScript that it is. */
const KERNELS = [
  (t: Thread, out: Cells, source: Cells, k: number) => {
    out[t.global.x] += source[source.length - 1 - t.global.x] + k;
  },
  (t: Thread, out: Cells, source: Cells, k: number) => {
    if (source[t.global.x] > k) out[t.global.x] = source[t.global.x];
  },
].map((code) => ({ code, kernel: lw.kernel(code) }));

export const launch = writing((program, { name, array, model }) => {
  const { dtype, shape } = model;
  const [size, value] = [sizeOf(shape), valueFor(program, model)];
  if (!value || typeof value.array === "number" || dtype === "bool" || size === 0 || shape.length === 0) return;
  if (greatestOf(model) + greatestOf(value.model) + 9 > GREATEST_FLOAT) return;
  const [choice, k] = [program.form.integer(0, KERNELS.length - 1), program.own.integer(0, 9)];
  // Threads would race on shared memory, so the source is a copy: one that may still be pending.
  const source = lw.broadcastTo(value.array, shape).copy();
  program.perform(`KERNELS[${choice}].launch({ size: ${size} }, ${name}, copyOf(${value.name}), ${k})`, () =>
    KERNELS[choice].kernel.launch({ size }, array, source, k),
  );
  const [out, cells] = [model.values.map(Number), value.model.broadcastTo(shape).values.map(Number)];
  for (let x = 0; x < size; x++) KERNELS[choice].code({ global: { x } }, out, cells, k);
  model.assign(Model.of(dtype, out, shape));
});

export const evaluate: Step = (program, { name, array }) => program.perform(`${name}.eval()`, () => array.eval());
export const read: Step = (program, x) => program.check(x);
export const startRead: Step = (program, x) => program.startRead(x);

/** By `dispose`, or by leaving it to the collector. */
export const release: Step = (program, x) => {
  if (program.variables.length < 4) return;
  program.remove(x);
  if (program.own.unit() < 0.5) program.perform(`${x.name}.dispose()`, () => x.array.dispose());
  else program.listing.push(`// ${x.name} is dropped`);
};
