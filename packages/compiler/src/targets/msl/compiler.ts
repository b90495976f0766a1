import type { Kernel } from "../../ir/nodes.ts";
import type { Compiler } from "../compiler.ts";
import { emitScalars } from "../scalar/emit.ts";
import { MslMachine } from "./machine.ts";

/** A kernel that is launched in parts has one more argument: the number of the part's first group. */
export function mslSource(kernel: Kernel, isInParts = false): string {
  const machine = new MslMachine(kernel);
  emitScalars(kernel, machine);
  return machine.finish(isInParts);
}

/** Writes the Metal Shading Language. That text is what Metal loads, and Metal keeps a cache of its own. */
export const mslCompiler: Compiler = {
  identity: "MSL 3.0",
  substitutes: [],
  source: (kernel) => mslSource(kernel),
  compile: (source) => new TextEncoder().encode(source),
  assembly: (source) => source,
};
