import { spawnSync } from "node:child_process";
import { DeviceError, diskCache, PRECOMPILE_SETTING, targetNamed } from "@lanewise/core";
import "./index.ts";

export interface PrecompileOptions {
  readonly target?: readonly string[];
  readonly cacheDir?: string;
}

/** Runs a script, which leaves its kernels in the cache: for its own devices, and for the targets. Gives its status. */
export function precompile(script: string, args: readonly string[], options: PrecompileOptions): number {
  const { target: targets = [], cacheDir } = options;
  if (cacheDir !== undefined) process.env.LANEWISE_CACHE_DIR = cacheDir;
  for (const name of targets) {
    if (targetNamed("precompile", name).needsDevice)
      throw new DeviceError(`precompile: only its driver can compile for ${name}. Run on that GPU, with no --target.`);
  }
  // A program shrugs off a cache that it cannot write, but here that is the whole job.
  const cache = diskCache();
  if (!cache) throw new DeviceError("precompile: the cache is turned off. Name a folder with --cache-dir.");
  const fault = cache.whyUnwritable();
  if (fault) throw new DeviceError(`precompile: cannot fill ${cache.path}: ${fault}.`);

  const earlier = new Set(cache.entries().map(({ path }) => path));
  const env = { ...process.env, LANEWISE_CACHE_DIR: cache.path, [PRECOMPILE_SETTING]: targets.join() };
  const { status, signal } = spawnSync(process.execPath, ["--", script, ...args], { env, stdio: "inherit" });
  const entries = cache.entries();
  const added = entries.filter(({ path }) => !earlier.has(path)).length;
  if (status !== 0) console.error(`precompile: ${script} ended with ${status ?? signal}, so kernels may be missing.`);
  console.error(`${cache.path} has ${entries.length} kernels, of which ${added} are new.`);
  return status ?? 1;
}
