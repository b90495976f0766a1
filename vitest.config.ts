import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const source = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const packages = ["native", "compiler", "core", "cpu", "cuda"];

export default defineConfig({
  resolve: {
    alias: {
      lanewise: source("src/index.ts"),
      "@lanewise/core/api": source("packages/core/src/api.ts"),
      ...Object.fromEntries(packages.map((name) => [`@lanewise/${name}`, source(`packages/${name}/src/index.ts`)])),
    },
  },
  test: { testTimeout: 120_000 },
});
