import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { MANIFEST, ROOT, run } from "../commands.js";
import { writeElementwiseFunctions } from "../reference/elementwise-functions.js";
import { unlessUpToDate } from "../up-to-date.js";

// Progress goes to stderr, since `npm pack` prints its result on stdout.

export function installDependencies() {
  const contents = (path) => existsSync(join(ROOT, path)) && readFileSync(join(ROOT, path), "utf8");
  // pnpm keeps a copy of the lock file that it last installed from.
  if (contents("node_modules/.pnpm/lock.yaml") === contents("pnpm-lock.yaml")) return;
  console.error("Installing dependencies…");
  const flags = ["--frozen-lockfile", "--ignore-scripts", "--prod=false", "--config.confirmModulesPurge=false"];
  // The flags of an enclosing `npm pack --dry-run` or `npm install --global` must not reach this install.
  const { npm_config_dry_run, npm_config_global, ...env } = process.env;
  run(["npx", "--yes", MANIFEST.packageManager, "install", ...flags], { env });
}

export function buildAddon() {
  const inputs = ["packages/native/addon", "packages/native/binding.gyp", "packages/native/install.js"];
  unlessUpToDate("addon", { inputs, outputs: [MANIFEST.imports["#addon"]] }, () => {
    console.error("Compiling the native addon…");
    // Through npm, which puts its own node-gyp on the PATH.
    run(["npm", "run", "install"]);
  });
}

export function bundle() {
  writeElementwiseFunctions();
  const sources = readdirSync(join(ROOT, "packages")).map((name) => `packages/${name}/src`);
  const inputs = [
    "src",
    ...sources,
    "package.json",
    "pnpm-lock.yaml",
    "tsconfig.json",
    "tsdown.config.js",
    "scripts/reference/namespace-comments.js",
  ];
  unlessUpToDate("bundle", { inputs, outputs: ["dist/index.js", "dist/index.d.ts", "dist/cli.js"] }, () => {
    console.error("Bundling…");
    run(["node_modules/.bin/tsdown"]);
  });
}
