import { type Block, blocksOf, type Kernel, statementsIn } from "../ir/nodes.ts";
import { isFloat, TYPES } from "../ir/types.ts";

/** A guess, since the count is known only at run time. */
const ROUNDS = 32;

function costOf(block: Block): number {
  return block.reduce((cost, statement) => {
    const inner = blocksOf(statement).reduce((sum, each) => sum + costOf(each), 0);
    const isFree = statement.kind === "constant" || "variable" in statement;
    return cost + (isFree ? 0 : 1) + inner * (statement.kind === "while" ? ROUNDS : 1);
  }, 0);
}

/** Roughly how many instructions a thread runs, and the width of the floats that should decide its vectors' length. */
export function measure({ body }: Kernel): { cost: number; widestBytes: number } {
  const floats = statementsIn(body).flatMap((each) =>
    each.kind === "primitive" && isFloat(each.result.type) ? [each.result.type] : [],
  );
  return {
    cost: Math.max(1, costOf(body)),
    widestBytes: floats.reduce((widest, type) => Math.max(widest, TYPES[type].bytes), 4),
  };
}
