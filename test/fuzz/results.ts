// The steps of a program that give a new array.
import * as lw from "lanewise";
import { Model } from "../conformance/model/array.ts";
import { type DType, isFloat, narrowTo, promote, rangeOf } from "../conformance/model/dtypes.ts";
import { applyIn, isDefinedFor, where } from "../conformance/model/elementwise.ts";
import type { Index } from "../conformance/model/indexing.ts";
import { matmul } from "../conformance/model/products.ts";
import { reduce } from "../conformance/model/reductions.ts";
import { argsort, cumulativeSum, nonzero, sort } from "../conformance/model/sequences.ts";
import { range, sizeOf } from "../conformance/model/shapes.ts";
import { GREATEST_FLOAT, greatestOf, type Program, type Variable, written } from "./program.ts";

export type Step = (program: Program, x: Variable) => unknown;

const DTYPES = [
  "float32",
  "float32",
  "float64",
  "float64",
  "int32",
  "int32",
  "int64",
  "int8",
  "uint8",
  "uint16",
] as const;
const UNARY = ["negative", "abs", "square", "sign", "bitwiseInvert", "logicalNot"] as const;
const ARITHMETIC = ["add", "add", "add", "subtract", "subtract", "multiply", "multiply", "maximum", "minimum"] as const;
const BINARY = [...ARITHMETIC, "greater", "notEqual", "bitwiseXor"] as const;
/** The model takes a step for each multiplication of a product. */
const MOST_MULTIPLICATIONS = 2 ** 20;

export const someDType = ({ form, float }: Program): DType => narrowTo(float, form.pick(DTYPES));
const someAxis = ({ form }: Program, { shape }: Model) => form.integer(0, shape.length - 1);

/** Whether every order of adding this many of the elements gives the same. */
const addsExactly = (model: Model, count: number) => !isFloat(model.dtype) || greatestOf(model) * count <= 2 ** 24;

/** A float outside an integer type's range has no defined conversion. */
export function convertsExactly(model: Model, dtype: DType): boolean {
  if (isFloat(dtype)) return greatestOf(model) <= GREATEST_FLOAT;
  if (!isFloat(model.dtype) || dtype === "bool") return true;
  const [least, greatest] = rangeOf(dtype);
  return model.values.every((value) => value >= least && value <= greatest);
}

export function basicIndex({ form, own }: Program, { shape }: Model): Index[] {
  const index = shape.map((length): Index => {
    const slice = form.pick([":", ":", ":", "::-1", "1:", ":-1", "1:-1", "::2", "-2::-2", "one", "few"]);
    if (length < 3) return ":";
    const start = own.integer(0, length - 2);
    return slice === "one" ? own.integer(-length, length - 1) : slice === "few" ? `${start}:${start + 2}` : slice;
  });
  if (form.unit() < 0.1 && shape.length < 3) index.splice(form.integer(0, index.length), 0, null);
  return index;
}

/** A list of positions, with repeats, along one axis. */
export function listIndex(program: Program, model: Model): Index[] {
  const axis = someAxis(program, model);
  const length = model.shape[axis];
  return [...range(axis).map(() => ":"), range(length).map(() => program.own.integer(-length, length - 1))];
}

export function maskOf(program: Program, x: Variable): Variable {
  const bound = program.own.integer(0, 5);
  const model = Model.of(
    "bool",
    x.model.values.map((value) => value > bound),
    x.model.shape,
  );
  return program.define(`${x.name}.greater(${bound})`, model, () => x.array.greater(bound));
}

export const slice: Step = (program, { name, array, model, isReadOnly }) => {
  const index = basicIndex(program, model);
  program.define(`${name}.get(${written(index)})`, model.get(...index), () => array.get(...index), isReadOnly);
};

export const transpose: Step = (program, { name, array, model, isReadOnly }) => {
  const axes = range(model.shape.length);
  axes.push(...axes.splice(program.form.integer(0, Math.max(axes.length - 2, 0)), 1));
  program.define(`${name}.transpose([${axes}])`, model.transpose(axes), () => array.transpose(axes), isReadOnly);
};

export const reshape: Step = (program, { name, array, model, isReadOnly }) => {
  const [first = 1, ...rest] = model.shape;
  const shape = program.form.pick([[sizeOf(model.shape)], [sizeOf(rest), first], [first, 1, sizeOf(rest)]]);
  program.define(`${name}.reshape([${shape}])`, model.reshape(shape), () => array.reshape(shape), isReadOnly);
};

