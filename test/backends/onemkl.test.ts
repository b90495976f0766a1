// The shim against real oneMKL: computing on the CPU behind the stand-in, and queueing on Intel's driver.
import { execFileSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { buildOneMkl } from "../../packages/oneapi/src/onemkl-build.ts";
import { inRepository, node, printed, run, testUnless, whyNoStandIn, withStandIn } from "./harness.ts";
import { FULL, isolated, temporaryFolders, whyNoIntelDriver, withoutHardware } from "./intel/setting.ts";

const TOOLS = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "lanewise/onemkl-tools");
const CLI = [process.execPath, inRepository("dist/cli.js")];
const newFolder = temporaryFolders();

function replaceOnce(path: string, text: string, replacement: string) {
  const pieces = readFileSync(path, "utf8").split(text);
  expect(pieces, `places in ${path} with ${text}`).toHaveLength(2);
  writeFileSync(path, pieces.join(replacement));
}

describe.runIf(process.platform === "linux")("lanewise build-onemkl", () => {
  function emptyToolkit(...files: string[]) {
    const root = newFolder();
    for (const folder of ["lib", "include/sycl"]) mkdirSync(join(root, folder), { recursive: true });
    for (const file of files) writeFileSync(join(root, file), "");
    return { MKLROOT: root, CMPLR_ROOT: root };
  }
  const BOTH = ["lib/libmkl_sycl_blas.so", "include/sycl/sycl.hpp"];

  test.each([
    ["oneMKL", [], {}, /cannot find oneMKL for SYCL.*set MKLROOT/],
    ["SYCL", BOTH.slice(0, 1), {}, /cannot find the SYCL headers.*set CMPLR_ROOT/],
    ["compiler", BOTH, { PATH: "" }, /cannot find g\+\+ or icpx/],
    ["compiler where CXX says", BOTH, { CXX: "/nowhere/c++" }, /cannot run \/nowhere\/c\+\+/],
    ["usable headers", BOTH, {}, /g\+\+ failed[\s\S]*error/],
  ])("says so if there is no %s, and leaves nothing", async (_, files, settings, message) => {
    const home = newFolder();
    const { status, stderr } = await run([
      ...isolated(home, { ...emptyToolkit(...files), ...settings }),
      ...CLI,
      "build-onemkl",
    ]);
    expect(stderr).toMatch(message);
    expect(status).toBe(1);
    expect(readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())).toEqual([]);
  });
});

