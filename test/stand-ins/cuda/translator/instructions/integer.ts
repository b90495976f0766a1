import { asBits, cType, isSigned } from "../operands.ts";
import type { Operation, Rule, Rules } from "../operation.ts";
import { bitsOf } from "../syntax.ts";

const infix =
  (symbol: string): Rule =>
  (operation) =>
    operation.result(`${operation.source(1)} ${symbol} ${operation.source(2)}`);

const pick =
  (comparison: string): Rule =>
  (operation) => {
    const [a, b] = [operation.source(1), operation.source(2)];
    const value = `(${a}${comparison}${b}?${a}:${b})`;
    return operation.result(operation.take("relu") ? `${value}<0?0:${value}` : value);
  };

const dividing =
  (name: string): Rule =>
  (operation) => {
    const sign = isSigned(operation.type) ? "signed" : "unsigned";
    return operation.result(`ptx_${name}_${sign}(${operation.source(1)},${operation.source(2)})`);
  };

/** Addition and subtraction, which may take and leave a carry to make wider integers. */
const carrying =
  (symbol: string, takesCarry: boolean): Rule =>
  (operation) => {
    const type = asBits(operation.type);
    const value = `${operation.source(1, type)}${symbol}${operation.source(2, type)}${takesCarry ? `${symbol}t->carry` : ""}`;
    if (!operation.take("cc")) return operation.result(value);
    return `{u128 wide=(u128)${value};t->carry=(wide>>${bitsOf(type)})&1;${operation.result("wide")}}`;
  };

const multiplying =
  (adds: boolean): Rule =>
  (operation) => {
    const part = operation.require("lo", "hi", "wide");
    const bits = bitsOf(operation.type);
    const doubled = `${operation.type[0]}${2 * bits}`;
    const type = part === "wide" ? doubled : operation.type;
    const product = `${part === "lo" ? "" : `(${doubled})`}${operation.source(1)}*${operation.source(2)}`;
    const value = part === "hi" ? `(${product}>>${bits})` : product;
    return operation.result(adds ? `${value}+${operation.source(3, type)}` : value, type);
  };

/** Unlike C, PTX clamps the distance to the register's width. */
const shifting =
  (symbol: string): Rule =>
  (operation) => {
    const [value, distance] = [operation.source(1), operation.source(2, "u32")];
    const bits = bitsOf(operation.type);
    const overflow = isSigned(operation.type) ? `${value}>>${bits - 1}` : "0";
    return operation.result(`${distance}<${bits}?${value}${symbol}(${distance}&${bits - 1}):${overflow}`);
  };

function funnelShift(operation: Operation): string {
  const pair = `((u64)${operation.source(2)}<<32|${operation.source(1)})`;
  const wanted = operation.source(3, "u32");
  const distance = operation.require("wrap", "clamp") === "wrap" ? `(${wanted}&31)` : `(${wanted}<32?${wanted}:32)`;
  return operation.result(operation.require("l", "r") === "l" ? `${pair}<<${distance}>>32` : `${pair}>>${distance}`);
}

/** Dot product of four bytes, or of two halves with two bytes, plus an accumulator. */
function dotProduct(operation: Operation, terms: number, firstByte: number): string {
  const element = (position: number, bits: number, index: number) =>
    `(${operation.types[position - 1][0]}${bits})(${operation.source(position, "u32")}>>${bits * index})`;
  const products = Array.from(
    { length: terms },
    (_, i) => `${element(1, 32 / terms, i)}*${element(2, 8, firstByte + i)}`,
  );
  return operation.result(`${products.join("+")}+${operation.source(3, "u32")}`);
}

function sources(operation: Operation, ...types: string[]): string {
  return types.map((type, index) => operation.source(index + 1, type)).join(",");
}

export const integerRules: Rules = {
  add: carrying("+", false),
  addc: carrying("+", true),
  sub: carrying("-", false),
  subc: carrying("-", true),
  mul: multiplying(false),
  mad: multiplying(true),
  div: dividing("divide"),
  rem: dividing("remainder"),
  min: pick("<"),
  max: pick(">"),
  neg: (operation) => operation.result(`-${operation.source(1)}`),
  abs: (operation) => {
    const value = operation.source(1);
    return operation.result(`${value}<0?-${value}:${value}`);
  },
  dp4a: (operation) => dotProduct(operation, 4, 0),
  dp2a: (operation) => dotProduct(operation, 2, operation.require("lo", "hi") === "lo" ? 0 : 2),

  and: infix("&"),
  or: infix("|"),
  xor: infix("^"),
  not: (operation) => operation.result(`${operation.type === "pred" ? "!" : "~"}${operation.source(1)}`),
  cnot: (operation) => operation.result(`!${operation.source(1)}`),
  lop3: (operation) => operation.result(`ptx_truth_table(${sources(operation, "u32", "u32", "u32", "u32")})`),
  shl: shifting("<<"),
  shr: shifting(">>"),
  shf: funnelShift,

  popc: (operation) => operation.result(`ptx_count_ones(${operation.source(1)})`, "u32"),
  clz: (operation) => operation.result(`${bitsOf(operation.type)}-ptx_bit_length(${operation.source(1)})`, "u32"),
  brev: (operation) => operation.result(`ptx_reverse_bits(${operation.source(1)})>>${64 - bitsOf(operation.type)}`),
  prmt: (operation) => operation.result(`ptx_permute_bytes(${sources(operation, "u32", "u32", "u32")})`),
  bfe: (operation) => {
    const { type } = operation;
    const operands = sources(operation, asBits(type), "u8", "u8");
    return operation.result(`ptx_extract_field(${operands},${bitsOf(type)},${Number(isSigned(type))})`);
  },
  bfi: (operation) => {
    const type = cType(operation.type);
    return operation.result(`ptx_insert_field(${sources(operation, type, type, "u8", "u8")})`);
  },
  szext: (operation) => {
    const [value, wanted] = [operation.source(1, "u32"), operation.source(2, "u32")];
    const length = operation.require("wrap", "clamp") === "wrap" ? `${wanted}&31` : `${wanted}<32?${wanted}:32`;
    return operation.result(`ptx_extract_field(${value},0,${length},32,${Number(isSigned(operation.type))})`);
  },
};
