import type { AnyNode } from "acorn";
import { assignedIn, type FunctionSource, nodesIn } from "./source.ts";
import { isCoverageCounter } from "./syntax.ts";

export type FoldOperator = "+" | "*" | "Math.max" | "Math.min";

/**
 * The operator of a function of the form `(total, v) => total ⊕ term`, where the term does not use the total.
 * Only such a fold is known to give the same in any grouping, up to rounding.
 */
export function foldOf(source: FunctionSource): FoldOperator | undefined {
  if (!operators.has(source)) operators.set(source, findOperator(source));
  return operators.get(source);
}

const operators = new WeakMap<FunctionSource, FoldOperator | undefined>();

function findOperator(source: FunctionSource): FoldOperator | undefined {
  const { node } = source;
  const [total] = node.params;
  const statements = (node.body.type === "BlockStatement" ? node.body.body : []).filter(
    (each) => each.type !== "ExpressionStatement" || !isCoverageCounter(each.expression),
  );
  const only = statements.length === 1 ? statements[0] : undefined;
  const result = only?.type === "ReturnStatement" ? only.argument : node.body;
  if (total?.type !== "Identifier" || !result || assignedIn(node).size > 0) return undefined;

  const isTotal = (part: AnyNode): boolean => part.type === "Identifier" && part.name === total.name;
  const operatorOf = (part: AnyNode): string | undefined =>
    part.type === "BinaryExpression"
      ? part.operator
      : part.type === "CallExpression"
        ? source.textOf(part.callee)
        : undefined;
  const operator = operatorOf(result);
  if (operator !== "+" && operator !== "*" && operator !== "Math.max" && operator !== "Math.min") return undefined;

  const termsOf = (part: AnyNode): AnyNode[] => {
    if (operatorOf(part) !== operator) return [part];
    return (
      part.type === "BinaryExpression" ? [part.left, part.right] : part.type === "CallExpression" ? part.arguments : []
    ).flatMap(termsOf);
  };
  // The parameter itself is one of the two.
  return nodesIn(node).filter(isTotal).length === 2 && termsOf(result).some(isTotal) ? operator : undefined;
}
