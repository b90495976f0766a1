// What Intel's compiler makes of valid SPIR-V, read from its own listing, since no GPU can run it here.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SpirvCompiler } from "@lanewise/compiler";
import * as lw from "lanewise";
import { expect } from "vitest";
import { BUILD_FLAGS } from "../../packages/oneapi/src/modules.ts";
import { inFolder, testUnless } from "./harness.ts";

const test = testUnless(spawnSync("ocloc", ["--help"]).error && "ocloc is missing; run .ci/install-libraries");

/** How many float minima and maxima the machine code has. Those drop a NaN. */
const extremesIn = (source, model) =>
  inFolder((cwd) => {
    writeFileSync(join(cwd, "input.spv"), new SpirvCompiler(16).compile(source));
    const env = { ...process.env, IGC_ShaderDumpEnable: "1", IGC_DumpToCustomDir: cwd };
    const command = ["compile", "-spirv_input", "-file", "input.spv", "-device", model, "-options", BUILD_FLAGS];
    expect(spawnSync("ocloc", command, { cwd, env }).status).toBe(0);
    const listing = readFileSync(
      join(
        cwd,
        readdirSync(cwd).find((name) => name.endsWith(".asm")),
      ),
      "utf8",
    );
    return listing.match(/\bsel .*\((lt|ge)\).*:f\b/g)?.length ?? 0;
  });

const floats = () => lw.array(Float32Array.of(1, 2, 3, 4), { device: "reference" });

const least = lw.kernel((t, a) => {
  let least = a[0];
  for (let i = 1; i < a.length; i++) if (a[i] < least) least = a[i];
  t.atomicMin(a, 0, least);
});

for (const model of ["tgllp", "dg2", "pvc"]) {
  test(`a choice between two compared floats does not become a minimum on ${model}`, async () => {
    const [a, b, target] = [floats(), floats(), { target: "spirv" }];
    const choice = lw.explain(lw.where(a.less(b), a, b), target);
    expect(await extremesIn(choice, model)).toBe(0);
    expect(await extremesIn(least.explain(target, a), model)).toBe(0);
    const undisguised = choice.replace(/OpLogicalAnd %bool (\S+) \S+/g, "OpLogicalAnd %bool $1 $1");
    expect(await extremesIn(undisguised, model)).toBeGreaterThan(0);
  });
}
