import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { kindOf, onEachDevice } from "./harness/devices.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** Sizes that fill no tile, group or vector exactly. */
const SIZES = { mandelbrot: 41, "tiled-matmul": 19, histogram: 20_001, nbody: 37 };

/** The guide's examples as one program, in which each `// => value` and `// throws Name` is an assertion. */
function programOf(guide: string): string {
  const blocks = [...readFileSync(`${ROOT}/${guide}`, "utf8").matchAll(/^```js\n(.*?)^```$/gms)].map(([, code]) =>
    code
      .replace(/^(.+); \/\/ => (.+)$/gm, "assert.deepEqual($1, $2); checked++;")
      .replace(/^(.+); \/\/ throws (\w+)$/gm, "assert.throws(() => $1, lw.$2); checked++;"),
  );
  return `import assert from "node:assert/strict";
    import * as lw from "lanewise";
    let checked = 0;
    ${blocks.map((code) => `{\n${code}}`).join("\n")}
    console.log("Checked", checked);`;
}

onEachDevice(({ device }) => {
  const node = async (...parameters: string[]) => {
    const env = { ...process.env, LANEWISE_DEVICE: device };
    return (await promisify(execFile)(process.execPath, parameters, { cwd: ROOT, env })).stdout;
  };

  test.each(Object.entries(SIZES))("the example %s agrees with plain JavaScript", async (name, size) => {
    expect(await node(`examples/${name}.js`, String(size))).toContain(
      `on ${kindOf(device)} agree with plain JavaScript`,
    );
  });

  test("the guide to kernels gives the results that it shows", async () => {
    const guide = "docs/kernels.md";
    const claims = readFileSync(`${ROOT}/${guide}`, "utf8").match(/\/\/ (=>|throws) /g);
    expect(await node("--input-type=module", "--eval", programOf(guide))).toContain(`Checked ${claims?.length}\n`);
  });
});
