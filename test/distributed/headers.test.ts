import { existsSync } from "node:fs";
import { describe, expect } from "vitest";
import { MPICH, OPEN_MPI, prototypesFor } from "../../packages/distributed/src/mpi-abi.ts";
import { testUnless } from "../backends/harness.ts";
import { aboutPrototypes, askCompiler } from "../backends/headers.ts";

describe.each([
  [MPICH, "mpicxx.mpich"],
  [OPEN_MPI, "mpicxx.openmpi"],
])("the header of $name agrees with", ({ handle, constants }, compiler) => {
  const test = testUnless(existsSync(`/usr/bin/${compiler}`) ? undefined : `${compiler} is not installed.`);
  const agrees = (questions) =>
    expect(questions.map(({ ours }) => ours)).toEqual(askCompiler([compiler], ["mpi.h"], questions));

  test("each binding's name and parameters", () => agrees(aboutPrototypes(prototypesFor(handle))));

  test("each constant", () =>
    agrees(
      Object.entries(constants).map(([name, value]) => {
        const ours = typeof value === "string" ? `&${value}` : value;
        return {
          ours: `${name} 1`,
          question: `std::cout << "${name} " << ((intptr_t)(${name}) == (intptr_t)(${ours}))`,
        };
      }),
    ));
});
