import type { Node } from "acorn";
import type { Cell } from "../ir/builder.ts";
import { isFloat } from "../ir/types.ts";
import type { Context } from "./context.ts";
import { computed, joinTypes, type NumberType, storageOf } from "./numbers.ts";
import { mark } from "./unassigned.ts";
import { type Aggregate, describe, isAggregate, type Place, recordOf, UNDEFINED, type Value } from "./values.ts";

type Contents =
  | { readonly kind: "number"; readonly type: NumberType }
  | { readonly kind: Aggregate["kind"]; readonly names: string[] };

/** A place on the device whose value may change: a cell for each number in it. Its type settles over all its writes. */
export class Slot implements Place {
  private readonly context: Context;
  private readonly key: string;
  private readonly node: Node;
  private readonly declared: Contents | undefined;
  private readonly cell: Cell | undefined;
  private readonly children = new Map<string, Slot>();

  constructor(context: Context, key: string, node: Node) {
    const { builder, facts } = context;
    context.budget.spend(node, 1);
    this.context = context;
    this.key = key;
    this.node = node;
    this.declared = facts.get<Contents>(key);
    if (this.declared?.kind === "number") {
      const storage = storageOf(this.declared.type);
      this.cell = builder.variable(builder.constant(storage, isFloat(storage) ? Number.NaN : 0));
    } else {
      for (const name of this.declared?.names ?? []) this.child(name);
    }
  }

  get(): Value {
    const { unassigned, facts, numbers } = this.context;
    const lacksValue = unassigned === "unreachable" ? undefined : unassigned.get(this);
    if (lacksValue === "surely") return UNDEFINED;
    if (lacksValue) this.allowUndefined();
    const contents = facts.get<Contents>(this.key);
    if (!contents) return lacksValue ? numbers.missing : UNDEFINED;
    if (contents.kind !== "number") {
      this.context.budget.spend(this.node, contents.names.length);
      return { ...recordOf(contents.names.map((name) => [name, this.child(name).get()])), kind: contents.kind };
    }
    // If the type has just changed, this round's code will be thrown away.
    const term = contents === this.declared ? this.cell?.get() : undefined;
    return computed(term ?? this.context.builder.constant(storageOf(contents.type), 0), contents.type);
  }

  /** `ownedUnder` is the path of a call that has ended: what it made can have no other name. */
  set(value: Value, ownedUnder?: string): void {
    const { context, key, node } = this;
    const known = context.facts.get<Contents>(key);
    context.unassigned = mark(context.unassigned, this, true);
    if (value.kind === "undefined" && !known) return;
    if (value.kind === "undefined" && known?.kind === "number") value = context.numbers.missing;
    if (known && known.kind !== value.kind)
      context.refuse(node, `This is ${describe(known)} on one path, and ${describe(value)} on another.`);

    if (value.kind === "number") {
      const type = joinTypes(known?.kind === "number" ? known.type : value.type, value.type);
      context.facts.learn(key, { kind: "number", type });
      if (this.declared?.kind === "number") this.cell?.set(context.numbers.as(storageOf(this.declared.type), value));
      return;
    }
    if (!isAggregate(value)) {
      throw context.refuse(
        node,
        `Which ${value.kind} this is must be known while compiling. Keep it in a const, and branch around its uses.`,
      );
    }
    if (value.isMutable && !(ownedUnder !== undefined && value.site?.startsWith(`${ownedUnder}/`))) {
      context.refuse(
        node,
        "A record that is changed in place cannot also be reassigned or chosen between. Make new records instead.",
      );
    }
    const names = [...value.fields.keys()];
    if (known && known.kind !== "number" && known.names.toSorted().join() !== names.toSorted().join()) {
      context.refuse(
        node,
        `This has the fields ${known.names.join(", ")} on one path, and ${names.join(", ")} on another.`,
      );
    }
    if (!known) context.facts.learn(key, { kind: value.kind, names });
    context.budget.enter(node);
    for (const [name, place] of value.fields) this.child(name).set(place.get(), ownedUnder);
    context.budget.leave(value);
  }

  /** Widens a number's type to hold NaN, which is what it has until it is written. */
  allowUndefined(): void {
    const { context, key } = this;
    const known = context.facts.get<Contents>(key);
    if (known?.kind === "number")
      context.facts.learn(key, { kind: "number", type: joinTypes(known.type, context.numbers.missing.type) });
    else if (known) context.refuse(this.node, `This gives ${describe(known)} on one path, and nothing on another.`);
  }

  private child(name: string): Slot {
    if (!this.children.has(name))
      this.children.set(name, new Slot(this.context, `${this.key}.${JSON.stringify(name)}`, this.node));
    return this.children.get(name) as Slot;
  }
}

/** A variable with a first value. If that is undefined, it affects the type only where it may be read. */
export function slotWith(context: Context, key: string, node: Node, value: Value): Slot {
  const slot = new Slot(context, key, node);
  if (value.kind === "undefined") context.unassigned = mark(context.unassigned, slot, false);
  else slot.set(value);
  return slot;
}
