import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
/** A package may import only those in earlier layers. */
const LAYERS = [["native"], ["compiler"], ["core"], ["cpu", "cuda", "metal", "oneapi"], ["distributed"]];

const files = LAYERS.flat().flatMap((name) => {
  const folder = join(ROOT, "packages", name, "src");
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".ts"))
    .map((file) => ({ name, path: join(folder, file) }));
});
const importsOf = (path) => [...readFileSync(path, "utf8").matchAll(/ from "([^"]+)";/g)].map(([, target]) => target);
const layerOf = (name) => LAYERS.findIndex((layer) => layer.includes(name));

test("packages import one way", () => {
  const upwards = files.flatMap(({ name, path }) =>
    importsOf(path)
      .filter((target) => target.startsWith("@lanewise/") && layerOf(target.split("/")[1]) >= layerOf(name))
      .map((target) => `${relative(ROOT, path)} imports ${target}`),
  );
  expect(files.length).toBeGreaterThan(50);
  expect(upwards).toEqual([]);
});

test("no files import each other in a cycle, even for types", () => {
  const cycles = [];
  const finished = new Set();
  function visit(path, trail) {
    if (trail.includes(path))
      cycles.push([...trail.slice(trail.indexOf(path)), path].map((each) => relative(ROOT, each)));
    if (trail.includes(path) || finished.has(path)) return;
    for (const target of importsOf(path))
      if (target.startsWith(".")) visit(join(dirname(path), target), [...trail, path]);
    finished.add(path);
  }
  for (const { path } of files) visit(path, []);
  expect(cycles).toEqual([]);
});
