import { complexOf, frontend, type Literal } from "@lanewise/compiler";
import type { Device } from "../device/device.ts";
import type { DType } from "../dtypes.ts";
import { CompileError, show } from "../errors.ts";
import { Value } from "../graph/value.ts";
import { HostList, isTypedArray } from "../io/from-host.ts";
import { Trie } from "../kernels/trie.ts";
import { deviceOf, isLiteral, operandOf } from "../ops/operand.ts";
import { isPlainObject } from "../ops/options.ts";

const MAX_LEAVES = 64;
const MAX_ARRAYS = 24;
const MAX_DEPTH = 8;
/** Of all tuples and records together, which may share their parts, and need have no leaves. */
const MAX_ENTRIES = 1024;

export type Unwrap = (given: unknown) => unknown;

/** Turns a fault in a user's function into the error that users see. */
export function compiling<Result>(operation: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    // The limits fit an empty stack, but the caller may have used most of it.
    const fault = error instanceof RangeError && error.message.includes("call stack") ? frontend.tooDeep() : error;
    throw fault instanceof frontend.SourceError ? new CompileError(`${operation}: ${fault.message}`) : error;
  }
}

export function sourceOf(operation: string, code: unknown): frontend.FunctionSource {
  if (code instanceof frontend.FunctionSource) return code;
  if (typeof code !== "function") throw new TypeError(`${operation}: a function is needed, not ${show(code)}.`);
  return compiling(operation, () => frontend.sourceOf(code as () => unknown));
}

/** A number or an array among the arguments. */
export interface Leaf {
  readonly value: Value | Literal;
  readonly dtype: DType;
  readonly type: frontend.NumberType;
  /** Whether it was uploaded for this call, so that a write to it would be lost. */
  readonly isCopy: boolean;
}

/** Makes the front end's values for a function's arguments, given a way to make each leaf's. It holds no data. */
export type Signature = (leaf: (index: number) => frontend.Value) => frontend.Value[];

function literalLeaf(operation: string, device: Device, given: Literal): Leaf {
  const leaf = (value: Literal, type: frontend.NumberType): Leaf => ({ value, dtype: type.dtype, type, isCopy: false });
  if (typeof given === "boolean") return leaf(given, frontend.BOOL);
  if (typeof given === "number")
    return frontend.isWhole(given) ? leaf(BigInt(given), frontend.INTEGER) : leaf(given, plainFloat(device));
  if (given < -(2n ** 63n) || given >= 2n ** 64n) throw new RangeError(`${operation}: ${given} does not fit 64 bits.`);
  return leaf(given, { dtype: given >= 2n ** 63n ? "uint64" : "int64", wide: "bigint" });
}

const plainFloat = (device: Device): frontend.NumberType => ({ dtype: device.narrow("float64"), isPlain: true });

function arrayLeaf(operation: string, device: Device, given: unknown): Leaf {
  const operand = operandOf(operation, device, given);
  const isCopy = operand !== given;
  if (operand instanceof HostList) {
    const types = {
      boolean: frontend.BOOL,
      whole: frontend.INTEGER,
      bigint: frontend.elementType("int64"),
      fraction: plainFloat(device),
      complex: plainFloat(device),
    };
    const type = types[operand.kind];
    const dtype = operand.kind === "complex" ? complexOf(type.dtype) : type.dtype;
    return { value: operand.upload(device, dtype), dtype, type, isCopy };
  }
  const { dtype } = operand as Value;
  return { value: operand as Value, dtype, type: frontend.elementType(dtype), isCopy };
}

/** Whether it is a list that stands for an array, as opposed to a tuple of other arguments. */
function isPlainList(given: unknown): boolean {
  let first = given;
  for (let depth = 0; Array.isArray(first) && depth < 32; depth++) [first] = first;
  return Array.isArray(given) && (given.length === 0 || isLiteral(first));
}

const specialisations = new WeakMap<frontend.FunctionSource, Trie<unknown>>();

