/**
 * Who releases the object that a message returns. We release what is `owned`. What is `borrowed` may go with the
 * autorelease pool, unless we retain it.
 */
export type Ownership = "owned" | "borrowed";

/** The result's type, the parameters' types, and the ownership of an object. */
export type Signature = readonly [result: string, parameters: readonly string[], ownership?: Ownership];

/** Every message that we send, by the class or protocol that declares it. A `+` marks one that goes to the class. */
// biome-ignore format: a table
export const SELECTORS = {
  NSObject: {
    "+alloc": ["id", [], "owned"],
    "+new": ["id", [], "owned"],
    "respondsToSelector:": ["BOOL", ["SEL"]],
  },
  NSString: {
    "+stringWithUTF8String:": ["id", ["const char *"], "borrowed"],
    UTF8String: ["const char *", []],
  },
  NSError: {
    localizedDescription: ["id", [], "borrowed"],
  },
  MTLDevice: {
    name: ["id", [], "borrowed"],
    hasUnifiedMemory: ["BOOL", []],
    "supportsFamily:": ["BOOL", ["NSInteger"]],
    recommendedMaxWorkingSetSize: ["uint64_t", []],
    maxBufferLength: ["NSUInteger", []],
    maxThreadgroupMemoryLength: ["NSUInteger", []],
    newCommandQueue: ["id", [], "owned"],
    "newBufferWithLength:options:": ["id", ["NSUInteger", "NSUInteger"], "owned"],
    "newLibraryWithSource:options:error:": ["id", ["id", "id", "NSError **"], "owned"],
    "newComputePipelineStateWithFunction:error:": ["id", ["id", "NSError **"], "owned"],
  },
  MTLCompileOptions: {
    "setLanguageVersion:": ["void", ["NSUInteger"]],
    "setMathMode:": ["void", ["NSInteger"]],
    "setMathFloatingPointFunctions:": ["void", ["NSInteger"]],
    "setFastMathEnabled:": ["void", ["BOOL"]],
  },
  MTLLibrary: {
    "newFunctionWithName:": ["id", ["id"], "owned"],
  },
  MTLComputePipelineState: {
    maxTotalThreadsPerThreadgroup: ["NSUInteger", []],
    threadExecutionWidth: ["NSUInteger", []],
  },
  MTLBuffer: {
    contents: ["void *", []],
  },
  MTLCommandQueue: {
    commandBuffer: ["id", [], "borrowed"],
  },
  MTLCommandBuffer: {
    computeCommandEncoder: ["id", [], "borrowed"],
    blitCommandEncoder: ["id", [], "borrowed"],
    commit: ["void", []],
    waitUntilCompleted: ["void", []],
    status: ["NSUInteger", []],
    error: ["id", [], "borrowed"],
  },
  MTLCommandEncoder: {
    endEncoding: ["void", []],
  },
  MTLComputeCommandEncoder: {
    "setComputePipelineState:": ["void", ["id"]],
    "setBuffer:offset:atIndex:": ["void", ["id", "NSUInteger", "NSUInteger"]],
    "setBytes:length:atIndex:": ["void", ["void *", "NSUInteger", "NSUInteger"]],
    "dispatchThreadgroups:threadsPerThreadgroup:": ["void", ["MTLSize", "MTLSize"]],
  },
  MTLBlitCommandEncoder: {
    "copyFromBuffer:sourceOffset:toBuffer:destinationOffset:size:": ["void", ["id", "NSUInteger", "id", "NSUInteger", "NSUInteger"]],
  },
  MPSMatrixDescriptor: {
    "+matrixDescriptorWithRows:columns:rowBytes:dataType:": ["id", ["NSUInteger", "NSUInteger", "NSUInteger", "uint32_t"], "borrowed"],
  },
  MPSMatrix: {
    "initWithBuffer:offset:descriptor:": ["id", ["id", "NSUInteger", "id"], "owned"],
  },
  MPSMatrixMultiplication: {
    "initWithDevice:transposeLeft:transposeRight:resultRows:resultColumns:interiorColumns:alpha:beta:":
      ["id", ["id", "BOOL", "BOOL", "NSUInteger", "NSUInteger", "NSUInteger", "double", "double"], "owned"],
    "encodeToCommandBuffer:leftMatrix:rightMatrix:resultMatrix:": ["void", ["id", "id", "id", "id"]],
  },
} as const satisfies Record<string, Record<string, Signature>>;

/** The values that we use from Apple's headers, under their names there. */
export const MTL = {
  MTLGPUFamilyApple1: 1001,
  MTLResourceStorageModeShared: 0,
  MTLLanguageVersion3_0: 0x30000,
  MTLMathModeSafe: 0,
  MTLMathFloatingPointFunctionsPrecise: 1,
  MTLCommandBufferStatusCompleted: 4,
  MTLCommandBufferStatusError: 5,
  MPSDataTypeFloat32: 0x10000020,
} as const;
