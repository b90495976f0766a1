import type { Node } from "acorn";
import type { Term } from "../ir/builder.ts";
import type { Memory } from "../ir/nodes.ts";
import { type ElementType, isBasic, isComplex, isFloat, isHalf, realOf, TYPES } from "../ir/types.ts";
import type { Context } from "./context.ts";
import { computed, elementType, joinTypes, type Numbers, type NumberType, type Numeric, storageOf } from "./numbers.ts";
import { type ArrayValue, builtin, type Place, recordOf, tupleOf, UNDEFINED, type Value } from "./values.ts";

export const MAX_LOCAL_LENGTH = 1024;

/** A number in the one word that a failure or a printed line has for it. */
export function toWord(term: Term): Term {
  return (isFloat(term.type) ? term.bitcast(term.type === "float32" ? "int32" : "int64") : term).to("int64");
}

export function fromWord(word: bigint, dtype: ElementType): number | bigint | boolean {
  const { buffer } = BigInt64Array.of(word);
  if (isFloat(dtype)) return new (dtype === "float32" ? Float32Array : Float64Array)(buffer)[0];
  return dtype === "bool" ? word !== 0n : dtype === "uint64" ? BigInt.asUintN(64, word) : word;
}

/** An element as a function sees it. A complex one is `{ re, im }`. */
export function valueOfElement(element: Term, type: NumberType): Value {
  if (!isComplex(element.type)) return computed(isHalf(element.type) ? element.to("float32") : element, type);
  return recordOf(Object.entries({ re: computed(element.real(), type), im: computed(element.imaginary(), type) }));
}

/** The two numbers of a record that has just `re` and `im`. */
export function partsOf(value: Value): Numeric[] | undefined {
  if (value.kind !== "record" || value.fields.size !== 2) return undefined;
  const parts = ["re", "im"].map((name) => value.fields.get(name)?.get());
  return parts.every((part) => part?.kind === "number") ? parts : undefined;
}

/** One number, or a complex number's two, as an element. */
export function elementFrom(numbers: Numbers, type: ElementType, [real, imaginary]: readonly Numeric[]): Term {
  if (!imaginary) return isBasic(type) ? numbers.as(type, real) : numbers.as(real.type.dtype, real).to(type);
  return numbers.as(realOf(type), real).withImaginary(numbers.as(realOf(type), imaginary));
}

/** Runs `use` on an element's offset if the indices are in range, and otherwise records the failure. */
function atElement(
  context: Context,
  array: ArrayValue,
  indices: Numeric[],
  node: Node,
  use: (offset: Term) => void,
): void {
  const { builder, numbers } = context;
  if (indices.length !== 1 && indices.length !== array.shape.length) {
    context.refuse(
      node,
      `This array has ${array.shape.length} dimensions, so it cannot take ${indices.length} indices.`,
    );
  }
  if (indices.some(({ type }) => type.dtype === "bool"))
    context.refuse(node, "A boolean is not an index. Convert it with Number(…).");
  const positions = indices.map((index) =>
    isFloat(index.type.dtype) && index.term ? (index.whole ?? index.term.to("int64")) : numbers.as("int64", index),
  );
  const visit = (axis: number): void => {
    if (axis === indices.length) {
      use(array.offsetOf(positions.map((position) => position.to("index"))));
      return;
    }
    const [index, length] = [indices[axis], indices.length === 1 ? array.length : array.shape[axis]];
    const { dtype } = index.type;
    const isKnownGood = !isFloat(dtype) && Number(index.literal) >= 0 && Number(index.literal) < Number(length.literal);
    if (isKnownGood || !context.settings.checksBounds) {
      visit(axis + 1);
      return;
    }
    const limit = numbers.as("int64", length);
    let isValid = positions[axis].to("uint64").lt(limit.to("uint64"));
    if (isFloat(dtype)) {
      const float = numbers.as(dtype, index);
      isValid = isValid.and(float.trunc().eq(float)).and(float.abs().lt(2 ** 62));
    }
    const where = indices.length === 1 ? "an array" : `axis ${axis}, which is`;
    const explain = (word: bigint, size: bigint): string =>
      `the index ${fromWord(word, dtype)} is out of bounds for ${where} of length ${size}.`;
    builder.if(
      isValid,
      () => visit(axis + 1),
      () => context.fail(node, explain, [toWord(numbers.as(dtype, index)), limit]),
    );
  };
  visit(0);
}

