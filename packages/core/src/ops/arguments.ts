import { type DType, isInexact } from "../dtypes.ts";
import { ShapeError, show } from "../errors.ts";
import { Value } from "../graph/value.ts";
import { isComplexNumber } from "../io/from-host.ts";
import { itemOf } from "../io/to-host.ts";
import { commonDType, deviceOf, operandOf, valueFor } from "./operand.ts";
import { checkOptions, isPlainObject } from "./options.ts";

/** The order in which to promote several: float32 holds both int8 and uint16, but not the int32 that they make. */
export function inexactFirst<Item>(items: readonly Item[], dtypeOf: (item: Item) => DType): readonly Item[] {
  if (items.length <= 2) return items;
  return items.toSorted((a, b) => Number(isInexact(dtypeOf(b))) - Number(isInexact(dtypeOf(a))));
}

/** Arguments as arrays on one device, and their common dtype. Plain data takes that dtype, and arrays keep their own. */
export function valuesOf(operation: string, args: readonly unknown[]): [values: Value[], dtype: DType] {
  const device = deviceOf(operation, args);
  const operands = args.map((given) => operandOf(operation, device, given));
  const dtype = commonDType(
    device,
    inexactFirst(operands, (operand) => (operand instanceof Value ? operand.dtype : "bool")),
  );
  return [operands.map((operand) => valueFor(operation, device, operand, dtype)), dtype];
}

/** Arguments as arrays on one device, each with the dtype that it has on its own. */
export function separateValuesOf(operation: string, args: readonly unknown[]): Value[] {
  const device = deviceOf(operation, args);
  return args.map((given) => valueFor(operation, device, operandOf(operation, device, given)));
}

/** Any number of arguments, and the options that may follow them. */
export function withTrailingOptions<Key extends string>(
  operation: string,
  args: readonly unknown[],
  known: readonly Key[],
): [args: readonly unknown[], options: Partial<Record<Key, unknown>>] {
  const last = args.at(-1);
  const hasOptions = args.length > 0 && (last === undefined || (isPlainObject(last) && !isComplexNumber(last)));
  return hasOptions ? [args.slice(0, -1), checkOptions(operation, last, known)] : [args, {}];
}

/** Options whose first key may also be given on its own, as in `concat(arrays, 1)`. */
export function optionsOrFirst<Key extends string>(
  operation: string,
  given: unknown,
  known: readonly Key[],
): Partial<Record<Key, unknown>> {
  if (given === undefined || isPlainObject(given)) return checkOptions(operation, given, known);
  return { [known[0]]: given } as Partial<Record<Key, unknown>>;
}

/** A plain number, or the one in a 0-d array. */
export function checkNumber(operation: string, name: string, given: unknown): number {
  const item = given instanceof Value && given.shape.length === 0 ? itemOf(operation, given) : given;
  if (typeof item === "number" || typeof item === "bigint") return Number(item);
  const found = given instanceof Value ? `an array of ${given.dtype} and shape ${show(given.shape)}` : show(given);
  throw new TypeError(`${operation}: ${name} must be a number, not ${found}.`);
}

export function checkWhole(operation: string, name: string, given: unknown, least = Number.NEGATIVE_INFINITY): number {
  const number = checkNumber(operation, name, given);
  if (!Number.isSafeInteger(number))
    throw new TypeError(`${operation}: ${name} must be a whole number, not ${number}.`);
  if (number < least) throw new RangeError(`${operation}: ${name} must be ${least} or more, not ${number}.`);
  return number + 0;
}

/** One whole number, or a list or an array of them. */
export function checkWholes(operation: string, name: string, given: unknown, least?: number): number[] {
  const isVector = given instanceof Value && given.shape.length === 1;
  const check = (item: unknown): number => checkWhole(operation, name, item, least);
  if (isVector) {
    return Array.from({ length: given.size }, (_, at) =>
      check(given.view({ shape: [], strides: [], offset: given.offset + at * given.strides[0] })),
    );
  }
  return Array.isArray(given) || ArrayBuffer.isView(given) ? Array.from(given as unknown[], check) : [check(given)];
}

export function checkChoice<Choice extends string>(
  operation: string,
  name: string,
  given: unknown,
  choices: readonly Choice[],
): Choice {
  if (given === undefined || choices.includes(given as Choice)) return (given as Choice) ?? choices[0];
  throw new TypeError(`${operation}: ${name} must be one of ${choices.map(show).join(", ")}, not ${show(given)}.`);
}

export function requireRank(operation: string, x: Value, least: number, most = Number.POSITIVE_INFINITY): Value {
  if (x.shape.length >= least && x.shape.length <= most) return x;
  const count = least === most ? least : most > 32 ? `${least} or more` : `${least} to ${most}`;
  const noun = most === 1 ? "dimension" : "dimensions";
  throw new ShapeError(`${operation}: it needs an array of ${count} ${noun}, not one of shape ${show(x.shape)}.`);
}
