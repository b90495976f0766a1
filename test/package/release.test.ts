import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { testUnless, whyNoStandIn, withStandIn } from "../backends/harness.ts";
import { INSTALL_TIMEOUT, newProject, PROGRAM_RESULTS, ROOT, run } from "./user.ts";

const has = (program: string): boolean => spawnSync(program, ["--version"]).status === 0;
const PNPM = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).packageManager;
const PLATFORM_PACKAGE = `node_modules/@lanewise/llvm-${process.platform}-${process.arch}`;

const INSTALLS = {
  npm: ["npm", "install", "--prefer-offline", "--ignore-scripts"],
  pnpm: ["npx", "--yes", PNPM, "add", "--prefer-offline", "--ignore-scripts"],
  "npm with scripts and no compiler": ["env", "CXX=false", "npm", "install", "--prefer-offline"],
};

describe.runIf(process.env.LANEWISE_TEST_FULL === "1" && has("llvm-config-22"))("the release", () => {
  let scratch: string;
  const projectOf = (name: string) => join(scratch, name);

  beforeAll(async () => {
    scratch = mkdtempSync(join(tmpdir(), "lanewise-release-"));
    const release = join(scratch, "release");
    // It fails unless publint, attw and the limit on the size are met.
    await run(ROOT, process.execPath, "scripts/release.js", release);
    const tarballs = readdirSync(release).map((name) => join(release, name));
    for (const [name, [program, ...parameters]] of Object.entries(INSTALLS)) {
      newProject(projectOf(name));
      await run(projectOf(name), program, ...parameters, ...tarballs);
    }
  }, INSTALL_TIMEOUT);
  afterAll(() => rmSync(scratch, { recursive: true }), INSTALL_TIMEOUT);

  async function expectToWork(project: string, node: string): Promise<void> {
    const { addon, llvm } = JSON.parse(
      await run(project, node, "node_modules/lanewise/dist/cli.js", "doctor", "--json"),
    );
    expect([addon, llvm.path]).toEqual([
      expect.stringContaining("/prebuilds/"),
      expect.stringContaining(PLATFORM_PACKAGE),
    ]);
    expect(JSON.parse(await run(project, node, "program.js"))).toEqual(PROGRAM_RESULTS);
    for (const [format, file] of Object.entries({ esm: "out/bundle.mjs", cjs: "out/bundle.cjs" })) {
      const flags = ["--bundle", "--platform=node", `--format=${format}`, `--outfile=${file}`];
      await run(project, join(ROOT, "node_modules/.bin/esbuild"), "program.js", ...flags);
      expect(JSON.parse(await run(project, node, file))).toEqual(PROGRAM_RESULTS);
    }
  }

  const selftest = (device: string, node = process.execPath) => [
    ...["env", "LANEWISE_CACHE_DIR=none", node, "node_modules/lanewise/dist/cli.js"],
    ...["selftest", "--device", device, "--timeout", "500"],
  ];

  test.each(Object.keys(INSTALLS))("runs on its own addon and libLLVM, bundled or not, under %s", (name) =>
    expectToWork(projectOf(name), process.execPath),
  );

  for (const major of [20, 22, 24]) {
    testUnless(!has("micromamba") && "micromamba is not installed.")(
      `passes the self-test on Node ${major}`,
      async () => {
        const prefix = join(ROOT, `.cache/node-${major}`);
        const node = join(prefix, "bin/node");
        if (!existsSync(node))
          await run(ROOT, "micromamba", "create", "-yp", prefix, "-c", "conda-forge", `nodejs=${major}`);
        await expectToWork(projectOf("npm"), node);
        const [program, ...parameters] = selftest("cpu", node);
        expect(await run(projectOf("npm"), program, ...parameters)).toContain("PASSED");
      },
      INSTALL_TIMEOUT,
    );
  }

  testUnless(whyNoStandIn("cuda"))(
    "writes PTX that passes the self-test on the stand-in",
    async () => {
      const [program, ...parameters] = [...withStandIn("cuda"), ...selftest("cuda")];
      expect(await run(projectOf("pnpm"), program, ...parameters)).toContain("PASSED");
    },
    INSTALL_TIMEOUT,
  );

  test("has the licence, and every function of the whole libLLVM's that the bundle names", async () => {
    const namesIn = (text: string) => new Set(text.match(/\bLLVM[A-Z]\w+/g));
    const exportsOf = async (path: string) => namesIn(await run(ROOT, "nm", "--dynamic", "--defined-only", path));
    const folder = join(projectOf("npm"), PLATFORM_PACKAGE);
    const minimal = await exportsOf(join(folder, "libLLVM.so"));
    const whole = await exportsOf((await run(ROOT, "llvm-config-22", "--libfiles", "--link-shared")).trim());
    const named = [...namesIn(readFileSync(join(ROOT, "dist/library.js"), "utf8"))].filter((name) => whole.has(name));
    expect(named).toContain("LLVMOrcDisposeLLJIT");
    expect(named.filter((name) => !minimal.has(name))).toEqual([]);
    expect(readFileSync(join(folder, "LICENSE"), "utf8")).toMatch(/LLVM Exceptions.*TERMS AND CONDITIONS/s);
  });
});
