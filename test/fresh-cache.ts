import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Gives each run, and the processes that it starts, an empty disk cache instead of the user's. */
export default function setup() {
  const folder = mkdtempSync(join(tmpdir(), "lanewise-cache-"));
  process.env.LANEWISE_CACHE_DIR = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
