import type { Kernel, Memory, Position } from "../../ir/nodes.ts";
import type { Operand, Writer } from "./writer.ts";

/** What differs between the machines that LLVM generates code for. */
export interface Platform {
  readonly hasFma: boolean;
  /** Whether it divides vectors of floats, but integers only one at a time. */
  readonly dividesAsFloats: boolean;
  readonly addressSpaces: Readonly<Record<Exclude<Memory["space"], "lane">, number>>;
  /** Binds the kernel's parameters, and returns the function's head. */
  open(writer: Writer, kernel: Kernel): string;
  position(writer: Writer, position: Position): Operand;
  /** Only where a group has several threads. */
  readonly group?: {
    barrier(writer: Writer): void;
    /** Exchanges 32 bits between the threads of a subgroup. */
    shuffle(writer: Writer, word: Operand, mode: "xor" | "from", thread: Operand): Operand;
  };
}

export const addressSpaceOf = ({ addressSpaces }: Platform, { space }: Memory): number =>
  addressSpaces[space === "lane" ? "private" : space];

export function pointerType(platform: Platform, memory: Memory): string {
  const space = addressSpaceOf(platform, memory);
  return space === 0 ? "ptr" : `ptr addrspace(${space})`;
}
