import { asBits, isFloat, itemsOf, write } from "../operands.ts";
import type { Operation, Rules } from "../operation.ts";
import { flusher } from "./float.ts";

const COMPARISONS: Record<string, (a: string, b: string) => string> = {
  eq: (a, b) => `${a}==${b}`,
  lt: (a, b) => `${a}<${b}`,
  le: (a, b) => `${a}<=${b}`,
  gt: (a, b) => `${a}>${b}`,
  ge: (a, b) => `${a}>=${b}`,
  // False for NaN, unlike C's !=.
  ne: (a, b) => `(${a}<${b})|(${a}>${b})`,
  lo: (a, b) => `${a}<${b}`,
  ls: (a, b) => `${a}<=${b}`,
  hi: (a, b) => `${a}>${b}`,
  hs: (a, b) => `${a}>=${b}`,
  equ: (a, b) => `!(${a}<${b})&!(${a}>${b})`,
  neu: (a, b) => `${a}!=${b}`,
  ltu: (a, b) => `!(${a}>=${b})`,
  leu: (a, b) => `!(${a}>${b})`,
  gtu: (a, b) => `!(${a}<=${b})`,
  geu: (a, b) => `!(${a}<${b})`,
  num: (a, b) => `!__builtin_isunordered(${a},${b})`,
  nan: (a, b) => `!!__builtin_isunordered(${a},${b})`,
};
const COMPARISON_NAMES = Object.keys(COMPARISONS);
const CONNECTIVES = { and: "&", or: "|", xor: "^" };

/** The comparison, and the text that combines it with the optional predicate operand. */
function condition(operation: Operation, type: string): { test: string; combination: string } {
  const flush = flusher(operation);
  const compare = COMPARISONS[operation.require(...COMPARISON_NAMES)];
  const connective = operation.take("and", "or", "xor");
  return {
    test: `(${compare(flush(operation.source(1, type)), flush(operation.source(2, type)))})`,
    combination: connective ? `${CONNECTIVES[connective]}${operation.source(3, "pred")}` : "",
  };
}

export const compareRules: Rules = {
  setp: (operation) => {
    const { test, combination } = condition(operation, operation.type);
    const [whenTrue, whenFalse] = itemsOf(operation.operand(0));
    if (!whenFalse) return write(whenTrue, "pred", test + combination);
    const results = write(whenTrue, "pred", "yes") + write(whenFalse, "pred", "no");
    return `{u32 yes=${test}${combination},no=(!${test})${combination};${results}}`;
  },
  set: (operation) => {
    const { test, combination } = condition(operation, operation.types[1]);
    return operation.result(`(${test}${combination})?${isFloat(operation.type) ? 1 : -1}:0`);
  },
  selp: (operation) => {
    const type = asBits(operation.type);
    return operation.result(
      `${operation.source(3, "pred")}?${operation.source(1, type)}:${operation.source(2, type)}`,
      type,
    );
  },
};
