import { defineConfig } from "tsdown";
import { keepNamespaceComments } from "./scripts/reference/namespace-comments.js";

// The workspace's private packages are inlined, through the `paths` of tsconfig.json.
const shared = {
  platform: "node",
  target: "node20",
  fixedExtension: false,
  // Fixed names, overwritten in place: a rebuild does not pull the files from under a running program.
  hash: false,
  clean: false,
  logLevel: "warn",
};

export default defineConfig([
  {
    ...shared,
    entry: ["src/index.ts", "src/cli.ts"],
    dts: false,
    // `error.name` and the printed form of an array come from class names.
    outputOptions: { keepNames: true, chunkFileNames: "library.js" },
  },
  // The types are built apart, or they would import the bundler's untyped runtime.
  {
    ...shared,
    entry: "src/index.ts",
    dts: { emitDtsOnly: true },
    plugins: [keepNamespaceComments()],
    // Arrays have `Symbol.dispose`, which a user's `lib` setting may lack.
    banner: { dts: '/// <reference lib="esnext.disposable" />' },
  },
]);
