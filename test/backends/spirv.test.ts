import { execFileSync } from "node:child_process";
import { SpirvCompiler } from "@lanewise/compiler";
import { expect } from "vitest";
import { ELEMENT_TYPES, everyInstruction } from "./every-instruction.ts";
import { inRepository, testUnless, whyNoStandIn } from "./harness.ts";

const test = testUnless(whyNoStandIn("oneapi"));

/** Runs one of Khronos's tools, which the stand-in installs, on some input. It must succeed. */
function khronos(tool, input) {
  const tools = inRepository("test/stand-ins/oneapi/tools.sh");
  return execFileSync("bash", ["-c", `source "$1"; "$installed"/bin/${tool} --target-env spv1.2 -`, tools, tools], {
    input,
  });
}

const GENERATOR = 2;

for (const type of ELEMENT_TYPES) {
  test(`every instruction on ${type} assembles as it does with spirv-as, and passes spirv-val`, () => {
    const compiler = new SpirvCompiler(16);
    const source = compiler.source(everyInstruction(type));
    const binary = compiler.compile(source);
    const words = (bytes) => [...new Uint32Array(Uint8Array.from(bytes).buffer)].toSpliced(GENERATOR, 1);
    expect(words(binary)).toEqual(words(khronos("spirv-as -o -", source)));
    expect(khronos("spirv-val", binary).toString()).toBe("");
  });
}
