import { existsSync, lstatSync, readdirSync, realpathSync } from "node:fs";
import { join, relative } from "node:path";
import { MANIFEST, ROOT, run } from "../commands.js";

// Large, and used by neither the tests that run there nor the benchmarks.
const LEFT_OUT = [
  "@arethetypeswrong/cli",
  "publint",
  "ndarray-pixels",
  "@biomejs/biome",
  "@vitest/coverage-istanbul",
  "@vitest/coverage-v8",
  "tsdown",
  "vega-datasets",
];

/** The sources and the build, as paths from the root. */
export function projectFiles() {
  const sources = run(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]).split("\0");
  const workspaceLinks = readdirSync(join(ROOT, "packages")).map((name) => `packages/${name}/node_modules`);
  const paths = [...sources, ...workspaceLinks, "dist", MANIFEST.imports["#addon"]];
  return paths.filter((path) => path && existsSync(join(ROOT, path)));
}

/** The links to the dependencies, and the folders of pnpm's that they lead to, directly or not. */
export function dependencyFiles() {
  const names = Object.keys({ ...MANIFEST.dependencies, ...MANIFEST.devDependencies });
  const links = names.filter((name) => !LEFT_OUT.includes(name)).map((name) => `node_modules/${name}`);
  const folders = new Set(links.map(folderBehind));
  // A set's loop also visits what is added during it.
  for (const folder of folders) for (const link of linksIn(folder)) folders.add(folderBehind(link));
  return [...links, ...folders];
}

/** The folder that holds a package, beside links to its own dependencies. */
function folderBehind(link) {
  return relative(ROOT, realpathSync(join(ROOT, link))).match(/^.*\/node_modules(?=\/)/)[0];
}

function linksIn(folder) {
  return readdirSync(join(ROOT, folder)).flatMap((name) => {
    const path = join(folder, name);
    if (name.startsWith("@")) return linksIn(path);
    return lstatSync(join(ROOT, path)).isSymbolicLink() && existsSync(join(ROOT, path)) ? [path] : [];
  });
}
