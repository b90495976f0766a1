import type { Node } from "acorn";
import type { Builder } from "../ir/builder.ts";
import { MAX_NESTING } from "./source.ts";

const MAX_STEPS = 200_000;
/** Every pass over the IR recurses into its blocks. */
const MAX_BLOCKS = 300;
/** Half of what a thread of an NVIDIA GPU may have. */
const MAX_LOCAL_BYTES = 256 * 1024;

/** Bounds the time, stack and memory of one translation, since a short text can double what it stands for in each line. */
export class Budget {
  private steps = 0;
  private nesting = 0;
  private localBytes = 0;
  private readonly builder: Builder;
  private readonly refuse: (node: Node, message: string) => never;
  /** What the builder had before, which is not the function's. */
  private readonly before: { readonly size: number; readonly depth: number };

  constructor(builder: Builder, refuse: Budget["refuse"]) {
    this.builder = builder;
    this.refuse = refuse;
    this.before = { size: builder.size, depth: builder.depth };
  }

  spend(node: Node, steps: number): void {
    this.steps += steps;
    if (Math.max(this.steps, this.builder.size - this.before.size) <= MAX_STEPS) return;
    this.refuse(
      node,
      `With its calls inlined and its lists written out, the function is past the limit of ${MAX_STEPS} steps. Split it, or use loops.`,
    );
  }

  /** Goes into an expression, a statement or a record. A refusal ends the translation, so it need not be left. */
  enter(node: Node): void {
    this.spend(node, 1);
    if (++this.nesting > MAX_NESTING)
      this.refuse(
        node,
        `With its calls inlined, the code nests past the limit of ${MAX_NESTING} levels. Use variables.`,
      );
    if (this.builder.depth - this.before.depth <= MAX_BLOCKS) return;
    this.refuse(
      node,
      `Branches nest past the limit of ${MAX_BLOCKS} levels, where all that follows a return or a break is one level deeper. Use a loop or a table.`,
    );
  }

  leave<Result>(result: Result): Result {
    this.nesting--;
    return result;
  }

  takeLocal(node: Node, bytes: number): void {
    this.localBytes += bytes;
    if (this.localBytes > MAX_LOCAL_BYTES)
      this.refuse(
        node,
        `The local arrays are past the limit of ${MAX_LOCAL_BYTES} bytes a thread. Use fewer, or shorter ones.`,
      );
  }
}
