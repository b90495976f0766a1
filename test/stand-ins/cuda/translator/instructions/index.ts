import { isFloat, read } from "../operands.ts";
import { type KernelState, Operation } from "../operation.ts";
import { bitsOf, type Instruction, type Operand, Unsupported } from "../syntax.ts";
import { compareRules } from "./compare.ts";
import { controlRules } from "./control.ts";
import { convertRules } from "./convert.ts";
import { floatRules } from "./float.ts";
import { integerRules } from "./integer.ts";
import { memoryRules } from "./memory.ts";

const rulesForAnyType = { ...compareRules, ...controlRules, ...convertRules, ...memoryRules };
const PACKED_TYPES = ["s16x2", "u16x2", "f32x2"];

/** The C statements for one instruction. Anything not fully understood is an error. */
export function translateInstruction(instruction: Instruction, state: KernelState): string {
  try {
    const code = splitLanes(instruction)
      .map((lane) => applyRule(new Operation(lane, state)))
      .join("");
    return instruction.guard ? `if(${read(instruction.guard, "pred")}){${code}}` : code;
  } catch (error) {
    if (!(error instanceof Unsupported)) throw error;
    const name = [instruction.opcode, ...instruction.modifiers].join(".");
    throw new Unsupported(`PTX line ${instruction.line}: ${name}: ${error.message}`);
  }
}

function applyRule(operation: Operation): string {
  const { opcode } = operation.instruction;
  const rule = rulesForAnyType[opcode] ?? (operation.types.some(isFloat) ? floatRules : integerRules)[opcode];
  if (!rule) throw new Unsupported("unknown instruction");
  const code = rule(operation);
  operation.checkAllUsed();
  return code;
}

/** Arithmetic on a packed pair is the same instruction on each half. */
function splitLanes(instruction: Instruction): Instruction[] {
  const packed = instruction.modifiers.find((modifier) => PACKED_TYPES.includes(modifier));
  if (!packed) return [instruction];
  const type = packed.slice(0, -"x2".length);
  return [0, 1].map((lane) => ({
    ...instruction,
    modifiers: instruction.modifiers.map((modifier) => (modifier === packed ? type : modifier)),
    operands: instruction.operands.map((operand) => laneOf(operand, lane, type)),
  }));
}

function laneOf(operand: Operand, lane: number, type: string): Operand {
  if (operand.kind === "register") return { ...operand, lane };
  if (operand.kind === "integer") return { kind: "integer", value: operand.value >> BigInt(lane * bitsOf(type)) };
  throw new Unsupported("a packed operand must be a register or an integer");
}
