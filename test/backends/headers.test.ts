import { describe, expect, it } from "vitest";
import { CUBLAS, CUBLAS_LIBRARY } from "../../packages/cuda/src/cublas-library.ts";
import { CUFFT, CUFFT_LIBRARY } from "../../packages/cuda/src/cufft-library.ts";
import { CUSOLVER, CUSOLVER_LIBRARY } from "../../packages/cuda/src/cusolver-library.ts";
import { CU, DRIVER_PROTOTYPES } from "../../packages/cuda/src/driver-api.ts";
import { NCCL, NCCL_LIBRARY } from "../../packages/cuda/src/nccl-library.ts";
import { foreignFunction } from "../../packages/native/src/prototypes.ts";
import { PROTOTYPES, ZE } from "../../packages/oneapi/src/level-zero.ts";
import { layoutOf, STRUCTURES } from "../../packages/oneapi/src/structures.ts";
import { testUnless, whyNoStandIn } from "./harness.ts";
import { aboutConstants, aboutPrototypes, askHeaders } from "./headers.ts";

function agreesWith(standIn, headers) {
  const test = testUnless(whyNoStandIn(standIn));
  return (name, questions) =>
    test(name, () => expect(questions.map(({ ours }) => ours)).toEqual(askHeaders(standIn, headers, questions)));
}

describe("NVIDIA's headers agree with", () => {
  const test = agreesWith("cuda", ["cuda.h", "cublas_v2.h", "cusolverDn.h", "cufft.h", "nccl.h"]);
  const libraries = [CUBLAS_LIBRARY, CUSOLVER_LIBRARY, CUFFT_LIBRARY, NCCL_LIBRARY];
  const prototypes = Object.assign({}, DRIVER_PROTOTYPES, ...libraries.map((library) => library.prototypes));
  const constants = Object.assign(
    {},
    CU,
    CUBLAS,
    CUSOLVER,
    CUFFT,
    NCCL,
    ...libraries.map((library) => library.statuses),
  );
  // For C++, the header overloads these two with an older kind of compute type.
  const gemmEx = (stride, count) => {
    const matrix = `void *, cudaDataType, int${stride}`;
    return `cublasStatus_t (*)(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int, const void *,
      const ${matrix}, const ${matrix}, const void *, ${matrix}${count}, cublasComputeType_t, cublasGemmAlgo_t)`;
  };
  const overloads = { cublasGemmEx: gemmEx("", ""), cublasGemmStridedBatchedEx: gemmEx(", long long", ", int") };

  test("each binding's name and parameters", aboutPrototypes(prototypes, overloads));
  test("each constant", aboutConstants(constants));
  it("and the addon knows each type", () => {
    for (const prototype of Object.values({ ...prototypes, ...PROTOTYPES }))
      expect(foreignFunction(0, prototype)).toBeTypeOf("function");
  });
});

describe("Level Zero's header agrees with", () => {
  const test = agreesWith("oneapi", ["level_zero/ze_api.h"]);
  // The header that Debian 12 packages is of version 1.4.
  const { ZE_API_VERSION_1_7, ZE_COMMAND_QUEUE_FLAG_IN_ORDER, ...packaged } = ZE;
  const layouts = Object.entries(STRUCTURES).flatMap(([name, [stype]]) => {
    const { size, places } = layoutOf(name);
    const type = `ze_${name}_t`;
    const fields = Object.entries(places).map(([field, { offset, bytes }]) => ({
      ours: `${name}.${field} ${offset} ${bytes}`,
      question: `std::cout << "${name}.${field} " << offsetof(${type}, ${field}) << " " << sizeof(${type}::${field})`,
    }));
    const question = `std::cout << ZE_STRUCTURE_TYPE_${name.toUpperCase()} << " " << sizeof(${type})`;
    return [{ ours: `${stype} ${size}`, question }, ...fields];
  });

  test("each binding's name and parameters", aboutPrototypes(PROTOTYPES));
  test("each constant that it has", aboutConstants(packaged));
  test("each structure's tag, size and fields", layouts);
});
