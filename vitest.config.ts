import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const source = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const packages = ["native", "compiler", "core", "cpu", "cuda", "metal", "oneapi", "distributed"];

export default defineConfig({
  resolve: {
    alias: {
      lanewise: source("src/index.ts"),
      "@lanewise/core/api": source("packages/core/src/api.ts"),
      "@lanewise/core/values": source("packages/core/src/values.ts"),
      ...Object.fromEntries(packages.map((name) => [`@lanewise/${name}`, source(`packages/${name}/src/index.ts`)])),
    },
  },
  // By default one core is left idle, which on two cores doubles the time.
  test: { testTimeout: 120_000, maxWorkers: availableParallelism(), globalSetup: source("test/fresh-cache.ts") },
});
