import type * as Syntax from "acorn";
import type { Context } from "./context.ts";
import { Expressions } from "./expressions.ts";
import { Slot, slotWith } from "./slots.ts";
import { assignedIn, type FunctionNode, namesIn, ownNodes, usesOf } from "./source.ts";
import { declarer, Statements } from "./statements.ts";
import { fixed, Scope, UNDEFINED, type Value, type ValueOf } from "./values.ts";

const MAX_DEPTH = 32;

/** Translates a call of the function that the context was made for. Every call in it is inlined. */
export function translate(context: Context, args: Value[]): Value {
  const expressions: Expressions = new Expressions(context, (callee, values, node) =>
    inline(context, expressions, callee, values, node),
  );
  const { source } = context.frame;
  return inline(context, expressions, { kind: "function", source, node: source.node }, args, source.node);
}

function inline(
  context: Context,
  expressions: Expressions,
  callee: ValueOf<"function">,
  args: Value[],
  call: Syntax.Node,
): Value {
  const { frame } = context;
  if (frame.depth >= MAX_DEPTH)
    context.refuse(call, `Calls go past the limit of ${MAX_DEPTH} deep here. A device has no recursion: write a loop.`);
  const { node, source } = callee;
  context.frame = { source, path: context.keyOf(call), depth: frame.depth + 1 };
  if (node.async || node.generator) context.refuse(node, "An async function or a generator cannot run on a device.");

  const named = new Scope(callee.scope);
  if (node.id) named.bind(node.id.name, fixed(callee));
  const scope = new Scope(named);
  expressions.destructureList(node.params, args, scope, declarer(context, scope, node));
  const result =
    node.body.type === "BlockStatement"
      ? runBody(context, expressions, node, node.body, scope)
      : expressions.value(node.body, scope);
  context.frame = frame;
  return result;
}

function runBody(
  context: Context,
  expressions: Expressions,
  node: FunctionNode,
  body: Syntax.BlockStatement,
  scope: Scope,
): Value {
  const own = ownNodes(body);
  const { path } = context.frame;
  // A lone return at the end needs no variable, so it can give anything, even a function.
  const isStraight = own.every((each) => each.type !== "ReturnStatement" || each === body.body.at(-1));
  const slot = new Slot(context, context.keyOf(node, " result"), node);
  let straight = UNDEFINED;
  const statements = new Statements(context, expressions, hoistVariables(context, body, own, scope), (value) => {
    if (isStraight) straight = value;
    else slot.set(value, path);
  });
  const { goesOn } = statements.body(body.body, scope, node);
  if (isStraight) return straight;
  // Falling off the end gives undefined, which as a number is NaN.
  if (goesOn) slot.allowUndefined();
  return slot.get();
}

/** The part of a statement that runs first, and once. */
function leading(statement: Syntax.Statement): Syntax.Node | null | undefined {
  if (statement.type === "LabeledStatement") return leading(statement.body);
  return statement.type === "ForStatement" ? statement.init : statement;
}

/** Gives each `var` its place for the whole function, unless it is bound just once, and used only where a `const` could be. */
function hoistVariables(
  context: Context,
  body: Syntax.BlockStatement,
  own: readonly Syntax.AnyNode[],
  scope: Scope,
): Set<string> {
  const hoisted = new Set<string>();
  const seen = new Set<string>();
  const blockOf = new Map<Syntax.Node | null | undefined, Syntax.Node>();
  for (const block of [body, ...own]) {
    if (block.type === "ForStatement" && !blockOf.has(block.init)) blockOf.set(block.init, block);
    if (block.type === "BlockStatement") for (const statement of block.body) blockOf.set(leading(statement), block);
  }
  for (const declaration of own) {
    if (declaration.type !== "VariableDeclaration" || declaration.kind !== "var") continue;
    const block = blockOf.get(declaration) ?? declaration;
    for (const { id, init } of declaration.declarations) {
      for (const name of namesIn(id)) {
        const isConfined =
          block === body || usesOf(name, body).every(({ start, end }) => start >= id.start && end <= block.end);
        if (!init || !isConfined || seen.has(name) || scope.own(name) || assignedIn(body).has(name)) hoisted.add(name);
        seen.add(name);
      }
    }
  }
  for (const name of hoisted)
    scope.bind(name, slotWith(context, context.keyOf(body, ` var ${name}`), body, scope.own(name)?.get() ?? UNDEFINED));
  // Until its declaration, such a one still hides any outer variable of its name.
  for (const name of seen) if (!hoisted.has(name)) scope.bind(name, fixed(UNDEFINED));
  return hoisted;
}
