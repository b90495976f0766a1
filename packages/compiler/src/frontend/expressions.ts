import type * as Syntax from "acorn";
import type { Term } from "../ir/builder.ts";
import type { Context } from "./context.ts";
import { globalNamed } from "./globals.ts";
import { aggregateAt, findMember, listed, memberOf, nameOf } from "./members.ts";
import { booleansOf, type Numeric, truth, withBooleans } from "./numbers.ts";
import { binary, OPERATORS, unary } from "./operators.ts";
import { Slot } from "./slots.ts";
import { captured, isCoverageCounter, isHarmless, unsupported } from "./syntax.ts";
import { merge } from "./unassigned.ts";
import {
  builtin,
  describe,
  fixed,
  isAggregate,
  type Place,
  recordOf,
  type Scope,
  tupleOf,
  UNDEFINED,
  type Value,
  type ValueOf,
} from "./values.ts";

type Expression = Syntax.Expression;
type Inline = (callee: ValueOf<"function">, args: Value[], node: Syntax.Node) => Value;
export type Bind = (target: Syntax.Identifier | Syntax.MemberExpression, value: Value) => void;

const text = (content: string): Value => ({ kind: "text", parts: [content] });

const isEquality = (operator: string): boolean => /^[=!]=/.test(operator);
const isNull = (node: Syntax.AnyNode): boolean => node.type === "Literal" && node.raw === "null";

/** Translates expressions. */
export class Expressions {
  private readonly context: Context;
  private readonly inline: Inline;

  constructor(context: Context, inline: Inline) {
    this.context = context;
    this.inline = inline;
  }

  value(node: Expression, scope: Scope): Value {
    this.context.budget.enter(node);
    return this.context.budget.leave(this.valueByType(node, scope));
  }

  private valueByType(node: Expression, scope: Scope): Value {
    const { context } = this;
    switch (node.type) {
      case "Literal":
        if (typeof node.value === "string") return text(node.value);
        return typeof node.value === "object"
          ? context.refuse(node, unsupported(node))
          : context.numbers.literal(node.value as number);
      case "TemplateLiteral": {
        const parts = node.quasis.flatMap(({ value }, at) => [
          value.cooked ?? "",
          ...(at > node.expressions.length - 1 ? [] : this.textParts(this.value(node.expressions[at], scope), node)),
        ]);
        return { kind: "text", parts };
      }
      case "Identifier":
      case "MemberExpression":
        return this.place(node, scope).get();
      case "ArrayExpression":
        return aggregateAt(
          context,
          node,
          "tuple",
          this.list(node.elements, scope).map((item, at) => [String(at), item]),
        );
      case "ObjectExpression":
        return aggregateAt(context, node, "record", [
          ...new Map(node.properties.flatMap((property) => this.entries(property, scope))),
        ]);
      case "ArrowFunctionExpression":
      case "FunctionExpression":
        return { kind: "function", source: context.frame.source, node, scope };
      case "SequenceExpression":
        for (const part of node.expressions.slice(0, -1)) this.effect(part, scope);
        return this.value(node.expressions[node.expressions.length - 1], scope);
      case "UnaryExpression":
        return this.unary(node, scope);
      case "BinaryExpression":
        if (isEquality(node.operator) && [node.left, node.right].some(isNull))
          return this.comparedWithNull(node, scope);
        return this.binary(
          node.operator,
          this.value(node.left as Expression, scope),
          this.value(node.right, scope),
          node,
        );
      case "LogicalExpression":
        return this.logical(
          node.operator,
          this.value(node.left, scope),
          node,
          () => this.value(node.right, scope),
          isHarmless(node.right),
        );
      case "ConditionalExpression": {
        const sides = [node.consequent, node.alternate];
        return this.choose(
          this.condition(node.test, scope),
          node,
          sides.map((side) => () => this.value(side, scope)),
          sides.every(isHarmless),
        );
      }
      case "UpdateExpression": {
        const place = this.place(node.argument, scope);
        const old = place.get();
        const next = this.write(place, this.binary(node.operator[0], old, context.numbers.literal(1), node), node);
        return node.prefix ? next : old;
      }
      case "AssignmentExpression":
        return this.assignment(node, scope);
      case "CallExpression":
      case "NewExpression":
        return this.call(node, scope);
      default:
        return context.refuse(node, unsupported(node));
    }
  }