describe.runIf(FULL)("real oneMKL", { timeout: 600_000 }, () => {
  const noTools =
    !existsSync(join(TOOLS, "lib/libmkl_sycl.a")) && "oneMKL is missing; run test/backends/onemkl/install-tools";
  // The tools need a newer C++ library than the one that Node would bring.
  const PRELOAD = { LD_PRELOAD: join(TOOLS, "lib/libstdc++.so.6") };

  describe("on the CPU, behind the stand-in", () => {
    const test = testUnless(noTools || (FULL && whyNoStandIn("oneapi")));

    /** The shim with a queue on the CPU, and without the line `cut`. */
    function build(cut?: string) {
      const sources = newFolder();
      cpSync(inRepository("packages/oneapi/shim"), sources, { recursive: true });
      cpSync(inRepository("test/backends/onemkl/cpu-queue.cpp"), join(sources, "queue.cpp"));
      if (cut) replaceOnce(join(sources, "products.cpp"), cut, "");
      vi.stubEnv("MKLROOT", TOOLS).stubEnv("CMPLR_ROOT", TOOLS);
      onTestFinished(() => void vi.unstubAllEnvs());
      return buildOneMkl({ sources, output: join(sources, "shim.so") });
    }
    let built: string | undefined;
    const wholeShim = () => (built ??= build());

    function onCpu(shim: string, command: string[]) {
      const settings = {
        ...PRELOAD,
        LANEWISE_ONEMKL: shim,
        // Keeps SYCL away from the stand-in, which serves only the calls that we make.
        ONEAPI_DEVICE_SELECTOR: "opencl:cpu",
        OCL_ICD_FILENAMES: join(TOOLS, "lib/intel-ocl-cpu/libintelocl.so"),
      };
      const assignments = Object.entries(settings).map((setting) => setting.join("="));
      return printed([...withStandIn("oneapi"), "env", ...assignments, ...command], { STAND_IN_FLOAT64: "1" });
    }

    /** Counts the right results. A kernel of ours makes each A, and another reads each product. */
    const GRAM = node(`
      // Wide enough that a product outlasts the launch after it, if nothing waits.
      const COLUMNS = 64;
      const kept = [];
      const right = {};
      for (const rows of [10, 100, 1000]) {
        right[rows] = 0;
        for (let round = 1; round <= 50; round++) {
          const data = Array.from({ length: rows }, (_, i) => Array.from({ length: COLUMNS }, (_, j) => (i * 3 + j * round) % 11));
          const a = new lw.OneArray(data, { dtype: "float32" }).add(round).eval();
          const product = a.transpose().mul(a).eval();
          const found = product.negative().toArray();
          // A late product must not write to memory that has a new use.
          kept.push(a, product);
          const entry = (i, j) => data.reduce((total, row) => total + (row[i] + round) * (row[j] + round), 0);
          if (found.every((line, i) => line.every((value, j) => value === -entry(i, j)))) right[rows]++;
        }
      }
      print(right);`);

    async function countRight(variant: string, shim: string, command = GRAM) {
      const right = await onCpu(shim, command);
      console.log(`Right of 50 by rows, ${variant}: ${JSON.stringify(right)}`);
      return right;
    }
    const ALWAYS = { 10: 50, 100: 50, 1000: 50 };

    test("Aᵀ·A is right 50 times out of 50", async () => {
      expect(await countRight("in order", wholeShim())).toEqual(ALWAYS);
    });

    test("Aᵀ·A goes wrong without the wait for oneMKL's event", async () => {
      expect(await countRight("not waiting for oneMKL", build("done.wait_and_throw();"))).not.toEqual(ALWAYS);
    });

    test("Aᵀ·A goes wrong without the wait for our own list", async () => {
      // The copy stays inside the package, where its imports resolve.
      mkdirSync(inRepository(".cache"), { recursive: true });
      const copy = mkdtempSync(inRepository(".cache/unordered-"));
      onTestFinished(() => rmSync(copy, { recursive: true }));
      cpSync(inRepository("dist"), copy, { recursive: true });
      replaceOnce(
        join(copy, "library.js"),
        "multiply(product) {\n\t\tthis.queue.synchronize();",
        "multiply(product) {",
      );
      const command = GRAM.map((part) =>
        part.replace(pathToFileURL(inRepository("dist")).href, pathToFileURL(copy).href),
      );
      expect(await countRight("not waiting for our list", wholeShim(), command)).not.toEqual(ALWAYS);
    });

    test("each routine, layout and dtype agrees with plain loops", async () => {
      const script = `
        const LAYOUTS = {
          plain: (make, batch, rows, columns) => make([...batch, rows, columns]),
          transposed: (make, batch, rows, columns) => make([...batch, columns, rows]).matrixTranspose(),
          inset: (make, batch, rows, columns) => make([...batch, rows + 2, columns + 3]).get("...", "2:", "1:-2"),
          insetTransposed: (make, batch, rows, columns) =>
            make([...batch, columns + 2, rows + 3]).get("...", "2:", "1:-2").matrixTranspose(),
          interleaved: (make, batch, rows, columns) => make([rows, ...batch, columns]).transpose(batch.length ? [1, 0, 2] : [0, 1]),
        };
        // m, n, k, and the batch axes of each side.
        const SIZES = [[5, 7, 3], [70, 33, 129], [9, 1, 6], [1, 9, 6], [4, 6, 1], [5, 7, 3, [4], [4]], [5, 7, 3, [], [4]], [6, 1, 3, [2], [2]]];
        const wrong = [];
        let count = 0;
        for (const dtype of ["float32", "float64"]) {
          // Products are exact, and those of float64 would not be in float32.
          const scale = dtype === "float64" ? 100003 : 1;
          const make = (shape) => {
            const length = shape.reduce((a, b) => a * b);
            return new lw.OneArray(Array.from({ length }, (_, i) => (((i * i + length) % 23) - 11) * scale), { dtype }).reshape(shape);
          };
          for (const [m, n, k, aBatch = [], bBatch = []] of SIZES) {
            for (const left in LAYOUTS) for (const right in LAYOUTS) {
              const [a, b] = [LAYOUTS[left](make, aBatch, m, k), LAYOUTS[right](make, bBatch, k, n)];
              let found;
              const { events } = lw.profile(() => { found = a.matmul(b).toTypedArray(); });
              const [x, y] = [a, b].map((factor) => factor.toTypedArray());
              const isRight = found.length === m * n * (bBatch[0] ?? 1) && found.every((value, at) => {
                const [batch, i, j] = [Math.floor(at / (m * n)), Math.floor(at / n) % m, at % n];
                let total = 0;
                for (let l = 0; l < k; l++) total += x[((batch * m + i) * k + l) % x.length] * y[(batch * k + l) * n + j];
                return value === total;
              });
              const usedLibrary = events.some(({ kind }) => kind === "library");
              if (!isRight || !usedLibrary) wrong.push({ dtype, m, n, k, aBatch, bBatch, left, right, isRight, usedLibrary });
              count++;
            }
          }
        }
        print({ wrong, count });`;
      expect(await onCpu(wholeShim(), node(script))).toEqual({ wrong: [], count: 400 });
    });
  });

  describe("as lanewise build-onemkl makes it, on Intel's driver without hardware", () => {
    const test = testUnless(noTools || whyNoIntelDriver() || (FULL && whyNoStandIn("oneapi")));
    let building: Promise<string> | undefined;

    async function buildInHome() {
      const home = newFolder();
      const { status, stderr } = await run([...isolated(home, { CONDA_PREFIX: TOOLS }), ...CLI, "build-onemkl"]);
      expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
      return home;
    }
    /** Debian 12's is too old for SYCL. */
    function newerLoader() {
      const script = ['source "$0"; printf %s "$libraries"', inRepository("test/stand-ins/oneapi/tools.sh")];
      const libraries = execFileSync("bash", ["-c", ...script], { encoding: "utf8" });
      const folder = newFolder();
      for (const name of ["libze_loader.so.1", "libze_validation_layer.so.1", "libze_tracing_layer.so.1"])
        symlinkSync(join(libraries, name), join(folder, name));
      return { ...PRELOAD, LD_LIBRARY_PATH: folder };
    }
    async function onDriver(command: string[], settings = {}) {
      building ??= buildInHome();
      return run([
        ...isolated(await building, { ...newerLoader(), ...withoutHardware("tgllp"), ...settings }),
        ...command,
      ]);
    }

    // No gemv: the compiler in Debian 12's driver crashes on that kernel of oneMKL's, which is three years newer.
    const PRODUCTS = node(`
      const x = new lw.OneArray(new Float32Array(2 * 64 * 32)).reshape([2, 64, 32]).add(1).eval();
      const { events } = lw.profile(() => [x.get(0).T.matmul(x.get(1)), x.matmul(x.matrixTranspose())].map((y) => y.eval()));
      print([events.filter(({ kind }) => kind === "library").length, x.add(1).toTypedArray().length]);`);

    test("queues gemm and batched gemm in our context, and leaves the handles to us", async () => {
      expect(await onDriver(PRODUCTS)).toEqual({ status: 0, stdout: "[2,4096]\n", stderr: "" });
    });

    test("is reported by lanewise doctor", async () => {
      const { stdout } = await onDriver([...CLI, "doctor"]);
      expect(stdout).toMatch(/oneMKL +2025\.3 .*\.local\/share\/lanewise\/liblanewise-onemkl\.so/);
    });

    test("is left out with LANEWISE_ONEMKL=none", async () => {
      expect(await onDriver(PRODUCTS, { LANEWISE_ONEMKL: "none" })).toEqual({
        status: 0,
        stdout: "[0,4096]\n",
        stderr: "",
      });
    });

    test("gives way to generated code, with a warning, if SYCL cannot start", async () => {
      const { status, stdout, stderr } = await onDriver(PRODUCTS, { ONEAPI_DEVICE_SELECTOR: "opencl:cpu" });
      expect(stderr).toMatch(/Products will use generated code, since oneMKL cannot start/);
      expect([status, stdout]).toEqual([0, "[0,4096]\n"]);
    });

    test("does not crash with the system's loader, however old", async () => {
      const { status, stdout, stderr } = await onDriver(PRODUCTS, { LD_LIBRARY_PATH: "" });
      expect([status, stdout]).toEqual([0, stderr.includes("newer Level Zero loader") ? "[0,4096]\n" : "[2,4096]\n"]);
    });

    test("gives way to generated code, with a warning, if it no longer loads", async () => {
      const data = newFolder();
      mkdirSync(join(data, "lanewise"));
      writeFileSync(join(data, "lanewise/liblanewise-onemkl.so.1"), "damaged");
      const { status, stdout, stderr } = await onDriver(PRODUCTS, { XDG_DATA_HOME: data });
      expect(stderr).toMatch(/cannot be used: .*Run `lanewise build-onemkl` again/);
      expect([status, stdout]).toEqual([0, "[0,4096]\n"]);
    });

    test("cannot be replaced by another library", async () => {
      const { status, stderr } = await onDriver(PRODUCTS, { LANEWISE_ONEMKL: join(TOOLS, "lib/libz.so.1") });
      expect(stderr).toMatch(/DeviceError: LANEWISE_ONEMKL names .* it is not a library that `lanewise build-onemkl`/);
      expect(status).toBe(1);
    });
  });
});
