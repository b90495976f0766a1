import type { Kernel } from "../ir/nodes.ts";

/** Compiles for one kind of processor, which need not be present. The source and the identity decide the code. */
export interface Compiler {
  /** Everything other than the source that the code depends on. */
  readonly identity: string;
  /** The identities of other compilers whose code this processor can also run. */
  readonly substitutes: readonly string[];
  /** A lowered kernel as text, such as LLVM assembly. It is quick, where compiling is slow. */
  source(kernel: Kernel): string;
  /** The bytes that a driver loads. */
  compile(source: string): Uint8Array;
  /** The same code as text. */
  assembly(source: string): string;
}