  /** An expression whose value is not needed. Minifiers write `if` statements so. */
  effect(node: Expression, scope: Scope): void {
    if (isCoverageCounter(node)) return;
    const run = (part: Expression) => () => this.effect(part, scope);
    if (node.type === "SequenceExpression") for (const part of node.expressions) this.effect(part, scope);
    else if (node.type === "ConditionalExpression")
      this.branch(this.condition(node.test, scope), run(node.consequent), run(node.alternate));
    else if (node.type === "LogicalExpression" && node.operator === "&&")
      this.branch(this.condition(node.left, scope), run(node.right));
    else if (node.type === "LogicalExpression" && node.operator === "||")
      this.branch(this.condition(node.left, scope), () => {}, run(node.right));
    else if (node.type === "UnaryExpression" && node.operator === "!") this.effect(node.argument, scope);
    else this.value(node, scope);
  }

  /** Whether an expression is truthy, as a boolean. */
  condition(node: Expression, scope: Scope): Numeric {
    if (node.type !== "LogicalExpression" || node.operator === "??") return this.truthOf(this.value(node, scope));
    const right = (): Value => this.condition(node.right, scope);
    return this.logical(
      node.operator,
      this.condition(node.left, scope),
      node,
      right,
      isHarmless(node.right),
    ) as Numeric;
  }

  branch(condition: Numeric, whenTrue: () => void, whenFalse: () => void = () => {}): void {
    const { context } = this;
    if (!condition.term) {
      (condition.literal ? whenTrue : whenFalse)();
      return;
    }
    const before = context.unassigned;
    context.builder.if(condition.term, whenTrue, () => {
      const afterFirst = context.unassigned;
      context.unassigned = before;
      whenFalse();
      context.unassigned = merge(afterFirst, context.unassigned);
    });
  }

  /** Takes a value apart by a pattern, and hands each part to `bind`. */
  destructure(pattern: Syntax.Pattern, value: Value, scope: Scope, bind: Bind): void {
    const { context } = this;
    if (pattern.type === "Identifier" || pattern.type === "MemberExpression") {
      bind(pattern, value);
    } else if (pattern.type === "AssignmentPattern") {
      this.destructure(
        pattern.left,
        this.isUndefined(value, pattern) ? this.value(pattern.right, scope) : value,
        scope,
        bind,
      );
    } else if (pattern.type === "ArrayPattern") {
      this.destructureList(pattern.elements, listed(context, value, pattern), scope, bind);
    } else if (pattern.type === "ObjectPattern") {
      const rest = new Map(isAggregate(value) ? value.fields : []);
      for (const property of pattern.properties) {
        if (property.type === "RestElement") {
          this.destructure(
            property.argument,
            recordOf([...rest].map(([name, place]) => [name, place.get()])),
            scope,
            bind,
          );
          continue;
        }
        const key = this.key(property.key, property.computed, scope);
        const find = property.value.type === "AssignmentPattern" ? findMember : memberOf;
        rest.delete(nameOf(context, key, property));
        this.destructure(property.value, find(context, value, key, property)?.get() ?? UNDEFINED, scope, bind);
      }
    }
  }

  destructureList(patterns: readonly (Syntax.Pattern | null)[], items: Value[], scope: Scope, bind: Bind): void {
    for (const [at, pattern] of patterns.entries()) {
      if (pattern?.type === "RestElement") this.destructure(pattern.argument, tupleOf(items.slice(at)), scope, bind);
      else if (pattern) this.destructure(pattern, items[at] ?? UNDEFINED, scope, bind);
    }
  }

  /** Binds by writing to what exists already. */
  assigner(scope: Scope): Bind {
    return (target, value) => void this.write(this.place(target, scope), value, target);
  }

  textParts(value: Value, node: Syntax.Node): ValueOf<"text">["parts"] {
    if (value.kind !== "text") return [this.context.number(value, node)];
    for (const part of value.parts)
      this.context.budget.spend(node, 1 + (typeof part === "string" ? part.length >> 6 : 0));
    return value.parts;
  }

