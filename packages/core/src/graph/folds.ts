import { isHalf } from "@lanewise/compiler";
import { isInexact } from "../dtypes.ts";
import { sameNumbers } from "../layout/shape.ts";
import { extended } from "../records.ts";
import { current, type Node, type Pending } from "./nodes.ts";

/** An expression as `alpha`·product + `addend`, which BLAS computes where the result is to go. */
export interface Fold {
  readonly product: Pending;
  readonly alpha: number;
  readonly addend?: Node;
}

/** A product that has not been computed, perhaps times a number. BLAS would skip the NaNs of one that 0 scales. */
export function scaledProductOf(given: Node): Fold | undefined {
  const node = current(given);
  if (node.kind !== "pending") return undefined;
  if (node.work.kind === "product") return { product: node, alpha: 1 };
  if (node.work.kind !== "apply" || node.work.role !== "multiply" || !foldsArithmetic(node)) return undefined;
  const [first, second] = node.operands.map(current);
  const [product, factor] = first.kind === "constant" ? [second, first] : [first, second];
  if (product.kind !== "pending" || product.work.kind !== "product" || factor.kind !== "constant") return undefined;
  const alpha = factor.value as number;
  return Number.isFinite(alpha) && alpha !== 0 ? { product, alpha } : undefined;
}

/** A 16-bit product is rounded before anything else is done to it. */
const foldsArithmetic = ({ dtype }: Pending): boolean => isInexact(dtype) && !isHalf(dtype);

export function foldOf(node: Pending): Fold | undefined {
  const { work, operands } = node;
  const role = work.kind === "apply" ? work.role : undefined;
  if (role === "cast") {
    const operand = current(operands[0]);
    const isSame = operand.dtype === node.dtype && sameNumbers(operand.shape, node.shape);
    return isSame && operand.kind === "pending" ? foldOf(operand) : undefined;
  }
  if (role !== "add" && role !== "subtract") {
    const scaled = scaledProductOf(node);
    // BLAS adds to a zero, and so would lose the sign that a negative number gives to one.
    return scaled && scaled.alpha > 0 ? scaled : undefined;
  }
  if (!foldsArithmetic(node)) return undefined;
  const [first, second] = operands.map(scaledProductOf);
  const addend = operands[second ? 0 : 1];
  if (addend.dtype !== node.dtype) return undefined;
  if (second) return { product: second.product, alpha: role === "add" ? second.alpha : -second.alpha, addend };
  return first && role === "add" ? extended(first, { addend }) : undefined;
}
