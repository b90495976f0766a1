import type { Node } from "acorn";
import type { Builder, Cell, Term } from "../ir/builder.ts";
import type { Memory } from "../ir/nodes.ts";
import type { ElementType } from "../ir/types.ts";
import { Budget } from "./budget.ts";
import type { Facts } from "./facts.ts";
import { computed, Numbers, type Numeric } from "./numbers.ts";
import { type FunctionSource, SourceError } from "./source.ts";
import type { Unassigned } from "./unassigned.ts";
import { describe, type Value } from "./values.ts";

export interface Settings {
  /** The widest float that the device has. */
  readonly float: ElementType;
  readonly checksBounds: boolean;
}

/** A place where the function may fail on the device. It explains that from the two words that the failure left. */
export type FailureSite = (first: bigint, second: bigint) => string;

/** One inlined call. Its path tells its facts from those of other calls of the same function. */
export interface Frame {
  readonly source: FunctionSource;
  readonly path: string;
  readonly depth: number;
}

/** What all parts of one translation share. */
export class Context {
  readonly builder: Builder;
  readonly budget: Budget;
  readonly numbers: Numbers;
  readonly facts: Facts;
  readonly settings: Settings;
  readonly sites: FailureSite[] = [];
  frame: Frame;
  unassigned: Unassigned = new Map();
  /** How many barriers have been written. */
  barriers = 0;
  /**
   * The number of the thread's first failure, from 1, and its two words, unless it cannot fail. The words are in
   * memory, since they would otherwise take registers from every loop.
   */
  private readonly failure: { readonly site: Cell; readonly words: Memory } | undefined;

  constructor(builder: Builder, source: FunctionSource, facts: Facts, settings: Settings) {
    this.builder = builder;
    this.budget = new Budget(builder, (node, message) => this.refuse(node, message));
    this.numbers = new Numbers(builder, settings.float);
    this.facts = facts;
    this.settings = settings;
    this.frame = { source, path: "", depth: 0 };
    if (!facts.get("canFail")) return;
    this.failure = { site: builder.variable(builder.constant("int32", 0)), words: builder.scratch("lane", "int64", 2) };
  }

  keyOf(node: Node, role = ""): string {
    return `${this.frame.path}/${node.start}-${node.end}${role}`;
  }

  /** The code frame of a node of the current function, made only if it is needed. */
  originOf(node: Node): () => string {
    const { source } = this.frame;
    return () => source.frame(node);
  }

  refuse(node: Node, message: string): never {
    throw new SourceError(`${message}\n\n${this.frame.source.frame(node)}`);
  }

  number(value: Value, node: Node): Numeric {
    if (value.kind === "array" && value.shape.length === 0) {
      value.onRead?.();
      return computed(this.builder.load(value.memory, value.offsetOf([])), value.element);
    }
    return value.kind === "number"
      ? value
      : this.refuse(node, `A number is needed here, but this is ${describe(value)}.`);
  }

  /** A whole number that is known while compiling, such as a length. */
  count(value: Value | undefined, node: Node, most: number): number {
    const count = value?.kind === "number" ? value.literal : undefined;
    if (typeof count === "number" && Number.isInteger(count) && count >= 0 && count <= most) return count;
    return this.refuse(
      node,
      `The length must be a constant from 0 to ${most}. Write it in the function, not as an argument.`,
    );
  }

  /** Records a failure, unless the thread has one already. The thread goes on, so that it still reaches its barriers. */
  fail(node: Node, explain: FailureSite, words: Term[] = []): void {
    const origin = this.originOf(node);
    const number = this.sites.push((first, second) => `${explain(first, second)}\n\n${origin()}`);
    this.facts.learn("canFail", true);
    const { builder, failure } = this;
    if (!failure) return;
    this.whileSound(() => {
      failure.site.set(number);
      for (const at of [0, 1]) builder.store(failure.words, at, words[at] ?? 0);
    });
  }

  get isSound(): Term {
    return this.failure?.site.get().eq(0) ?? this.builder.constant("bool", true);
  }

  /** At the end of the function, hands on the words of its failure, if it had one. */
  ifFailed(report: (evidence: Term[]) => void): void {
    const { builder, failure } = this;
    if (!failure || this.sites.length === 0) return;
    builder.if(this.isSound.not(), () =>
      report([failure.site.get(), ...[0, 1].map((at) => builder.load(failure.words, at))]),
    );
  }

  whileSound(body: () => void): void {
    this.builder.if(this.isSound, body);
  }
}
