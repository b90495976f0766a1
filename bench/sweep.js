// Bundles the sweep with the sources and runs it. tsx would do, but it adds a call to every closure that is made.
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { attempt, ROOT } from "../scripts/commands.js";

/** Lets each module find the files beside its source. */
const keepLocations = {
  name: "keep-locations",
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      loader: "ts",
      contents: readFileSync(path, "utf8").replaceAll("import.meta.url", JSON.stringify(pathToFileURL(path))),
    }));
  },
};

// Within the checkout, where the dependencies are found.
mkdirSync(join(ROOT, ".cache"), { recursive: true });
const outdir = mkdtempSync(join(ROOT, ".cache", "sweep-"));
process.on("exit", () => rmSync(outdir, { recursive: true }));
// A signal ends the child, and this process lives on to clean up.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

await build({
  entryPoints: [join(ROOT, "bench/sweep/main.ts")],
  tsconfig: join(ROOT, "tsconfig.json"),
  bundle: true,
  splitting: true,
  packages: "external",
  platform: "node",
  format: "esm",
  target: "node20",
  plugins: [keepLocations],
  outdir,
});

// Some machines preset these two, which hold OpenBLAS to 60% of its speed.
const { OPENBLAS_CORETYPE, OPENBLAS_L2_SIZE, ...env } = process.env;
const command = [process.execPath, join(outdir, "main.js"), ...process.argv.slice(2)];
process.exitCode = attempt(command, { stdio: "inherit", env: { ...env, TMPDIR: outdir } }).status;