  private place(node: Expression, scope: Scope): Place {
    const { context } = this;
    if (node.type === "MemberExpression") {
      const object = this.value(node.object as Expression, scope);
      const key = this.key(node.property as Expression, node.computed, scope);
      // Compilers write a template so for ES5.
      if (object.kind === "text" && nameOf(context, key, node) === "concat")
        return fixed(
          builtin((args) => ({ kind: "text", parts: [object, ...args].flatMap((part) => this.textParts(part, node)) })),
        );
      return memberOf(context, object, key, node);
    }
    if (node.type !== "Identifier") return context.refuse(node, unsupported(node));
    const { name } = node;
    const global = scope.find(name) ? undefined : globalNamed(context, name);
    const place = global ? fixed(global) : scope.find(name);
    return place ?? context.refuse(node, captured(name));
  }

  private key(node: Expression, isComputed: boolean, scope: Scope): Value {
    return !isComputed && node.type === "Identifier" ? text(node.name) : this.value(node, scope);
  }

  private write(place: Place, value: Value, node: Syntax.Node): Value {
    if (!place.set) this.context.refuse(node, "This cannot be assigned to.");
    place.set(value);
    return value;
  }

  private list(nodes: readonly (Expression | Syntax.SpreadElement | null)[], scope: Scope): Value[] {
    return nodes.flatMap((node) => {
      if (node?.type === "SpreadElement") return listed(this.context, this.value(node.argument, scope), node);
      return [node ? this.value(node, scope) : UNDEFINED];
    });
  }

  private entries(property: Syntax.Property | Syntax.SpreadElement, scope: Scope): [string, Value][] {
    const { context } = this;
    if (property.type === "Property") {
      if (property.kind !== "init")
        context.refuse(property, "Getters and setters cannot run on a device. Use a function.");
      return [
        [
          nameOf(context, this.key(property.key, property.computed, scope), property),
          this.value(property.value, scope),
        ],
      ];
    }
    const spread = this.value(property.argument, scope);
    if (!isAggregate(spread))
      return context.refuse(property, `Only a record can be spread here, and this is ${describe(spread)}.`);
    context.budget.spend(property, spread.fields.size);
    return [...spread.fields].map(([name, place]) => [name, place.get()]);
  }

  private truthOf(value: Value): Numeric {
    const { numbers } = this.context;
    if (value.kind === "number")
      return value.term ? truth(numbers.truthOf(value)) : numbers.literal(Boolean(value.literal));
    return numbers.literal(value.kind !== "undefined" && !(value.kind === "text" && value.parts.join("") === ""));
  }

  private unary(node: Syntax.UnaryExpression, scope: Scope): Value {
    const { context } = this;
    const { operator, argument } = node;
    if (operator === "typeof" || operator === "delete")
      return context.refuse(node, `"${operator}" cannot run on a device, where types and fields are fixed.`);
    if (operator === "void") {
      this.effect(argument, scope);
      return UNDEFINED;
    }
    return unary(
      context.numbers,
      operator,
      operator === "!" ? this.condition(argument, scope) : context.number(this.value(argument, scope), argument),
    );
  }

  private isUndefined(value: Value, node: Syntax.Node): boolean {
    if (value.kind === "number" && value.type.mayBeUndefined)
      this.context.refuse(
        node,
        "This is undefined on some paths only, where a device has NaN. Start it at a number, or keep a flag.",
      );
    return value.kind === "undefined";
  }

  /** Nothing is null here, but compilers write `??` so. */
  private comparedWithNull(node: Syntax.BinaryExpression, scope: Scope): Value {
    const other = this.value((isNull(node.left) ? node.right : node.left) as Expression, scope);
    const isEqual = node.operator.length === 2 && this.isUndefined(other, node);
    return this.context.numbers.literal(isEqual === (node.operator[0] === "="));
  }

