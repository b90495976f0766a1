import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { type TransformOptions, transformSync } from "esbuild";
import { type MinifyOptions, minify_sync } from "terser";
import ts from "typescript";
import { afterAll, beforeAll, expect, test } from "vitest";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const SOURCE = readFileSync(join(ROOT, "test/toolchains/program.ts"), "utf8");

/** A user's project, with the built package installed. */
let project: string;

beforeAll(() => {
  project = mkdtempSync(join(tmpdir(), "lanewise-toolchains-"));
  mkdirSync(join(project, "node_modules"));
  symlinkSync(ROOT, join(project, "node_modules/lanewise"));
  for (const name of ["vitest", "@vitest"])
    symlinkSync(join(ROOT, "node_modules", name), join(project, "node_modules", name));
  const files = {
    "package.json": '{ "type": "module" }',
    "program.ts": SOURCE,
    "program.test.js": 'import "./program.ts"; import { test } from "vitest"; test("loads", () => {});',
    "vitest.config.js":
      "export default { test: { disableConsoleIntercept: true, server: { deps: { external: [/dist/] } } } };",
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(project, name), text);
});

afterAll(() => rmSync(project, { recursive: true, force: true }));

/** `trace` is in the functions' text only if the tool really did rewrite them. */
async function expectSameAsJavaScript(args: string[], trace: RegExp): Promise<string> {
  const env = { ...process.env, LANEWISE_DEVICE: "cpu", NO_COLOR: "1" };
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: project, env, timeout: 100_000 });
  const { found, expected, text } = JSON.parse(stdout.match(/\{"found".*/)?.[0] ?? stdout);
  expect(found).toEqual(expected);
  expect(text).toMatch(trace);
  return stdout;
}

const tsc = (target: ts.ScriptTarget) => ts.transpile(SOURCE, { target, module: ts.ModuleKind.ES2020 });
const esbuild = (options: TransformOptions) => transformSync(SOURCE, { loader: "ts", format: "esm", ...options }).code;
const terser = (code: string, options?: MinifyOptions) =>
  minify_sync(code, { module: true, ...options }).code as string;

test.each<[string, () => string, RegExp]>([
  ["tsc", () => tsc(ts.ScriptTarget.ES2022), /limit = 20/],
  ["tsc for ES2015", () => tsc(ts.ScriptTarget.ES2015), /Math\.pow/],
  ["tsc for ES5", () => tsc(ts.ScriptTarget.ES5), /limit === void 0/],
  ["esbuild, minified", () => esbuild({ minify: true }), /\(\w,\w=20\)/],
  ["esbuild, minified with names kept", () => esbuild({ minify: true, keepNames: true }), /,"square"\)/],
  ["terser", () => terser(tsc(ts.ScriptTarget.ES2022), { compress: { passes: 3 } }), /\(\w,\w=20\)/],
  ["terser on ES5", () => terser(tsc(ts.ScriptTarget.ES5)), /void 0===\w&&/],
])("functions and kernels work after %s", async (_, build, trace) => {
  writeFileSync(join(project, "built.js"), build());
  await expectSameAsJavaScript(["built.js"], trace);
});

test("functions and kernels work under tsx", async () => {
  await expectSameAsJavaScript([join(ROOT, "node_modules/tsx/dist/cli.mjs"), "program.ts"], /__name\(/);
});

test.each([
  ["v8", /limit = 20/],
  ["istanbul", /cov_/],
])("functions and kernels work under vitest with %s coverage", async (provider, trace) => {
  const vitest = [join(ROOT, "node_modules/vitest/vitest.mjs"), "run", "--coverage", `--coverage.provider=${provider}`];
  expect(await expectSameAsJavaScript([...vitest, "--coverage.reporter=text-summary"], trace)).toMatch(
    /Statements +: \d/,
  );
});
