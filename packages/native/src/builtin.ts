import { installed } from "./installed.ts";

interface Builtins {
  child_process: typeof import("node:child_process");
  crypto: typeof import("node:crypto");
  v8: typeof import("node:v8");
  vm: typeof import("node:vm");
  worker_threads: typeof import("node:worker_threads");
  zlib: typeof import("node:zlib");
}

/** One of Node's modules, loaded on first use, since each would add a millisecond or two to every start. */
export const builtin = <Name extends keyof Builtins>(name: Name): Builtins[Name] => installed()(`node:${name}`);