  binary(operator: string, a: Value, b: Value, node: Syntax.Node): Value {
    const { context } = this;
    if (!Object.hasOwn(OPERATORS, operator))
      context.refuse(node, `"${operator}" cannot run on a device, where types and fields are fixed.`);
    const kinds = [a.kind, b.kind];
    if (operator === "+" && kinds.includes("text"))
      return { kind: "text", parts: [a, b].flatMap((side) => this.textParts(side, node)) };
    if (isEquality(operator) && kinds.includes("undefined"))
      return context.numbers.literal(
        (this.isUndefined(a, node) === this.isUndefined(b, node)) === (operator[0] === "="),
      );
    const [left, right] = [context.number(a, node), context.number(b, node)];
    if (isEquality(operator) && right.type.mayBeUndefined) this.isUndefined(left, node);
    if ((operator === "===" || operator === "!==") && (left.type.mayBeBoolean || right.type.mayBeBoolean))
      context.refuse(
        node,
        "This compares what is a boolean on some paths only. Convert it first, with Number(…) or !!.",
      );
    return binary(context.numbers, operator, left, right);
  }

  private logical(operator: string, left: Value, node: Syntax.Node, right: () => Value, isEager: boolean): Value {
    if (operator === "??") return this.isUndefined(left, node) ? right() : left;
    let other = UNDEFINED;
    const sides = [() => (other = right()), () => left];
    const result = this.choose(this.truthOf(left), node, operator === "&&" ? sides : sides.reverse(), isEager);
    if (result.kind !== "number" || left.kind !== "number" || other.kind !== "number") return result;
    // Minifiers write `p ? x : q && x` as `(p || q) && x`, which is never a boolean.
    const kept = booleansOf(left.type).filter((each) => each === (operator === "||"));
    return { ...result, type: withBooleans(result.type, [...kept, ...booleansOf(other.type)]) };
  }

  /** `condition ? first() : second()`. Harmless sides are both computed, which needs no branch. */
  private choose(condition: Numeric, node: Syntax.Node, sides: (() => Value)[], isEager: boolean): Value {
    const { context } = this;
    if (!condition.term) return sides[condition.literal ? 0 : 1]();
    const eager = isEager ? sides.map((side) => side()) : undefined;
    if (eager?.every((side) => side.kind === "number"))
      return context.numbers.select(condition.term as Term, eager[0], eager[1]);
    const result = new Slot(context, context.keyOf(node, " choice"), node);
    const take = (side: number) => () => result.set(eager?.[side] ?? sides[side]());
    this.branch(condition, take(0), take(1));
    return result.get();
  }

  private assignment(node: Syntax.AssignmentExpression, scope: Scope): Value {
    const { left, operator } = node;
    const right = (): Value => this.value(node.right, scope);
    if (left.type !== "Identifier" && left.type !== "MemberExpression") {
      const value = right();
      this.destructure(left, value, scope, this.assigner(scope));
      return value;
    }
    const place = this.place(left, scope);
    const combiner = operator.slice(0, -1);
    if (["&&", "||", "??"].includes(combiner))
      return this.logical(combiner, place.get(), node, () => this.write(place, right(), node), false);
    return this.write(place, combiner ? this.binary(combiner, place.get(), right(), node) : right(), node);
  }

  private call(node: Syntax.CallExpression | Syntax.NewExpression, scope: Scope): Value {
    const { context } = this;
    const target = node.callee as Expression;
    const [subject, label] = node.arguments;
    // Bundlers keep a function's name by wrapping it: __name(function, "name").
    const isOutside = target.type === "Identifier" && !scope.find(target.name) && !globalNamed(context, target.name);
    if (isOutside && node.arguments.length === 2 && label.type === "Literal" && typeof label.value === "string") {
      const [named] = this.list([subject], scope);
      if (named.kind === "function") return named;
    }
    const callee = this.value(target, scope);
    const args = this.list(node.arguments, scope);
    if (callee.kind === "builtin") return callee.call(args, node);
    if (callee.kind === "function" && node.type === "CallExpression") return this.inline(callee, args, node);
    return context.refuse(
      node,
      callee.kind === "function" ? unsupported(node) : `This is ${describe(callee)}, so it cannot be called.`,
    );
  }
}
