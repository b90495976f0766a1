import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { inFolder } from "../backends/harness.ts";
import { newProject, PROGRAM_RESULTS, ROOT, run } from "./user.ts";

/** As pnpm lays it out: the library's dependencies cannot be reached from the project. */
function bundled(project: string, format: "esm" | "cjs", minify = false): string {
  newProject(project);
  mkdirSync(join(project, "node_modules"));
  symlinkSync(ROOT, join(project, "node_modules/lanewise"));
  const outfile = join(project, "out", format === "esm" ? "bundle.mjs" : "bundle.cjs");
  const entryPoints = [join(project, "program.js")];
  // Or esbuild would take the checkout's `paths` to the sources.
  const options = { tsconfigRaw: {}, logLevel: "error" } as const;
  buildSync({ entryPoints, bundle: true, platform: "node", format, minify, outfile, ...options });
  return outfile;
}

test.each([
  ["esm", false],
  ["cjs", false],
  ["esm", true],
] as const)("an esbuild bundle runs with nothing left external (%s, minified: %s)", (format, minify) =>
  inFolder(async (project) => {
    const bundle = bundled(project, format, minify);
    expect(JSON.parse(await run(project, process.execPath, bundle))).toEqual(PROGRAM_RESULTS);
  }),
);

test("a bundle that is taken away from the package says what it needs", () =>
  inFolder((project) =>
    inFolder(async (elsewhere) => {
      cpSync(bundled(project, "esm"), join(elsewhere, "bundle.mjs"));
      await expect(run(elsewhere, process.execPath, "bundle.mjs")).rejects.toThrow(
        /addon is missing.*@lanewise\/llvm-.*A bundle needs lanewise in a node_modules folder/,
      );
    }),
  ));
