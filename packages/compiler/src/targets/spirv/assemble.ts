/** The numbers of the names that we write, from the SPIR-V specification. A test compares the result with `spirv-as`. */
// biome-ignore format: a table
const WORDS: Readonly<Record<string, number>> = {
  OpUndef: 1, OpExtension: 10, OpExtInstImport: 11, OpExtInst: 12, OpMemoryModel: 14, OpEntryPoint: 15,
  OpExecutionMode: 16, OpCapability: 17, OpDecorate: 71,

  OpTypeVoid: 19, OpTypeBool: 20, OpTypeInt: 21, OpTypeFloat: 22, OpTypeVector: 23, OpTypeArray: 28, OpTypePointer: 32,
  OpTypeFunction: 33, OpConstantTrue: 41, OpConstantFalse: 42, OpConstant: 43, OpConstantComposite: 44,

  OpFunction: 54, OpFunctionParameter: 55, OpFunctionEnd: 56, OpLabel: 248, OpBranch: 249, OpBranchConditional: 250,
  OpReturn: 253,

  OpVariable: 59, OpLoad: 61, OpStore: 62, OpInBoundsPtrAccessChain: 70, OpCompositeExtract: 81, OpCompositeInsert: 82,

  OpConvertFToU: 109, OpConvertFToS: 110, OpConvertSToF: 111, OpConvertUToF: 112, OpUConvert: 113, OpSConvert: 114,
  OpFConvert: 115, OpBitcast: 124,

  OpFNegate: 127, OpIAdd: 128, OpFAdd: 129, OpISub: 130, OpFSub: 131, OpIMul: 132, OpFMul: 133,
  OpUDiv: 134, OpSDiv: 135, OpFDiv: 136, OpUMod: 137, OpSRem: 138,

  OpLogicalEqual: 164, OpLogicalNotEqual: 165, OpLogicalOr: 166, OpLogicalAnd: 167, OpSelect: 169,
  OpIEqual: 170, OpINotEqual: 171, OpULessThan: 176, OpSLessThan: 177, OpULessThanEqual: 178, OpSLessThanEqual: 179,
  OpFOrdEqual: 180, OpFUnordNotEqual: 183, OpFOrdLessThan: 184, OpFOrdLessThanEqual: 188,

  OpShiftRightLogical: 194, OpShiftRightArithmetic: 195, OpShiftLeftLogical: 196, OpBitwiseOr: 197, OpBitwiseXor: 198,
  OpBitwiseAnd: 199,

  OpControlBarrier: 224, OpAtomicExchange: 229, OpAtomicCompareExchange: 230, OpAtomicIAdd: 234, OpAtomicSMin: 236,
  OpAtomicUMin: 237, OpAtomicSMax: 238, OpAtomicUMax: 239, OpAtomicAnd: 240, OpAtomicOr: 241, OpAtomicXor: 242,
  OpSubgroupShuffleINTEL: 5571, OpSubgroupShuffleXorINTEL: 5574,

  // Capabilities. The execution model `Kernel` has the same number as the capability.
  Addresses: 4, Linkage: 5, Kernel: 6, Float64: 10, Int64: 11, Int64Atomics: 12, Int16: 22, Int8: 39,
  SubgroupDispatch: 58, SubgroupShuffleINTEL: 5568,
  // Models and execution modes
  Physical64: 2, OpenCL: 2, LocalSize: 17, ContractionOff: 31, SubgroupSize: 35,
  // Storage classes
  UniformConstant: 0, Input: 1, Workgroup: 4, CrossWorkgroup: 5, Function: 7,
  // Decorations and other operands
  BuiltIn: 11, Constant: 22, SaturatedConversion: 28, LinkageAttributes: 41, Import: 1, None: 0, Aligned: 2,
  WorkgroupId: 26, LocalInvocationId: 27, SubgroupId: 40, SubgroupLocalInvocationId: 41,
  // The instruction set OpenCL.std
  ceil: 12, copysign: 13, fabs: 23, floor: 25, fma: 26, rint: 53, sqrt: 61, trunc: 66,
};

const MAGIC = 0x07230203;
/** Level Zero's specification stops at 1.2, and so do Intel's long-term drivers. */
const VERSION = 0x010200;

/** The instructions that have a result but no type for it. */
const UNTYPED = /^Op(Type|Label|ExtInstImport)/;

/** The binary form of assembly that we wrote ourselves. No string in it has a space or a semicolon. */
export function assemble(source: string): Uint8Array {
  const ids = new Map<string, number>();
  const words = [MAGIC, VERSION, 0, 0, 0];

  function wordsOf(token: string): number[] {
    if (token[0] === '"') {
      const text = new Uint32Array(Math.floor((token.length - 2) / 4) + 1);
      new TextEncoder().encodeInto(token.slice(1, -1), new Uint8Array(text.buffer));
      return [...text];
    }
    if (token[0] === "%" && !ids.has(token)) ids.set(token, ids.size + 1);
    const word = ids.get(token) ?? WORDS[token] ?? Number(token.replace("!", ""));
    if (Number.isNaN(word)) throw new Error(`Invalid SPIR-V: ${token} has no number.`);
    return [word];
  }

  for (const line of source.split("\n")) {
    const tokens = line.split(";", 1)[0].trim().split(" ");
    if (tokens[0] === "") continue;
    const [result] = tokens[1] === "=" ? tokens.splice(0, 2) : [];
    const [name, ...operands] = tokens;
    if (result) operands.splice(UNTYPED.test(name) ? 0 : 1, 0, result);
    const body = operands.flatMap(wordsOf);
    words.push(((body.length + 1) << 16) | wordsOf(name)[0], ...body);
  }
  words[3] = ids.size + 1;
  return new Uint8Array(Uint32Array.from(words).buffer);
}
