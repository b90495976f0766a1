import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { ROOT } from "./commands.js";

/** Calls `make`, unless the outputs exist and it last succeeded on inputs (files and folders) with the same contents. */
export function unlessUpToDate(name, { inputs, outputs }, make) {
  const stamp = join(ROOT, ".cache/stamps", name);
  const fingerprint = fingerprintOf(inputs);
  const isComplete = [stamp, ...outputs].every((path) => existsSync(resolve(ROOT, path)));
  if (isComplete && readFileSync(stamp, "utf8") === fingerprint) return;
  make();
  mkdirSync(dirname(stamp), { recursive: true });
  writeFileSync(stamp, fingerprint);
}

function fingerprintOf(inputs) {
  const hash = createHash("sha256").update(`${process.platform} ${process.arch}`);
  for (const file of inputs.flatMap((path) => filesAt(resolve(ROOT, path)))) {
    hash.update(file).update(readFileSync(file));
  }
  return hash.digest("hex");
}

function filesAt(path) {
  if (!existsSync(path)) return [];
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesAt(join(path, name)));
}
