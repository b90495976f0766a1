/** Operands as C expressions. `r` is the thread's registers and `t` the thread: see `kernel-interface.h`. */
import { bitsOf, type Operand, Unsupported } from "./syntax.ts";

const SPECIAL_REGISTERS: Record<string, string> = {
  "%laneid": "(t->rank%32)",
  "%warpid": "(t->rank/32)",
  "%lanemask_eq": "(1u<<t->rank%32)",
  "%lanemask_lt": "((1u<<t->rank%32)-1)",
  "%lanemask_le": "((2u<<t->rank%32)-1)",
  "%lanemask_ge": "(-(1u<<t->rank%32))",
  "%lanemask_gt": "(-(2u<<t->rank%32))",
  WARP_SZ: "32",
};
for (const [axis, letter] of ["x", "y", "z"].entries()) {
  SPECIAL_REGISTERS[`%tid.${letter}`] = `t->index[${axis}]`;
  SPECIAL_REGISTERS[`%ntid.${letter}`] = `t->block->size[${axis}]`;
  SPECIAL_REGISTERS[`%ctaid.${letter}`] = `t->block->index[${axis}]`;
  SPECIAL_REGISTERS[`%nctaid.${letter}`] = `t->block->grid[${axis}]`;
}

export const isSigned = (type: string) => type[0] === "s";
export const isFloat = (type: string) => /^b?f/.test(type);

/** The unsigned type of the same width. Moving floats as bits keeps the payloads of NaNs. */
export const asBits = (type: string) => (type === "pred" ? type : `u${bitsOf(type)}`);

/** The C type that holds a PTX type. */
export function cType(type: string): string {
  if (type === "f32" || type === "f64" || /^[su]\d+$/.test(type)) return type;
  if (type === "pred" || /^b\d+$/.test(type)) return `u${bitsOf(type)}`;
  throw new Unsupported(`no arithmetic on .${type}`);
}

export const cLabel = (name: string) => `label_${name}`;

export function read(operand: Operand, type: string): string {
  switch (operand.kind) {
    case "register":
      return operand.negated ? `!${place(operand, type)}` : place(operand, type);
    case "integer":
      if (isFloat(type)) throw new Unsupported("an integer constant where a float belongs");
      return type === "pred" ? (operand.value ? "1" : "0") : integerConstant(operand.value, type);
    case "float":
      return isFloat(type) ? floatConstant(operand.bits, operand.width, type) : integerConstant(operand.bits, type);
    case "variable": {
      const { index, alignment, space } = operand.variable;
      return `(VARIABLE_ADDRESS(${index},${alignment})${space === "global" ? "+GENERIC_WINDOW" : ""})`;
    }
    case "address": {
      const { base, offset } = operand;
      const start = read(base, base.kind === "register" ? `u${base.bits}` : "u64");
      return offset ? `${start}+${integerConstant(offset, "u64")}` : start;
    }
    case "name":
      if (operand.name in SPECIAL_REGISTERS) return SPECIAL_REGISTERS[operand.name];
      throw new Unsupported(`unknown name ${operand.name}`);
    case "list":
      throw new Unsupported("a list where one value belongs");
  }
}

export function write(operand: Operand, type: string, value: string): string {
  if (operand.kind === "name" && operand.name === "_") return "";
  if (operand.kind !== "register") throw new Unsupported("the destination is not a register");
  return `${place(operand, type)}=${value};`;
}

/** Loads and conversions may fill a register wider than their type, extending by that type's sign. */
export function writeExtended(operand: Operand, type: string, value: string): string {
  return write(operand, "u64", `(${cType(type)})(${value})`);
}

export const itemsOf = (operand: Operand) => (operand.kind === "list" ? operand.items : [operand]);

function place({ index, lane }: Extract<Operand, { kind: "register" }>, type: string): string {
  return lane === undefined ? `r[${index}].${cType(type)}` : `r[${index}].${cType(type)}x2[${lane}]`;
}

function integerConstant(value: bigint, type: string): string {
  return `(${cType(type)})${BigInt.asUintN(64, value)}ull`;
}

function floatConstant(bits: bigint, width: number, type: string): string {
  const view = new DataView(new ArrayBuffer(8));
  view.setBigUint64(0, bits, true);
  const value = width === 32 ? view.getFloat32(0, true) : view.getFloat64(0, true);
  if (!Number.isFinite(value)) return `(${type})(Register){.u64=${bits}ull}.f${width}`;
  return `(${type})${Object.is(value, -0) ? "-0.0" : value.toExponential()}`;
}
