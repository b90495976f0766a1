export { Builder, type Cell, type Input, Term } from "./ir/builder.ts";
export { type AccessHints, isMemory, type Kernel, type Memory } from "./ir/nodes.ts";
export { printKernel } from "./ir/print.ts";
export * from "./ir/types.ts";
export { verify } from "./ir/verify.ts";
export { compileJs, type JsKernel } from "./targets/js/emit.ts";
