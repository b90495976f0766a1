import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const TOOLS = fileURLToPath(new URL("../tools.sh", import.meta.url));

export interface ModuleParts {
  capabilities?: string[];
  declarations?: string;
  groupSize?: number;
  subgroupSize?: number;
}

const CONSTANTS = [0, 1, 2, 3, 4, 7, 272].map((value) => `%${value}u = OpConstant %word ${value}`).join("\n");

/**
 * A module whose kernel takes two pointers to words, `%out` and `%in`. `%item`, `%local`, `%lane` and
 * `%subgroup` are words, `%outAt` and `%inAt` point at the work-item's own element, and `%7u` is the word 7.
 */
export function spirv(body: string, parts: ModuleParts = {}): Buffer {
  const { capabilities = [], declarations = "", groupSize = 1, subgroupSize } = parts;
  const required = ["Addresses", "Kernel", "Int64", "SubgroupDispatch", "SubgroupShuffleINTEL"];
  const source = `${[...required, ...capabilities].map((name) => `OpCapability ${name}`).join("\n")}
    OpExtension "SPV_INTEL_subgroups"
    %opencl = OpExtInstImport "OpenCL.std"
    OpMemoryModel Physical64 OpenCL
    OpEntryPoint Kernel %main "main_kernel" %globalId %localId %laneId %subgroupId
    OpExecutionMode %main LocalSize ${groupSize} 1 1
    OpExecutionMode %main ContractionOff
    ${subgroupSize ? `OpExecutionMode %main SubgroupSize ${subgroupSize}` : ""}
    OpDecorate %globalId BuiltIn GlobalInvocationId
    OpDecorate %localId BuiltIn LocalInvocationId
    OpDecorate %laneId BuiltIn SubgroupLocalInvocationId
    OpDecorate %subgroupId BuiltIn SubgroupId
    %void = OpTypeVoid  %bool = OpTypeBool  %word = OpTypeInt 32 0  %long = OpTypeInt 64 0  %float = OpTypeFloat 32
    %triple = OpTypeVector %long 3
    %inputTriple = OpTypePointer Input %triple  %inputWord = OpTypePointer Input %word
    %pointer = OpTypePointer CrossWorkgroup %word
    %signature = OpTypeFunction %void %pointer %pointer
    ${CONSTANTS}
    %globalId = OpVariable %inputTriple Input  %localId = OpVariable %inputTriple Input
    %laneId = OpVariable %inputWord Input  %subgroupId = OpVariable %inputWord Input
    ${declarations}
    %main = OpFunction %void None %signature
    %out = OpFunctionParameter %pointer  %in = OpFunctionParameter %pointer
    %entry = OpLabel
    %globals = OpLoad %triple %globalId  %global = OpCompositeExtract %long %globals 0  %item = OpUConvert %word %global
    %locals = OpLoad %triple %localId  %localX = OpCompositeExtract %long %locals 0  %local = OpUConvert %word %localX
    ${subgroupSize ? "%lane = OpLoad %word %laneId  %subgroup = OpLoad %word %subgroupId" : ""}
    %outAt = OpPtrAccessChain %pointer %out %global  %inAt = OpPtrAccessChain %pointer %in %global
    ${body}
    OpReturn
    OpFunctionEnd`;
  const command = 'source "$0" && "$installed/bin/spirv-as" --target-env spv1.2 -o - -';
  return execFileSync("bash", ["-c", command, TOOLS], { input: source });
}
