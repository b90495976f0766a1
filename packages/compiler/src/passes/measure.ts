import { type Block, blocksOf, type Kernel, statementsIn } from "../ir/nodes.ts";
import { isFloat, type ScalarType, TYPES } from "../ir/types.ts";

/** A guess, since the count is known only at run time. */
const ROUNDS = 32;

function costOf(block: Block): number {
  return block.reduce((cost, statement) => {
    const inner = blocksOf(statement).reduce((sum, each) => sum + costOf(each), 0);
    const isFree = statement.kind === "constant" || "variable" in statement;
    return cost + (isFree ? 0 : 1) + inner * (statement.kind === "while" ? ROUNDS : 1);
  }, 0);
}

export interface Measure {
  /** Roughly how many instructions a thread runs. */
  readonly cost: number;
  /** The width of the floats, which should decide the length of its vectors. */
  readonly widestBytes: number;
  readonly hasLoop: boolean;
}

export function measure({ body }: Kernel): Measure {
  const statements = statementsIn(body);
  const floats = statements.flatMap((each) =>
    each.kind === "primitive" && isFloat(each.result.type) ? [each.result.type] : [],
  );
  return {
    cost: Math.max(1, costOf(body)),
    widestBytes: floats.reduce((widest, type) => Math.max(widest, TYPES[type].bytes), 4),
    hasLoop: statements.some(({ kind }) => kind === "while"),
  };
}

/** Whether any parameter, memory or value of the kernel has the type. */
export function usesType({ parameters, memories, body }: Kernel, type: ScalarType): boolean {
  const results = statementsIn(body).flatMap((each) => ("result" in each ? [each.result] : []));
  return [...parameters, ...memories, ...results].some((each) => each.type === type);
}
