import { Builder, type Term } from "../src/ir/builder.ts";
import { type Block, blocksOf } from "../src/ir/nodes.ts";
import { TYPED_ARRAYS } from "../src/ir/types.ts";
import { verify } from "../src/ir/verify.ts";
import * as math from "../src/math/index.ts";
import { compileJs } from "../src/targets/js/emit.ts";

// These take or give pairs of words, or a list.
const { addWords, horner, multiplyWords, wordsOfInteger, ...elementary } = math;

export type Name = keyof typeof elementary;
export type FloatType = "float32" | "float64";
export type Operands = readonly number[];

/** How a target may treat the kernel. */
export interface Variant {
  readonly type: FloatType;
  readonly fused: boolean;
}

export const FLOAT_TYPES: readonly FloatType[] = ["float32", "float64"];

export const FUNCTIONS: Record<Name, (...operands: Term[]) => Term> = elementary;

export function buildKernel(name: Name, type: FloatType) {
  const lower = FUNCTIONS[name];
  const builder = new Builder();
  const [input, output] = [builder.bufferParameter(type), builder.bufferParameter(type)];
  const row = builder.position("group");
  const operands = Array.from({ length: lower.length }, (_, i) => builder.load(input, row.mul(lower.length).add(i)));
  builder.store(output, row, lower(...operands).to(type));
  const kernel = builder.finish(name);
  verify(kernel);
  return kernel;
}

export const statementsOf = (block: Block): Block =>
  block.flatMap((statement) => [statement, ...blocksOf(statement).flatMap(statementsOf)]);

/** The function's result for each row of operands. Booleans come back as 0 and 1. */
export function evaluate(name: Name, { type, fused }: Variant, rows: readonly Operands[]): number[] {
  const kernel = buildKernel(name, type);
  for (const statement of statementsOf(kernel.body)) {
    const isMulAdd = statement.kind === "primitive" && statement.primitive === "mulAdd";
    if (fused && isMulAdd) Object.assign(statement, { primitive: "fma" });
  }
  const results = new TYPED_ARRAYS[type](rows.length);
  compileJs(kernel)(rows.length, new TYPED_ARRAYS[type](rows.flat()), results);
  return [...results];
}
