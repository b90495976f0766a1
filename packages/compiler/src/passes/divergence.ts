import { type Block, blocksOf, inputsOf, type Register, type Statement, type StatementOf } from "../ir/nodes.ts";

export interface Divergence {
  /** The registers and variables that may differ between lanes or threads. */
  readonly varying: Set<number>;
  /** A barrier that only some of them may reach. */
  readonly barrier: StatementOf<"barrier"> | undefined;
}

/** Follows the differences that start at `seeds`, through values and through control flow, to a fixed point. */
export function findDivergence(body: Block, seeds: readonly Register[]): Divergence {
  const varying = new Set(seeds.map(({ id }) => id));
  /** Under how many divergent branches and loops each variable was declared. */
  const depths = new Map<number, number>();
  let barrier: Divergence["barrier"];

  function differs(statement: Statement): boolean {
    if (statement.kind === "atomic" || (statement.kind === "load" && statement.memory.space === "lane")) return true;
    if (statement.kind === "mix") return true;
    if (statement.kind === "read") return varying.has(statement.variable.id);
    return statement.kind !== "firstLane" && inputsOf(statement).some(({ id }) => varying.has(id));
  }

  function visit(block: Block, depth: number): void {
    for (const statement of block) {
      const isVarying = differs(statement);
      if ("result" in statement) {
        if (isVarying) varying.add(statement.result.id);
      } else if ("variable" in statement) {
        const { id } = statement.variable;
        if (statement.kind === "declare") depths.set(id, depth);
        if (isVarying || (depths.get(id) ?? 0) !== depth) varying.add(id);
      } else if (statement.kind === "barrier") {
        if (depth > 0) barrier ??= statement;
      } else {
        if (isVarying && statement.kind === "for") varying.add(statement.counter.id);
        for (const inner of blocksOf(statement)) visit(inner, isVarying ? depth + 1 : depth);
      }
    }
  }

  for (let known = -1; known !== varying.size; ) {
    known = varying.size;
    visit(body, 0);
  }
  return { varying, barrier };
}
