import type { Node } from "acorn";
import type { Builder, Cell, Term } from "../ir/builder.ts";
import type { ElementType } from "../ir/types.ts";
import type { Facts } from "./facts.ts";
import { Numbers, type Numeric } from "./numbers.ts";
import { type FunctionSource, SourceError } from "./source.ts";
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
  readonly numbers: Numbers;
  readonly facts: Facts;
  readonly settings: Settings;
  readonly sites: FailureSite[] = [];
  frame: Frame;
  /** How many barriers have been written. */
  barriers = 0;
  /** The number of the thread's first failure, from 1, and its two words. There are none if it cannot fail. */
  readonly failure: readonly Cell[];

  constructor(builder: Builder, source: FunctionSource, facts: Facts, settings: Settings) {
    this.builder = builder;
    this.numbers = new Numbers(builder, settings.float);
    this.facts = facts;
    this.settings = settings;
    this.frame = { source, path: "", depth: 0 };
    const words = facts.get("canFail") ? (["int32", "int64", "int64"] as const) : [];
    this.failure = words.map((type) => builder.variable(builder.constant(type, 0)));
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
    this.whileSound(() => {
      for (const [at, word] of [number, ...words].entries()) this.failure[at]?.set(word);
    });
  }

  get isSound(): Term {
    return this.failure[0]?.get().eq(0) ?? this.builder.constant("bool", true);
  }

  /** At the end of the function, hands on the words of its failure, if it had one. */
  ifFailed(report: (evidence: Term[]) => void): void {
    if (this.sites.length > 0)
      this.builder.if(this.isSound.not(), () => report(this.failure.map((word) => word.get())));
  }

  whileSound(body: () => void): void {
    this.builder.if(this.isSound, body);
  }
}
