import { defaultExclude, mergeConfig } from "vitest/config";
import config from "../../vitest.config.ts";

export default mergeConfig(config, {
  // Nothing listens, but Vite would look up "localhost", which a bare machine may not know.
  server: { host: "127.0.0.1" },
  // These need a registry, compilers, large data or the stand-in's tools, or say nothing about a machine.
  test: {
    exclude: [
      ...defaultExclude,
      "test/package/**",
      "test/manual/**",
      "test/conformance/examples.test.ts",
      "test/stand-ins/**",
      "test/toolchains.test.ts",
      "test/reference.test.ts",
    ],
  },
});
