import type { Node } from "acorn";
import type { Term } from "../ir/builder.ts";
import type { Memory } from "../ir/nodes.ts";
import type { NumberType, Numeric } from "./numbers.ts";
import type { FunctionNode, FunctionSource } from "./source.ts";

/** Something that can be read, and perhaps written: a variable, a field or an element. */
export interface Place {
  get(): Value;
  set?(value: Value): void;
}

/** A record or a tuple. Its shape is fixed, so it exists only while compiling. */
export interface Aggregate {
  readonly kind: "record" | "tuple";
  readonly fields: ReadonlyMap<string, Place>;
  /** The key of the literal that made it. Only such a one can be changed. */
  readonly site?: string;
  readonly isMutable?: boolean;
}

/** Elements in memory: an array that a kernel was given, a group's shared one, or a local one. */
export interface ArrayValue {
  readonly kind: "array";
  readonly memory: Memory;
  readonly element: NumberType;
  readonly shape: readonly Numeric[];
  readonly length: Numeric;
  /** From coordinates, or from one row-major position, all of type `index`. */
  offsetOf(indices: Term[]): Term;
  /** Told of each use, and of each value that is stored. */
  onRead?(): void;
  onWrite?(value: Numeric): void;
}

export class Scope {
  private readonly places = new Map<string, Place>();
  private readonly parent: Scope | undefined;

  constructor(parent?: Scope) {
    this.parent = parent;
  }

  bind(name: string, place: Place): void {
    this.places.set(name, place);
  }

  own(name: string): Place | undefined {
    return this.places.get(name);
  }

  find(name: string): Place | undefined {
    return this.places.get(name) ?? this.parent?.find(name);
  }
}

/** What an expression stands for. Only numbers and elements exist on the device; calls are inlined. */
export type Value =
  | Numeric
  | Aggregate
  | ArrayValue
  | { readonly kind: "function"; readonly source: FunctionSource; readonly node: FunctionNode; readonly scope?: Scope }
  | { readonly kind: "builtin"; call(args: Value[], node: Node): Value; member?(name: string): Value | undefined }
  /** Text, with numbers in it if it came from a template. */
  | { readonly kind: "text"; readonly parts: readonly (string | Numeric)[] }
  | { readonly kind: "undefined" };

export type ValueOf<Kind extends Value["kind"]> = Value & { readonly kind: Kind };

export const UNDEFINED: Value = { kind: "undefined" };

export const fixed = (value: Value): Place => ({ get: () => value });

export function recordOf(entries: Iterable<readonly [string, Value]>): Aggregate {
  return { kind: "record", fields: new Map([...entries].map(([name, value]) => [name, fixed(value)])) };
}

export function tupleOf(items: readonly Value[]): Aggregate {
  return { ...recordOf(items.map((item, at) => [String(at), item])), kind: "tuple" };
}

export const itemsOf = ({ fields }: Aggregate): Value[] => [...fields.values()].map((place) => place.get());

export const isAggregate = (value: Value): value is Aggregate => value.kind === "record" || value.kind === "tuple";

export const functionOf = (source: FunctionSource): Value => ({ kind: "function", source, node: source.node });

export const builtin = (call: ValueOf<"builtin">["call"]): ValueOf<"builtin"> => ({ kind: "builtin", call });

const NOUNS: Record<Value["kind"], string> = {
  number: "a number",
  record: "a record",
  tuple: "a tuple",
  array: "an array",
  function: "a function",
  builtin: "a function",
  text: "a string",
  undefined: "undefined",
};

export const describe = (value: Pick<Value, "kind">): string => NOUNS[value.kind];
