// Builds the addon with a sanitizer, beside a copy of the package, and runs a workload on it in Node.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { FULL } from "../conformance/harness/devices.ts";
import { inFolder, inRepository, run } from "./harness.ts";

const SANITIZERS = {
  address: { library: "libasan.so", fault: "overflow", report: /heap-buffer-overflow/ },
  thread: { library: "libtsan.so", fault: "race", report: /data race/ },
};

function build(folder, sanitizer) {
  for (const path of ["dist", "package.json"]) cpSync(inRepository(path), join(folder, path), { recursive: true });
  cpSync(inRepository("test/backends/sanitizers"), folder, { recursive: true });
  symlinkSync(inRepository("node_modules"), join(folder, "node_modules"));
  const addon = join(folder, "packages/native/build/Release/lanewise.node");
  mkdirSync(dirname(addon), { recursive: true });
  const includes = [join(dirname(process.execPath), "../include/node"), inRepository("node_modules/node-addon-api")];
  execFileSync("g++", [
    ...["-std=c++17", "-O1", "-g", "-shared", "-fPIC", "-pthread", "-Wno-tsan", `-fsanitize=${sanitizer}`, "-o", addon],
    ...["-DNAPI_VERSION=8", "-DNAPI_DISABLE_CPP_EXCEPTIONS", "-DNODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS"],
    ...includes.map((path) => `-I${path}`),
    ...["addon.cc", "queue.cc"].map((name) => inRepository(`packages/native/addon/${name}`)),
  ]);
}

test.runIf(FULL && process.platform === "linux").each(Object.entries(SANITIZERS))(
  "the addon is clean under the %s sanitizer, which does see a planted fault",
  { timeout: 900_000 },
  (sanitizer, { library, fault, report }) =>
    inFolder(async (folder) => {
      build(folder, sanitizer);
      const paths = [library, "libstdc++.so"].map((name) =>
        String(execFileSync("g++", [`-print-file-name=${name}`])).trim(),
      );
      const settings = {
        LANEWISE_DEVICE: "cpu",
        LANEWISE_THREADS: "4",
        ASAN_OPTIONS: "detect_leaks=0",
        TSAN_OPTIONS: `suppressions=${join(folder, "races.txt")}`,
      };
      const node = (...args) => run(["env", `LD_PRELOAD=${paths.join(" ")}`, process.execPath, ...args], settings);
      expect(await node(join(folder, "workload.js"))).toEqual({ status: 0, stdout: "done\n", stderr: "" });
      if (sanitizer === "address") {
        // The main thread leaves its compiler to the system, so leaks are looked for where only workers have one.
        settings.ASAN_OPTIONS = "detect_leaks=1";
        expect(await node(join(folder, "workload.js"), "workers")).toEqual({ status: 0, stdout: "done\n", stderr: "" });
      }
      expect((await node(join(folder, "planted.js"), fault)).stderr).toMatch(report);
    }),
);
