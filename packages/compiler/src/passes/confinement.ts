import { type Block, blocksOf, type Statement } from "../ir/nodes.ts";

/** The variables that are read in just one run of one loop, each with that loop. */
export function confinedVariables(body: Block): Map<number, Statement> {
  const depths = new Map<number, number>();
  const readers = new Map<number, Statement | undefined>();

  function visit(block: Block, loops: readonly Statement[]): void {
    for (const statement of block) {
      if (statement.kind === "declare") depths.set(statement.variable.id, loops.length);
      if (statement.kind === "read") {
        const { id } = statement.variable;
        // The outermost loop within the variable's life, which therefore starts only once.
        const loop = loops[depths.get(id) ?? Infinity];
        readers.set(id, !readers.has(id) || readers.get(id) === loop ? loop : undefined);
      }
      const isLoop = statement.kind === "while" || statement.kind === "for";
      for (const inner of blocksOf(statement)) visit(inner, isLoop ? [...loops, statement] : loops);
    }
  }

  visit(body, []);
  return new Map([...readers].filter((entry): entry is [number, Statement] => entry[1] !== undefined));
}
