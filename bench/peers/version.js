import { readFileSync } from "node:fs";

/** Read from the file, since not every package exports its manifest. */
export function versionOf(name) {
  return JSON.parse(readFileSync(new URL(`node_modules/${name}/package.json`, import.meta.url), "utf8")).version;
}
