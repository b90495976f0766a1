import type { Node } from "acorn";
import { elementOf, localArrayOf, memberOfArray } from "./arrays.ts";
import type { Context } from "./context.ts";
import type { Numeric } from "./numbers.ts";
import { Slot, slotWith } from "./slots.ts";
import { type Aggregate, describe, fixed, itemsOf, type Place, recordOf, type Value } from "./values.ts";

/** The value of a record or tuple literal. It is free unless the function changes it, or indexes it with a variable. */
export function aggregateAt(context: Context, node: Node, kind: Aggregate["kind"], entries: [string, Value][]): Value {
  const site = context.keyOf(node, " literal");
  const need = context.facts.get<"slots" | "memory">(site);
  if (!need) return { ...recordOf(entries), kind, site };
  if (need === "memory")
    return localArrayOf(
      context,
      node,
      entries.map(([, item]) => item),
    );
  const placeFor = (name: string, value: Value): Place =>
    value.kind === "number" ? slotWith(context, `${site}.${JSON.stringify(name)}`, node, value) : fixed(value);
  return {
    kind,
    site,
    isMutable: true,
    fields: new Map(entries.map(([name, value]) => [name, placeFor(name, value)])),
  };
}

/** Has the literal made differently in the next round. */
function need({ facts }: Context, { site }: Aggregate, what: "slots" | "memory"): void {
  if (site && facts.get(site) !== "memory") facts.learn(site, what);
}

const UNCHANGEABLE =
  "Only a number in a record or tuple that this function made, and keeps in a const, can be changed. Make a new record instead.";

function fieldOf(context: Context, object: Aggregate, name: string, node: Node): Place | undefined {
  const field = object.fields.get(name);
  if (!field)
    return object.kind === "tuple" && name === "length"
      ? fixed(context.numbers.literal(object.fields.size))
      : undefined;
  if (field.set) return field;
  const set = (): void =>
    object.site && !object.isMutable ? need(context, object, "slots") : context.refuse(node, UNCHANGEABLE);
  return { get: () => field.get(), set };
}

/** A copy of one of several records or rows, such as those of a small table. */
function chooseAmong(context: Context, items: readonly Value[], index: Numeric, node: Node): Value {
  const { builder, numbers } = context;
  const positions = localArrayOf(
    context,
    node,
    items.map((_, at) => numbers.literal(at)),
    "int32",
  );
  const position = numbers.as("int32", context.number(elementOf(context, positions, [index], node).get(), node));
  const chosen = new Slot(context, context.keyOf(node, " item"), node);
  for (const [at, item] of items.entries()) builder.if(position.eq(at), () => chosen.set(item));
  return chosen.get();
}

function itemAt(context: Context, tuple: Aggregate, index: Numeric, node: Node): Place {
  const items = itemsOf(tuple);
  if (items.some((item) => item.kind !== "number")) return fixed(chooseAmong(context, items, index, node));
  need(context, tuple, "memory");
  const element = elementOf(context, localArrayOf(context, node, items), [index], node);
  return tuple.site ? element : { get: element.get, set: () => context.refuse(node, UNCHANGEABLE) };
}

/** A property or an element, or nothing if there is none of that name. */
export function findMember(context: Context, object: Value, key: Value, node: Node): Place | undefined {
  if (key.kind === "number" && object.kind === "array") return elementOf(context, object, [key], node);
  if (object.kind === "array" && key.kind !== "text") context.number(key, node);
  if (key.kind === "number" && key.term && object.kind === "tuple") return itemAt(context, object, key, node);
  const name = nameOf(context, key, node);
  if (object.kind === "record" || object.kind === "tuple") return fieldOf(context, object, name, node);
  const member =
    object.kind === "array"
      ? memberOfArray(context, object, name)
      : object.kind === "builtin"
        ? object.member?.(name)
        : undefined;
  return member && fixed(member);
}

export function memberOf(context: Context, object: Value, key: Value, node: Node): Place {
  const member = findMember(context, object, key, node);
  if (member) return member;
  const name = nameOf(context, key, node);
  const advice: Partial<Record<Value["kind"], string>> = {
    record: `It has ${"fields" in object ? [...object.fields.keys()].join(", ") : ""}.`,
    tuple: "Lists have a fixed length and no methods here: write a loop.",
    array: "Arrays have length, shape, get(), set() and fill(): write a loop for the rest.",
    number: "In map and broadcast, an array argument arrives one element at a time. Use kernel() to index it.",
    undefined: "Was an argument left out?",
    builtin: name === "random" ? "Pass random numbers in as an array." : "",
  };
  return context.refuse(
    node,
    `There is no "${name}" on ${object.kind === "builtin" ? "the device" : describe(object)}. ${advice[object.kind] ?? ""}`,
  );
}

export function nameOf(context: Context, key: Value, node: Node): string {
  if (key.kind === "number" && !key.term) return String(key.literal);
  if (key.kind === "text" && key.parts.every((part) => typeof part === "string")) return key.parts.join("");
  return context.refuse(node, "A field's name must be known while compiling.");
}

/** The items of a list whose length is known. */
export function listed(context: Context, list: Value, node: Node): Value[] {
  if (list.kind === "tuple") {
    context.budget.spend(node, list.fields.size);
    return itemsOf(list);
  }
  if (list.kind !== "array" || list.length.term)
    return context.refuse(node, `A list of fixed length is needed here, but this is ${describe(list)}.`);
  context.budget.spend(node, Number(list.length.literal));
  return Array.from({ length: Number(list.length.literal) }, (_, at) =>
    elementOf(context, list, [context.numbers.literal(at)], node).get(),
  );
}
