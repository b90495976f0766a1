import type { Compiler } from "../compiler.ts";
import { emitScalars } from "../scalar/emit.ts";
import { MslMachine } from "./machine.ts";

/** Writes the Metal Shading Language. That text is what Metal loads, and Metal keeps a cache of its own. */
export const mslCompiler: Compiler = {
  identity: "MSL 3.0",
  substitutes: [],
  source(kernel) {
    const machine = new MslMachine(kernel);
    emitScalars(kernel, machine);
    return machine.finish();
  },
  compile: (source) => new TextEncoder().encode(source),
  assembly: (source) => source,
};