/** As `atElement`, for a use that gives an element. A failed one gives 0. */
export function fetchElement(
  context: Context,
  array: ArrayValue,
  indices: Numeric[],
  node: Node,
  fetch: (offset: Term) => Term,
): Value {
  const { builder } = context;
  const result = builder.variable(builder.constant(array.memory.type, 0));
  array.onRead?.();
  atElement(context, array, indices, node, (offset) => result.set(fetch(offset)));
  return valueOfElement(result.get(), array.element);
}

export function elementOf(context: Context, array: ArrayValue, indices: Numeric[], node: Node): Required<Place> {
  const { builder, numbers } = context;
  return {
    get: () => fetchElement(context, array, indices, node, (offset) => builder.load(array.memory, offset)),
    set(value) {
      const parts = (isComplex(array.memory.type) && partsOf(value)) || [context.number(value, node)];
      array.onWrite?.(parts[0]);
      const element = elementFrom(numbers, array.memory.type, parts);
      atElement(context, array, indices, node, (offset) => builder.store(array.memory, offset, element));
    },
  };
}

export function flatArray(context: Context, memory: Memory, element: NumberType, count: number): ArrayValue {
  const length = context.numbers.literal(count);
  return { kind: "array", memory, element, shape: [length], length, offsetOf: ([index]) => index };
}

/** An array of one thread's. Without a dtype, its elements' type settles over all that is stored in it. */
export function localArray(context: Context, node: Node, length: number, dtype?: ElementType): ArrayValue {
  const { builder, facts, numbers } = context;
  const key = context.keyOf(node, " elements");
  const element = dtype ? elementType(dtype) : (facts.get<NumberType>(key) ?? numbers.literal(0).type);
  context.budget.takeLocal(node, length * TYPES[storageOf(element)].bytes);
  const array = flatArray(context, builder.scratch("lane", storageOf(element), Math.max(length, 1)), element, length);
  fill(context, array, numbers.literal(0));
  const onWrite = ({ type }: Numeric): void => facts.learn(key, joinTypes(facts.get<NumberType>(key) ?? type, type));
  return dtype ? array : { ...array, onWrite };
}

export function localArrayOf(context: Context, node: Node, items: readonly Value[], dtype?: ElementType): ArrayValue {
  const array = localArray(
    context,
    node,
    context.count(context.numbers.literal(items.length), node, MAX_LOCAL_LENGTH),
    dtype,
  );
  for (const [at, item] of items.entries()) elementOf(context, array, [context.numbers.literal(at)], node).set(item);
  return array;
}

function fill({ builder, numbers }: Context, array: ArrayValue, value: Numeric): void {
  array.onWrite?.(value);
  const element = numbers.as(array.memory.type, value);
  const store = (at: Term | number): void => builder.store(array.memory, array.offsetOf([builder.index(at)]), element);
  // Without a loop, a short array can live in registers.
  if (Number(array.length.literal) <= 16) for (let at = 0; at < Number(array.length.literal); at++) store(at);
  else builder.for(0, numbers.as("index", array.length), 1, store);
}

export function memberOfArray(context: Context, array: ArrayValue, name: string): Value | undefined {
  const element = (args: Value[], node: Node) =>
    elementOf(
      context,
      array,
      args.map((arg) => context.number(arg, node)),
      node,
    );
  switch (name) {
    case "length":
    case "size":
      return array.length;
    case "ndim":
      return context.numbers.literal(array.shape.length);
    case "shape":
      return tupleOf(array.shape);
    case "get":
      return builtin((args, node) => element(args, node).get());
    case "set":
      return builtin((args, node) => {
        element(args.slice(0, -1), node).set(args.at(-1) ?? UNDEFINED);
        return UNDEFINED;
      });
    case "fill":
      return builtin((args, node) => {
        if (args.length !== 1) context.refuse(node, "Here fill() takes one value, and no range.");
        fill(context, array, context.number(args[0], node));
        return { ...array, element: { ...array.element, mayBeUndefined: undefined } };
      });
  }
  return undefined;
}