export const broadcast: Step = (program, { name, array, model }) => {
  if (model.shape.length > 2 || sizeOf(model.shape) > 2 ** 12) return;
  const shape = [program.form.pick([2, 5]), ...model.shape];
  program.define(
    `lw.broadcastTo(${name}, [${shape}])`,
    model.broadcastTo(shape),
    () => lw.broadcastTo(array, shape),
    true,
  );
};

export const create: Step = (program, { model: { shape } }) => {
  const [dtype, value, size] = [someDType(program), program.own.integer(0, 9), sizeOf(shape)];
  const options = { dtype, device: program.device };
  if (program.form.unit() < 0.5 || dtype.endsWith("8") || dtype.endsWith("16")) {
    const model = Model.from(dtype, shape, () => value);
    return program.define(`lw.full([${shape}], ${value})`, model, () => lw.full(shape, value, options));
  }
  const ramp = () => lw.arange(size, options).reshape(shape);
  program.define(`lw.arange(${size}).reshape([${shape}])`, Model.counting(dtype, shape), ramp);
};

export const convert: Step = (program, { name, array, model }) => {
  const dtype = someDType(program);
  if (program.form.unit() < 0.3 || !convertsExactly(model, dtype))
    return program.define(`${name}.copy()`, model.copy(), () => array.copy());
  program.define(`${name}.astype("${dtype}")`, model.astype(dtype), () => array.astype(dtype));
};

export const unary: Step = (program, { name, array, model }) => {
  const operation = program.form.pick(UNARY.filter((each) => isDefinedFor(each, model.dtype)));
  program.defineIfExact(`${name}.${operation}()`, applyIn(program.float, operation, model), () => array[operation]());
};

export const binary: Step = (program, { name, array, model }) => {
  const other = program.operandFor(model);
  const common = promote(model.dtype, other.model.dtype);
  if (!convertsExactly(model, common) || !convertsExactly(other.model, common)) return;
  const operation = program.form.pick(BINARY.filter((each) => isDefinedFor(each, common)));
  const result = applyIn(program.float, operation, model, other.model);
  program.defineIfExact(`${name}.${operation}(${other.name})`, result, () => array[operation](other.array));
};

export const choose: Step = (program, x) => {
  const [other, mask] = [program.operandFor(x.model), maskOf(program, x)];
  const result = where(mask.model, x.model, other.model);
  program.defineIfExact(
    `lw.where(${mask.name}, ${x.name}, ${other.name})`,
    result.astype(narrowTo(program.float, result.dtype)),
    () => lw.where(mask.array, x.array, other.array),
  );
};

function reduceOver(program: Program, { name, array, model }: Variable, axis: number[], keepDims: boolean) {
  const count = sizeOf(axis.map((each) => model.shape[each]));
  const choices = ["sum", "sum", "max", "min", "any", ...(axis.length === 1 ? (["argmax"] as const) : [])] as const;
  const chosen = count === 0 ? "sum" : program.form.pick(choices);
  const operation = chosen === "sum" && !addsExactly(model, count) ? "max" : chosen;
  const options = { axis: axis.length === 1 ? axis[0] : axis, keepDims };
  const result = reduce(operation, model, { axis, keepDims });
  return program.defineIfExact(`${name}.${operation}(${written([options])})`, result, () => array[operation](options));
}

export const reduction: Step = (program, x) => {
  const { form } = program;
  const isOverAll = form.unit() < 0.2 || x.model.shape.length === 0;
  reduceOver(program, x, isOverAll ? range(x.model.shape.length) : [someAxis(program, x.model)], form.unit() < 0.5);
};

/** The pattern of a softmax, whose reduction may wait for its use. */
export const centreRows: Step = (program, x) => {
  const rows = x.model.shape.length > 0 && reduceOver(program, x, [x.model.shape.length - 1], true);
  if (!rows || !isDefinedFor("subtract", promote(x.model.dtype, rows.model.dtype))) return;
  const result = applyIn(program.float, "subtract", x.model, rows.model);
  if (convertsExactly(x.model, result.dtype))
    program.defineIfExact(`${x.name}.subtract(${rows.name})`, result, () => x.array.subtract(rows.array));
};

export const scan: Step = (program, { name, array, model }) => {
  const axis = someAxis(program, model);
  if (model.shape.length === 0 || !addsExactly(model, model.shape[axis])) return;
  program.defineIfExact(`${name}.cumulativeSum(${axis})`, cumulativeSum(model, axis), () => array.cumulativeSum(axis));
};

