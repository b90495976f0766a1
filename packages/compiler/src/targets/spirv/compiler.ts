import type { Kernel } from "../../ir/nodes.ts";
import type { Compiler } from "../compiler.ts";
import { emitScalars, usesSubgroups } from "../scalar/emit.ts";
import { assemble } from "./assemble.ts";
import { SpirvMachine } from "./machine.ts";

/** Writes SPIR-V for devices that offer subgroups of one size. */
export class SpirvCompiler implements Compiler {
  readonly identity: string = "SPIR-V";
  readonly substitutes = [];
  private readonly subgroupSize: number;

  constructor(subgroupSize: number) {
    this.subgroupSize = subgroupSize;
  }

  source(kernel: Kernel): string {
    const machine = new SpirvMachine(usesSubgroups(kernel) ? this.subgroupSize : undefined);
    emitScalars(kernel, machine);
    return machine.finish(kernel);
  }

  compile(source: string): Uint8Array {
    return assemble(source);
  }

  assembly(source: string): string {
    return source;
  }
}
