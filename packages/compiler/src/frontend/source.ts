import { installed } from "@lanewise/native";
import type * as Acorn from "acorn";

export type FunctionNode = Acorn.FunctionExpression | Acorn.ArrowFunctionExpression | Acorn.FunctionDeclaration;

/** A user's function cannot be compiled. The message has a code frame, and the way out. */
export class SourceError extends Error {}

const MAX_LENGTH = 200_000;
/** Every walk over the syntax recurses. A sum of so many terms is as deep. */
export const MAX_NESTING = 1000;
const FRAME_WIDTH = 100;

/** The children of a syntax node. */
function childrenOf(node: Acorn.Node): Acorn.AnyNode[] {
  return Object.values(node)
    .flat()
    .filter((child) => typeof child?.type === "string");
}

export function nodesIn(root: Acorn.Node, found: Acorn.AnyNode[] = []): Acorn.AnyNode[] {
  found.push(root as Acorn.AnyNode);
  for (const child of childrenOf(root)) nodesIn(child, found);
  return found;
}

/** The names that a pattern binds, or that an assignment changes. */
export function namesIn(pattern: Acorn.AnyNode): string[] {
  if (pattern.type === "Identifier") return [pattern.name];
  if (pattern.type === "MemberExpression") return [];
  if (pattern.type === "Property") return namesIn(pattern.value);
  return pattern.type === "AssignmentPattern" ? namesIn(pattern.left) : childrenOf(pattern).flatMap(namesIn);
}

/** The nodes of a function's own code, without those of the functions inside it. */
export function ownNodes(node: Acorn.Node): Acorn.AnyNode[] {
  return childrenOf(node).flatMap((child) => (child.type.includes("Function") ? [] : [child, ...ownNodes(child)]));
}

const declaredIn = (nodes: Acorn.AnyNode[], isVar: boolean): string[] =>
  nodes.flatMap((node) =>
    node.type === "VariableDeclaration" && (node.kind === "var") === isVar
      ? node.declarations.flatMap(({ id }) => namesIn(id))
      : [],
  );

/** The names that mean something else inside a node than around it. */
export function shadowedBy(node: Acorn.AnyNode): string[] {
  if ("params" in node)
    return [
      ...node.params.flatMap(namesIn),
      ...declaredIn(ownNodes(node), true),
      ...declaredIn(childrenOf(node.body), false),
    ];
  if (node.type === "SwitchStatement") return declaredIn(node.cases.flatMap(childrenOf), false);
  return node.type === "SwitchCase" ? [] : declaredIn(childrenOf(node), false);
}

/** The places in some code where a name from around it is used. */
export function usesOf(name: string, node: Acorn.AnyNode): Acorn.Node[] {
  if (node.type === "Identifier") return node.name === name ? [node] : [];
  const { computed, key, property, label } = node as Partial<
    Record<"computed" | "key" | "property" | "label", unknown>
  >;
  const notVariables = computed ? [] : [key, property, label];
  const isShorthand = node.type === "Property" && node.shorthand;
  return childrenOf(node)
    .filter((child) => (isShorthand || !notVariables.includes(child)) && !shadowedBy(child).includes(name))
    .flatMap((child) => usesOf(name, child));
}

const assignedByNode = new WeakMap<Acorn.Node, ReadonlySet<string>>();

/** The names, its own or from around it, that some code assigns to. Minifiers reuse names, so inner ones must not count. */
export function assignedIn(root: Acorn.Node): ReadonlySet<string> {
  let names = assignedByNode.get(root);
  if (!names) {
    const node = root as Acorn.AnyNode;
    const assigns =
      node.type === "AssignmentExpression" ||
      (node.type === "ForOfStatement" && node.left.type !== "VariableDeclaration");
    const own = node.type === "UpdateExpression" ? namesIn(node.argument) : assigns ? namesIn(node.left) : [];
    const inner = childrenOf(node).flatMap((child) => {
      const isOwnBody = "params" in node && child === node.body && child.type === "BlockStatement";
      const shadowed = isOwnBody ? [] : shadowedBy(child);
      return [...assignedIn(child)].filter((name) => !shadowed.includes(name));
    });
    names = new Set([...own, ...inner]);
    assignedByNode.set(root, names);
  }
  return names;
}

