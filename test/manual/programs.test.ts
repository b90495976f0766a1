import { transformSync } from "esbuild";
import { expect, test } from "vitest";
import { BLOCKS, PROGRAMS } from "./pages.ts";
import { MANUAL_DEVICES, scratchProject } from "./project.ts";

const { write, node } = scratchProject();

/** Makes an assertion of each `// => value` and `// throws Name`. */
const withAssertions = (code: string) =>
  code
    .replace(/^(.+); \/\/ => (.+)$/gm, "assert.deepEqual($1, $2); globalThis.checked++;")
    .replace(/^(.+); \/\/ throws (\w+)$/gm, "assert.throws(() => $1, lw.$2); globalThis.checked++;");

test("every block is a program, commands, or text that nobody runs", () => {
  expect(BLOCKS.filter(({ language }) => !["js", "ts", "sh", "text"].includes(language))).toEqual([]);
});

test.each(MANUAL_DEVICES)("the manual's programs run on %s, and give the results that they show", async (device) => {
  for (const { name, language, code } of PROGRAMS) {
    const source = `import assert from "node:assert/strict";\n${withAssertions(code)}`;
    write(`${name}.js`, language === "ts" ? transformSync(source, { loader: "ts", target: "node20" }).code : source);
  }
  const imports = PROGRAMS.map(({ name }) => `await import("./${name}.js");`);
  write("all.js", ["globalThis.checked = 0;", ...imports, 'console.log("Checked", checked);'].join("\n"));

  const claims = PROGRAMS.flatMap(({ code }) => code.match(/\/\/ (=>|throws) /g) ?? []);
  expect(claims.length).toBeGreaterThan(20);
  expect(await node(device, "all.js")).toContain(`Checked ${claims.length}\n`);
});