export const order: Step = (program, { name, array, model }) => {
  if (model.shape.length === 0) return;
  const axis = someAxis(program, model);
  const [onDevice, inModel] = program.form.pick([[lw.sort, sort] as const, [lw.argsort, argsort] as const]);
  const sorted = () => onDevice(array, { axis, stable: true });
  program.define(`lw.${inModel.name}(${name}, { axis: ${axis} })`, inModel(model, axis), sorted);
};

export const gather: Step = (program, { name, array, model }) => {
  if (model.shape.length === 0) return;
  const index = listIndex(program, model);
  if (program.form.unit() < 0.5)
    return program.define(`${name}.get(${written(index)})`, model.get(...index), () => array.get(...index));
  // The positions are a variable too, so a later step may overwrite them while the gather is pending.
  const list = Model.of("int32", index.at(-1) as number[]);
  const positions = program.define(`lw.array(${written(index.slice(-1))})`, list, () => program.upload(list));
  const leading = index.slice(0, -1);
  program.define(`${name}.get(${written([...leading, positions.name])})`, model.get(...index), () =>
    array.get(...leading, positions.array),
  );
};

export const compress: Step = (program, x) => {
  if (x.model.shape.length === 0) return;
  const mask = maskOf(program, x);
  const selected = program.define(`${x.name}.get(${mask.name})`, x.model.get(...nonzero(mask.model)), () =>
    x.array.get(mask.array),
  );
  // Its length depends on the data, so using it would give each program kernels of its own.
  if (program.form.unit() < 0.8) {
    program.startRead(selected);
    program.remove(selected);
  }
};

export const join: Step = (program, { name, array, model }) => {
  if (model.shape.length === 0 || sizeOf(model.shape) > 2 ** 12) return;
  const [first, ...rest] = model.shape;
  const result = Model.of(model.dtype, [...model.get("::-1").values, ...model.values], [2 * first, ...rest]);
  program.define(`lw.concat([${name}.get("::-1"), ${name}])`, result, () => lw.concat([array.get("::-1"), array]));
};

export const product: Step = (program, { name, array, model }) => {
  const { shape, dtype } = model;
  if (shape.length === 0 || dtype === "bool") return;
  const depth = shape[shape.length - 1];
  const other = program.pick((each) => each.model.shape.length === 2 && each.model.shape.includes(depth));
  if (!other) return;
  const turns = other.model.shape[0] !== depth || (other.model.shape[1] === depth && program.form.unit() < 0.5);
  const right = turns ? other.model.transpose() : other.model;
  const common = narrowTo(program.float, promote(dtype, right.dtype));
  if (sizeOf(shape) * right.shape[1] > MOST_MULTIPLICATIONS || right.shape[1] > 2 * depth) return;
  // It leaves room for the scaling and the sum that may be folded in, which would round once less.
  if (isFloat(common) && greatestOf(model) * greatestOf(right) * depth > 2 ** 19) return;
  program.define(`${name}.matmul(${other.name}${turns ? ".T" : ""})`, matmul(model, right).astype(common), () =>
    array.matmul(turns ? other.array.T : other.array),
  );
};

const MAPPED = [
  (a: number, b: number) => (a > b ? a - b : 2 * b),
  (a: number, b: number) => {
    let total = b;
    for (let k = 0; k < 3 && total < 20; k++) total += a;
    return total;
  },
];

export const mapFunction: Step = (program, { name, array, model }) => {
  const [code, other] = [program.form.pick(MAPPED), program.operandFor(model)];
  const dtypes = [model.dtype, other.model.dtype];
  const floats = dtypes.filter(isFloat);
  if (dtypes.includes("bool") || greatestOf(model) + greatestOf(other.model) > GREATEST_FLOAT) return;
  if (floats.length === 1 || dtypes.includes("uint64")) return;
  const [a, b] = [model.values, other.model.broadcastTo(model.shape).values];
  const dtype = floats.length > 0 ? promote(floats[0], floats[1]) : "int64";
  const result = Model.from(dtype, model.shape, (i) => code(Number(a[i]), Number(b[i])));
  program.defineIfExact(`lw.broadcast(MAPPED[${MAPPED.indexOf(code)}], ${name}, ${other.name})`, result, () =>
    lw.broadcast(code, array, other.array),
  );
};
