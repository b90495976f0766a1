import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BLOCKS, ROOT } from "./pages.ts";
import { FULL, MANUAL_DEVICES, scratchProject } from "./project.ts";

const { folder, write, node } = scratchProject();
const copy = join(folder, "copy");

function copyCheckout(): void {
  const sources = ["src", "packages", "scripts", "test", "package.json", "pnpm-lock.yaml"];
  for (const path of [...sources, "tsconfig.json", "tsdown.config.js", "vitest.config.ts"])
    cpSync(join(ROOT, path), join(copy, path), { recursive: true, verbatimSymlinks: true });
  symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"));
}

test.runIf(FULL)("CONTRIBUTING.md's two edits give a new function on every device", { timeout: 600_000 }, async () => {
  const [declaration, entry] = BLOCKS.filter(({ page, language }) => page === "CONTRIBUTING.md" && language === "ts");
  copyCheckout();
  appendFileSync(join(copy, "packages/core/src/ops/elementwise.ts"), declaration.code);
  const cases = "copy/test/numpy/cases/elementwise.ts";
  write(cases, readFileSync(join(folder, cases), "utf8").replace("cases: Case[] = [\n", `$&${entry.code}`));

  await node("cpu", "--input-type=module", "--eval", '(await import("./copy/scripts/setup/build-steps.js")).bundle();');
  const env = { ...process.env, LANEWISE_TEST_DEVICES: MANUAL_DEVICES.join(), NO_COLOR: "1" };
  const filter = ["numpy.test", "-t", "heaviside"];
  const report = execFileSync("node_modules/.bin/vitest", ["run", ...filter], { cwd: copy, env, encoding: "utf8" });
  expect(report).toMatch(new RegExp(`Tests +${MANUAL_DEVICES.length} passed`));

  write(
    "copy/use.ts",
    `import * as lw from "./dist/index.js";
    const x = lw.array([-2, 0, 3], { dtype: "int8" });
    const steps: lw.NDArray<"float32">[] = [lw.heaviside(x, 1), x.heaviside(0)];
    console.log(JSON.stringify(steps));`,
  );
  const compiler = join(ROOT, "node_modules/typescript/bin/tsc");
  await node("cpu", compiler, "--strict", "--skipLibCheck", "--module", "nodenext", "copy/use.ts");
  for (const device of MANUAL_DEVICES) expect(await node(device, "copy/use.js")).toBe("[[0,1,1],[0,0,1]]\n");
});
