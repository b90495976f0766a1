import { cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inFolder, inRepository, run } from "../backends/harness.ts";

const doctorAt = (root: string, ...options: string[]) => [
  process.execPath,
  join(root, "dist/cli.js"),
  "doctor",
  ...options,
];

/** A copy of the built package, with no addon yet. */
function copyPackage(folder: string): void {
  for (const path of ["dist", "package.json"]) cpSync(inRepository(path), join(folder, path), { recursive: true });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(inRepository("node_modules/commander"), join(folder, "node_modules/commander"));
}

test("without the addon, the doctor gives that one problem, and names the platform package", () =>
  inFolder(async (folder) => {
    copyPackage(folder);
    const { status, stdout } = await run(doctorAt(folder, "--json"));
    expect(status).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      devices: [],
      llvm: null,
      blas: null,
      problems: [expect.stringContaining(`@lanewise/llvm-${process.platform}-${process.arch}`)],
    });
  }));

test("a prebuilt addon that does not load is reported with the loader's reason", () =>
  inFolder(async (folder) => {
    copyPackage(folder);
    const prebuilds = join(folder, `prebuilds/${process.platform}-${process.arch}`);
    mkdirSync(prebuilds, { recursive: true });
    writeFileSync(join(prebuilds, "lanewise.node"), "damaged");
    expect((await run(doctorAt(folder))).stdout).toMatch(/^Problem +.*addon does not load: .*prebuilds/m);
  }));

test("a library that a setting turns off is shown with the setting, and not with a command to install it", async () => {
  const { stdout } = await run(doctorAt(inRepository("")), { LANEWISE_LLVM: "none", LANEWISE_MPI: "none" });
  expect(stdout).toMatch(/^cpu .*, 1 thread\b.*^LLVM +off, since LANEWISE_LLVM=none\. Unset/ms);
  expect(stdout).toMatch(/^MPI +off, since LANEWISE_MPI=none\. Unset that to use it\.$/m);
});

test.runIf(process.platform === "linux")(
  "a library that was not found is shown with where it was looked for, and what was passed over",
  () =>
    inFolder(async (folder) => {
      // These hide the system's, if it has any.
      const names = ["libmpi.so.40", "libmpich.so.12", "libmpi.so.12"];
      mkdirSync(join(folder, "lib"));
      for (const name of names) writeFileSync(join(folder, "lib", name), "damaged");
      const settings = { PATH: join(folder, "bin"), LD_LIBRARY_PATH: join(folder, "lib"), LANEWISE_MPI: "" };
      const { stdout } = await run(doctorAt(inRepository("")), settings);
      expect(stdout).toMatch(/^MPI +not found.*\n +Looked for: libmpi\.so\.40, .*libmpich\.so\.12/m);
      expect(stdout).toContain(`Looked in: ${folder}/lib, the loader's path`);
      expect(stdout).toMatch(/Passed over libmpi\.so\.40: .*file too short/);
      expect(stdout).not.toContain("Passed over libmpi_cray");
    }),
);