/** A call's arguments, taken apart into the types that its code depends on and the values that it does not. */
export class Arguments {
  readonly device: Device;
  readonly leaves: Leaf[];
  /** The arguments' structure, in prefix order. A leaf is its number. */
  private readonly tokens: (string | number | frontend.FunctionSource)[] = [];
  private readonly found: unknown[] = [];
  private entries = 0;
  private readonly operation: string;
  private readonly unwrap: Unwrap;

  constructor(operation: string, args: readonly unknown[], unwrap: Unwrap) {
    this.operation = operation;
    this.unwrap = unwrap;
    this.addGroup("tuple", args.entries(), 0);
    const device = deviceOf(operation, this.found);
    this.device = device;
    this.leaves = this.found.map((given) =>
      (isLiteral(given) ? literalLeaf : arrayLeaf)(operation, device, given as Literal),
    );
    if (this.leaves.filter(({ value }) => value instanceof Value).length > MAX_ARRAYS) {
      throw new RangeError(`${operation}: a function can take at most ${MAX_ARRAYS} arrays.`);
    }
  }

  /** What was made for this function, these types and these further keys, which is made now if it is the first time. */
  specialise<Made>(
    source: frontend.FunctionSource,
    keys: readonly unknown[],
    make: (signature: Signature) => Made,
  ): Made {
    if (!specialisations.has(source)) specialisations.set(source, new Trie());
    let entry = (specialisations.get(source) as Trie<unknown>).at(this.device.narrow("float64"));
    for (const key of this.tokens) entry = entry.at(key);
    for (const { dtype, type } of this.leaves) entry = entry.at(dtype).at(type.isPlain ?? type.wide);
    for (const key of keys) entry = entry.at(key);
    entry.value ??= compiling(this.operation, () => make(signatureOf(this.tokens)));
    return entry.value as Made;
  }

  private add(argument: unknown, depth: number): void {
    const { operation, tokens } = this;
    const given = this.unwrap(argument);
    if (given instanceof Value || isLiteral(given) || isTypedArray(given) || isPlainList(given)) {
      if (this.found.length === MAX_LEAVES)
        throw new RangeError(`${operation}: a function can take at most ${MAX_LEAVES} numbers and arrays.`);
      tokens.push(this.found.push(given) - 1);
    } else if (typeof given === "function" || given instanceof frontend.FunctionSource)
      tokens.push(sourceOf(operation, given));
    else if (given === undefined) tokens.push("undefined");
    else if (Array.isArray(given)) this.addGroup("tuple", given.entries(), depth + 1);
    else if (isPlainObject(given)) this.addGroup("record", Object.entries(given), depth + 1);
    else
      throw new TypeError(
        `${operation}: ${show(given)} cannot go to a device. Pass numbers, arrays, functions, and plain records of them.`,
      );
  }

  private addGroup(kind: "tuple" | "record", entries: Iterable<[string | number, unknown]>, depth: number): void {
    if (depth > MAX_DEPTH)
      throw new RangeError(`${this.operation}: the arguments are nested more than ${MAX_DEPTH} deep.`);
    this.tokens.push(kind);
    for (const [name, item] of entries) {
      if (++this.entries > MAX_ENTRIES)
        throw new RangeError(
          `${this.operation}: the arguments' tuples and records can have at most ${MAX_ENTRIES} entries in all.`,
        );
      this.tokens.push(`.${name}`);
      this.add(item, depth);
    }
    this.tokens.push("end");
  }
}

function signatureOf(tokens: readonly (string | number | frontend.FunctionSource)[]): Signature {
  return (leaf) => {
    let next = 1;
    const entries = (): [string, frontend.Value][] => {
      const found: [string, frontend.Value][] = [];
      for (let name = tokens[next++]; name !== "end"; name = tokens[next++])
        found.push([String(name).slice(1), value()]);
      return found;
    };
    const items = (): frontend.Value[] => entries().map(([, item]) => item);
    const value = (): frontend.Value => {
      const token = tokens[next++];
      if (typeof token !== "string") return typeof token === "number" ? leaf(token) : frontend.functionOf(token);
      return token === "tuple"
        ? frontend.tupleOf(items())
        : token === "record"
          ? frontend.recordOf(entries())
          : frontend.UNDEFINED;
    };
    return items();
  };
}
