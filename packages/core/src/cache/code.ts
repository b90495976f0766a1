import { type Compiler, digest } from "@lanewise/compiler";
import manifest from "../../../../package.json" with { type: "json" };
import { countSetting } from "../device/settings.ts";
import { counters } from "../device/stats.ts";
import { CacheFolder, cachePath } from "./folder.ts";

const DEFAULT_LIMIT = 256 * 2 ** 20;

let folder: CacheFolder | null | undefined;

/** The disk cache, unless it is turned off. The settings are read once. */
export function diskCache(): CacheFolder | null {
  if (folder === undefined) {
    const path = cachePath();
    folder = path ? new CacheFolder(path, countSetting("LANEWISE_CACHE_LIMIT") ?? DEFAULT_LIMIT) : null;
  }
  return folder;
}

// The source is all that our own code decides, so two builds of one version cannot be given each other's mistakes.
const keyOf = (identity: string, source: string): string =>
  digest(`lanewise ${manifest.version}\n${identity}\n`, source).toString("hex");

/** The code for a source: from the disk if it is there, and otherwise compiled and left there. */
export function cachedCode(compiler: Compiler, source: string): Uint8Array {
  const cache = diskCache();
  for (const identity of [compiler.identity, ...compiler.substitutes]) {
    const found = cache?.read(keyOf(identity, source));
    if (!found) continue;
    counters.diskCacheHits++;
    return found;
  }
  const code = compiler.compile(source);
  counters.kernelsCompiled++;
  cache?.write(keyOf(compiler.identity, source), code);
  return code;
}
