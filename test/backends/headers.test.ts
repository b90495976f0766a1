import { describe, expect } from "vitest";
import { CUBLAS_PROTOTYPES } from "../../packages/cuda/src/cublas-library.ts";
import { CU, DRIVER_PROTOTYPES } from "../../packages/cuda/src/driver-api.ts";
import { PROTOTYPES, ZE } from "../../packages/oneapi/src/level-zero.ts";
import { STRUCTURES, typeOf } from "../../packages/oneapi/src/structures.ts";
import { testUnless, whyNoStandIn } from "./harness.ts";
import { aboutConstants, aboutPrototypes, askHeaders } from "./headers.ts";

function agreesWith(standIn, headers) {
  const test = testUnless(whyNoStandIn(standIn));
  return (name, questions) =>
    test(name, () => expect(questions.map(({ ours }) => ours)).toEqual(askHeaders(standIn, headers, questions)));
}

describe("NVIDIA's headers agree with", () => {
  const test = agreesWith("cuda", ["cuda.h", "cublas_v2.h"]);
  test("each binding's name and parameters", aboutPrototypes({ ...DRIVER_PROTOTYPES, ...CUBLAS_PROTOTYPES }));
  test("each constant", aboutConstants(CU));
});

describe("Level Zero's header agrees with", () => {
  const test = agreesWith("oneapi", ["level_zero/ze_api.h"]);
  // The header that Debian 12 packages is of version 1.4.
  const { ZE_API_VERSION_1_7, ZE_COMMAND_QUEUE_FLAG_IN_ORDER, ...packaged } = ZE;
  const layouts = Object.entries(STRUCTURES).flatMap(([name, [stype]]) => {
    const { size, members } = typeOf(name);
    const type = `ze_${name}_t`;
    const fields = Object.entries(members).map(([field, member]) => ({
      ours: `${name}.${field} ${member.offset} ${member.type.size}`,
      question: `std::cout << "${name}.${field} " << offsetof(${type}, ${field}) << " " << sizeof(${type}::${field})`,
    }));
    const question = `std::cout << ZE_STRUCTURE_TYPE_${name.toUpperCase()} << " " << sizeof(${type})`;
    return [{ ours: `${stype} ${size}`, question }, ...fields];
  });

  test("each binding's name and parameters", aboutPrototypes(PROTOTYPES));
  test("each constant that it has", aboutConstants(packaged));
  test("each structure's tag, size and fields", layouts);
});