export const tooDeep = (): SourceError =>
  new SourceError(
    `The function nests past the limit of ${MAX_NESTING} levels, or deeper than the stack has room for. Break it up with variables.`,
  );

/** A function's text, parsed. */
export class FunctionSource {
  readonly text: string;
  readonly node: FunctionNode;
  /** Where the text starts in what was parsed. */
  private readonly origin: number;

  constructor(text: string) {
    if (text.length > MAX_LENGTH)
      throw new SourceError(`The function has ${text.length} characters, past the limit of ${MAX_LENGTH}.`);
    if (/\{\s*\[native code]\s*}$/.test(text)) {
      throw new SourceError(
        "A built-in or bound function has no source to compile. Write out what it does in an arrow function.",
      );
    }
    // The text of a method is no expression by itself.
    const isMethod = !/^(async\b\s*)?(function\b|class\b|\(|[^\s(]+\s*=>)/.test(text);
    const [before, after] = isMethod ? ["({", "})"] : ["(", ")"];
    this.text = text;
    this.origin = before.length;
    const parsed = parse(before + text + after);
    this.node = (
      parsed.type === "ObjectExpression" ? (parsed.properties[0] as Acorn.Property).value : parsed
    ) as FunctionNode;
    if (!this.node.type.includes("Function")) throw new SourceError("A class cannot be compiled. Pass a function.");
    for (let [level, depth] = [childrenOf(this.node), 1]; level.length > 0; level = level.flatMap(childrenOf))
      if (depth++ > MAX_NESTING) throw tooDeep();
  }

  textOf({ start, end }: Acorn.Node): string {
    return this.text.slice(start - this.origin, end - this.origin);
  }

  /** The line of the function that has the node, with the node underlined. */
  frame(node: Acorn.Node): string {
    const start = Math.max(node.start - this.origin, 0);
    const before = this.text.slice(0, start).split("\n");
    const column = before[before.length - 1].length;
    // Minified code is all on one line.
    const from = Math.max(0, column - FRAME_WIDTH / 2);
    const line = this.text
      .split("\n")
      [before.length - 1].slice(from, from + FRAME_WIDTH)
      .replaceAll("\t", " ");
    const gutter = `line ${before.length} | `;
    const width = Math.max(1, Math.min(node.end - node.start, line.length - (column - from)));
    return `${gutter}${line}\n${"| ".padStart(gutter.length)}${" ".repeat(column - from)}${"^".repeat(width)}`;
  }
}

function parse(text: string): Acorn.Expression {
  // Loaded on first use, since most programs compile no function.
  const acorn: typeof Acorn = installed()("acorn");
  try {
    return acorn.parseExpressionAt(text, 0, { ecmaVersion: "latest" });
  } catch (cause) {
    if (/stack space/.test((cause as Error).message)) throw tooDeep();
    throw new SourceError(`The function cannot be parsed on its own: ${(cause as Error).message}.`, { cause });
  }
}

const MOST_REMEMBERED = 2048;
const byText = new Map<string, FunctionSource>();

/** An arrow function in a loop is a new object each time, but the same text, so it is parsed once. */
export function sourceOf(code: string | ((...args: never[]) => unknown)): FunctionSource {
  const isOfMath = typeof code === "function" && Reflect.get(Math, code.name) === code;
  const text =
    typeof code === "string"
      ? code
      : isOfMath
        ? `(...args) => Math.${code.name}(...args)`
        : Function.prototype.toString.call(code);
  let source = byText.get(text);
  if (!source) {
    if (byText.size >= MOST_REMEMBERED) byText.clear();
    source = new FunctionSource(text);
    byText.set(text, source);
  }
  return source;
}
