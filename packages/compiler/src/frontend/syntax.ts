import type { AnyNode, Expression, ForStatement, Node } from "acorn";
import { assignedIn, nodesIn } from "./source.ts";

/** Whether an expression is cheap and does nothing but give its value, so that computing it needlessly is harmless. */
export function isHarmless(node: Node): boolean {
  return nodesIn(node).every((part) => {
    if (part.type === "MemberExpression") return !part.computed;
    if (part.type === "BinaryExpression") return part.operator !== "%" && part.operator !== "**";
    return ["Identifier", "Literal", "UnaryExpression", "LogicalExpression", "ConditionalExpression"].includes(
      part.type,
    );
  });
}

/** Whether a loop counts by a constant towards a bound that it does not change, so that it ends whatever it reads. */
export function isCounted({ test, update, body }: ForStatement): boolean {
  if (test?.type !== "BinaryExpression" || test.left.type !== "Identifier" || !update || !isHarmless(test.right))
    return false;
  const isStep =
    update.type === "AssignmentExpression" && update.right.type === "Literal" && Number(update.right.value) >= 1;
  const operator = update.type === "UpdateExpression" || isStep ? update.operator : "";
  const towards = test.operator.startsWith("<") ? ["++", "+="] : test.operator.startsWith(">") ? ["--", "-="] : [];
  const changed = assignedIn(body);
  const isSteady = nodesIn(test).every((part) => part.type !== "Identifier" || !changed.has(part.name));
  return towards.includes(operator) && assignedIn(update).has(test.left.name) && isSteady;
}

/** Coverage tools add counters such as `cov_1a2b().s[3]++`. */
export function isCoverageCounter(node: Expression): boolean {
  let root: AnyNode | undefined = node.type === "UpdateExpression" ? node.argument : undefined;
  while (root?.type === "MemberExpression" || root?.type === "CallExpression")
    root = root.type === "CallExpression" ? root.callee : root.object;
  return root?.type === "Identifier" && /^_*cov_/.test(root.name);
}

const ADVICE: Readonly<Record<string, string>> = {
  ThisExpression: "Pass what it needs as arguments.",
  ChainExpression: "Fields are fixed here, so write a plain dot.",
  TryStatement: "Test for the condition with if.",
  ForInStatement: "Count with a for loop.",
  AwaitExpression: "Await outside the function, and pass the result in.",
};

const OUTSIDE_ADVICE = new Map([
  ["console", "In a kernel, use t.print(…)."],
  ["isNaN", "Use Number.isNaN."],
  ["isFinite", "Use Number.isFinite."],
  ["Boolean", "Write !!value."],
]);

/** Why a name cannot be used, and the way out. */
export function captured(name: string): string {
  const advice =
    OUTSIDE_ADVICE.get(name) ??
    (/^__[a-z]+([A-Z][a-z]+)*$/.test(name)
      ? "If a build tool put it here, set its target to ES2020 or later."
      : `Add it as a parameter and pass it after the function, as in x.map((v, ${name}) => …, ${name}).`);
  return `"${name}" is from outside the function, which sees only its parameters, Math and Number. ${advice}`;
}

export function unsupported(node: Node): string {
  const words = node.type.replace(/\B[A-Z]/g, " $&").toLowerCase();
  return `${node.type === "ThisExpression" ? '"this"' : `This ${words}`} cannot run on a device. ${ADVICE[node.type] ?? "Use numbers, records, fixed lists, branches, loops and calls."}`;
}
