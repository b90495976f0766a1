import { dirname, join } from "node:path";
import { OutOfMemoryError } from "@lanewise/core";
import { describe, expect, onTestFinished, vi } from "vitest";
import { Cufft } from "../../packages/cuda/src/cufft.ts";
import { CUFFT_LIBRARY } from "../../packages/cuda/src/cufft-library.ts";
import { inFolder, inRepository, printed, standIn, withStandIn } from "./harness.ts";

const { test, onStandIn, traced, ending } = standIn("cuda");

const nameOf = (call) => call.split(" ")[0];
/** The routines that were queued, without the calls that set them up. */
const routines = (calls) =>
  calls
    .map(nameOf)
    .filter(
      (name) => /gem[mv]|syrk|trsm|potrf|getr[fs]|geqrf|gqr|syev|gesvd|Gemm|Exec/.test(name) && !/Size$/.test(name),
    );
const count = (calls, name) => calls.filter((call) => nameOf(call) === name).length;

/** `positive` makes matrices that are positive definite and all different, and `gap` compares two arrays. */
const TOOLS = `const { linalg, fft } = lw;
  const noise = (shape) => lw.array(Float64Array.from({ length: shape.reduce((a, b) => a * b) }, (_, at) => Math.sin(at * at)), { shape });
  const positive = (batch, n) => { const x = noise([...batch, n, n]); return x.add(x.mT).add(lw.eye(n).multiply(2 * n + 1)).eval(); };
  const gap = (x, y) => x.subtract(y).abs().max().item();`;

describe("products", () => {
  test("of 16-bit and complex factors each take one call, and sums are never narrowed", async () => {
    const { result, calls } = await traced(`
      const a = lw.array([[2048, 1, 1], [1, 2, 3]], { dtype: "float16" }), b = lw.ones([3, 2], { dtype: "float16" });
      const z = lw.array([[{ re: 1, im: 2 }, 3], [4, 5]], { dtype: "complex128" });
      const stack = lw.ones([2, 3, 3], { dtype: "bfloat16" }).eval();
      print([a.mul(b).item(0, 0), stack.matmul(stack).item(1, 2, 2), z.T.conj().mul(z).item(0, 1)]);`);
    expect(result).toEqual([2050, 3, { re: 23, im: -6 }]);
    expect(routines(calls)).toEqual(["cublasGemmEx", "cublasGemmStridedBatchedEx", "cublasZgemm_v2"]);
    expect(calls).toContainEqual(expect.stringMatching(/^cublasZgemm_v2 transa=N transb=C/));
  });

  test("of bfloat16 are widened on a GPU before Ampere", async () => {
    const script = `const x = lw.ones([3, 3], { dtype: "bfloat16" }).eval(); print(x.mul(x).item(2, 2))`;
    const { result, calls } = await traced(script, { STAND_IN_COMPUTE_CAPABILITY: "7.5" });
    expect([result, routines(calls)]).toEqual([3, ["cublasSgemm_v2"]]);
  });

  test("round to TF32 only in the call that asks", async () => {
    const script = `const x = lw.eye(2, { dtype: "float32" }).multiply(1 + 2 ** -11).eval();
      const corner = (options) => lw.matmul(x, x, options).item(0, 0);
      const rounded = [corner(), corner({ tf32: true })];
      print([...rounded, lw.linalg.solveTriangular(x, x).item(0, 0), corner()]);`;
    expect(await onStandIn(script)).toEqual([(1 + 2 ** -11) ** 2, 1, 1, (1 + 2 ** -11) ** 2]);
  });

  test("of a matrix and its transpose use syrk if they are large", async () => {
    const { result, calls } =
      await traced(`const x = lw.arange(4096, { dtype: "float32" }).remainder(7).reshape([2, 2048]).eval();
      const [tall, wide] = [x.T.copy().eval(), x];
      const corners = (c) => [c.item(1, 2047), c.item(2047, 1)];
      print([corners(wide.T.mul(wide)), corners(tall.mul(tall.T))]);`);
    const expected = 1 * (2047 % 7) + (2049 % 7) * (4095 % 7);
    expect(result.flat()).toEqual(Array(4).fill(expected));
    expect(routines(calls)).toEqual(["cublasSsyrk_v2", "cublasSsyrk_v2"]);
  });
});

describe("factorizations", () => {
  const residuals = (batch, n) => `${TOOLS}
    const a = positive([${batch}], ${n}), b = noise([${batch}].concat(${n}, 2));
    const l = linalg.cholesky(a), { Q, R } = linalg.qr(a), { eigenvalues: w, eigenvectors: v } = linalg.eigh(a);
    const { U, S, Vh } = linalg.svd(a.get("...", ":-1"), { fullMatrices: false });
    print(Math.max(
      gap(l.matmul(l.mT), a),
      gap(Q.matmul(R), a),
      gap(v.multiply(w.get("...", null, ":")).matmul(v.mT), a),
      gap(U.multiply(S.get("...", null, ":")).matmul(Vh), a.get("...", ":-1")),
      gap(a.matmul(linalg.solve(a, b)), b),
      gap(l.matmul(linalg.solveTriangular(l, b, { lower: true })), b),
    ));`;
  const solvers = (calls) => routines(calls).filter((name) => !/gemm/.test(name));

  test("of one matrix run in cuSOLVER, and trsm in cuBLAS", async () => {
    const { result, calls } = await traced(residuals([], 12));
    expect(result).toBeLessThan(1e-12);
    expect(solvers(calls)).toEqual([
      ...["potrf", "geqrf", "orgqr", "syevd", "gesvd", "getrf", "getrs"].map((name) => `cusolverDnD${name}`),
      "cublasDtrsm_v2",
    ]);
  });

  test("of a stack take one call each, but for forming Q", async () => {
    const { result, calls } = await traced(residuals([3], 12));
    expect(result).toBeLessThan(1e-12);
    expect(solvers(calls)).toEqual([
      "cusolverDnDpotrfBatched",
      "cublasDgeqrfBatched",
      ...Array(3).fill("cusolverDnDorgqr"),
      "cusolverDnDsyevjBatched",
      "cusolverDnDgesvdjBatched",
      "cublasDgetrfBatched",
      "cublasDgetrsBatched",
      "cublasDtrsmBatched",
    ]);
  });

  test("of a few large matrices take a call for each", async () => {
    const { result, calls } = await traced(residuals([2], 34));
    expect(result).toBeLessThan(1e-11);
    expect(solvers(calls).filter((name) => !/Batched/.test(name))).toHaveLength(16);
  });

  test("of a long stack go in pieces", async () => {
    const { result, calls } = await traced(residuals([2 ** 14 + 2], 9));
    expect(result).toBeLessThan(1e-12);
    const batched = calls.filter((call) => /(rf|rs|sm|j)Batched .*batchCount/.test(call));
    expect(batched.map((call) => call.split("=").at(-1))).toEqual(Array(7).fill(["16384", "2"]).flat());
  });

  test("redo in gesvd the entries on which Jacobi's method gave up", async () => {
    const { result, calls } = await traced(`${TOOLS}
      const a = lw.array([[[3, 0], [0, 4]], [[3, 3], [4, 4]], [[0, 1], [2, 0]]], { dtype: "complex128" }).multiply({ re: 0, im: 1 });
      const { U, S, Vh } = linalg.svd(a);
      print([S.toArray().flat(), gap(U.multiply(S.get(":", null, ":")).matmul(Vh), a)]);`);
    expect(result).toEqual([[4, 3, 50 ** 0.5, 0, 2, 1].map((s) => expect.closeTo(s, 13)), expect.closeTo(0, 13)]);
    expect(solvers(calls)).toEqual(["cusolverDnZgesvdjBatched", "cusolverDnZgesvd"]);
  });

  for (const setting of ["LANEWISE_CUSOLVER", "LANEWISE_CUBLAS"]) {
    test(`run on the host with ${setting}=none`, async () => {
      const { result, calls } = await traced(residuals([], 12), { [setting]: "none" });
      expect(result).toBeLessThan(1e-12);
      expect(solvers(calls)).toEqual([]);
    });
  }
});

describe("Fourier transforms", () => {
  const ROUND_TRIPS = `${TOOLS}
    const x = noise([6, 10]), single = x.astype("float32");
    print([
      gap(fft.ifft2(fft.fft2(x)), x) < 1e-14,
      gap(fft.irfft(fft.rfft(single, { axis: 0 }), { axis: 0 }), single) < 1e-6,
      fft.fft(lw.array([0, 1, 0, 0], { dtype: "complex64" })).item(1).im,
    ]);`;

  test("run in cuFFT, where both directions share a plan", async () => {
    const { result, calls } = await traced(ROUND_TRIPS);
    expect(result).toEqual([true, true, -1]);
    expect(routines(calls)).toEqual(["Z2Z", "Z2Z", "R2C", "C2R", "C2C"].map((type) => `cufftExec${type}`));
    expect(count(calls, "cufftCreate")).toBe(4);
  });

  test("use generated code without cuFFT", async () => {
    const { result, calls } = await traced(ROUND_TRIPS, { LANEWISE_CUFFT: "none" });
    expect([result, routines(calls)]).toEqual([[true, true, -1], []]);
  });

  test("keep the 64 plans that were used last, and wait before they drop one", async () => {
    const { calls } = await traced(`const x = lw.ones([200], { dtype: "complex64" }).eval();
      for (let n = 3; n < 200; n++) for (const length of [2, n]) lw.fft.fft(x.get(":" + length));
      print(0);`);
    let live = 0;
    const counts = calls.map((call) => (live += { cufftCreate: 1, cufftDestroy: -1 }[nameOf(call)] ?? 0));
    // The new plan is made before the old one goes.
    expect([count(calls, "cufftCreate"), Math.max(...counts), live]).toEqual([198, 65, 0]);
  });

  /** A cuFFT whose planning ends with a status, and the plans that it was told to destroy. */
  function failingWith(status) {
    const destroyed = [];
    const functions = {
      cufftSetAutoAllocation: () => 0,
      cufftMakePlanMany64: () => status,
      cufftDestroy: (plan) => destroyed.push(plan),
    };
    const context = {
      makeCurrent() {},
      detectLoss() {},
      own: () => 7n,
      release: ({ raw }, end, plan) => raw[end](plan),
    };
    const cufft = new Cufft({ bind: () => functions }, { context });
    const side = { stride: 1, distance: 5 };
    const problem = { kind: "complex", precision: "float32", lengths: [5], batches: 1, input: side, output: side };
    return { plan: () => cufft.plan(problem), destroyed };
  }

  test("leave a problem that cuFFT refuses to generated code, with one warning", () => {
    const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const { plan, destroyed } = failingWith(CUFFT_LIBRARY.statuses.CUFFT_INVALID_SIZE);
    expect([plan(), plan(), destroyed]).toEqual([undefined, undefined, [7]]);
    expect(warn.mock.calls).toEqual([[expect.stringMatching(/\[5\] .*CUFFT_INVALID_SIZE/), "LanewiseWarning"]]);
  });

  test("plan again after running out of memory", () => {
    const { plan, destroyed } = failingWith(CUFFT_LIBRARY.statuses.CUFFT_ALLOC_FAILED);
    expect(plan).toThrow(OutOfMemoryError);
    expect(plan).toThrow(OutOfMemoryError);
    expect(destroyed).toEqual([7, 7]);
  });
});

describe("the libraries", () => {
  const DETERMINANT = "lw.linalg.det(lw.array([[2, 1], [1, 2]]))";

  test("are loaded only when they are needed", async () => {
    const script = `import { readFileSync } from "node:fs";
      const loaded = () => [...new Set(readFileSync("/proc/self/maps", "utf8").match(/libcu(blas|solver|fft)/g))].sort();
      const x = lw.ones([2, 2]).eval();
      print([() => x.sum(), () => lw.fft.fft(x), () => x.mul(x), () => ${DETERMINANT}].map((use) => use().eval() && loaded()));`;
    expect(await onStandIn(script)).toEqual([
      [],
      ["libcufft"],
      ["libcublas", "libcufft"],
      ["libcublas", "libcufft", "libcusolver"],
    ]);
  });

  test("are found in Python's wheels, where one needs another from a folder of its own", () =>
    inFolder(async (environment) => {
      const wheels = join(environment, "lib/python3.12/site-packages/nvidia");
      const script = `import { mkdirSync, symlinkSync, realpathSync, rmSync } from "node:fs";
        for (const [wheel, version] of [["cublas", 13], ["cusolver", 12], ["cufft", 12], ["nccl", 2]]) {
          const file = "/lib" + wheel + ".so." + version, folder = ${JSON.stringify(wheels)} + "/" + wheel + "/lib";
          const link = process.env.LD_LIBRARY_PATH.split(":")[0] + file;
          mkdirSync(folder, { recursive: true });
          symlinkSync(realpathSync(link), folder + file);
          rmSync(link);
        }
        print([${DETERMINANT}.item(), lw.fft.rfft(lw.ones([4])).item(0).re,
          !!lw.ones([1]).device.runtime.driver.transportLibrary()]);`;
      const { result, calls } = await traced(script, { VIRTUAL_ENV: environment });
      expect(result).toEqual([expect.closeTo(3, 13), 4, true]);
      expect(routines(calls)).toEqual(["cusolverDnDgetrf", "cufftExecD2Z"]);
    }));

  test("must work if a setting names them", async () => {
    const script = `print([failure(() => ${DETERMINANT}), failure(() => lw.fft.fft([1, 2]))])`;
    expect(await onStandIn(script, { LANEWISE_CUSOLVER: "/nowhere/lib.so", LANEWISE_CUFFT: "libm.so.6" })).toEqual([
      expect.stringMatching(/^DeviceError: .*LANEWISE_CUSOLVER names \/nowhere\/lib\.so/),
      expect.stringMatching(/^DeviceError: .*LANEWISE_CUFFT names libm\.so\.6.* not the cuFFT/),
    ]);
  });

  test("are reported by the doctor", async () => {
    const command = [...withStandIn("cuda"), process.execPath, inRepository("dist/cli.js"), "doctor", "--json"];
    const { cublas, cusolver, cufft, nccl } = await printed(command);
    const beside = (file) => ({ path: join(dirname(cublas.path), file), version: expect.stringMatching(/^12\./) });
    expect([cusolver, cufft]).toEqual([beside("libcusolver.so.12"), beside("libcufft.so.12")]);
    expect(nccl).toEqual({ ...beside("libnccl.so.2"), version: expect.stringMatching(/^2\.\d\d?\.\d+$/) });
  });

  const QUEUED = "const x = lw.eye(12).eval(); lw.linalg.qr(x); lw.fft.fft(x); x.mul(x).eval();";

  test("are released after their queued work, and before the memory", async () => {
    const { calls } = await traced(`${QUEUED} print(0);`);
    const names = calls.map(nameOf).filter((name) => name !== "cuCtxSetCurrent");
    expect([...new Set(names.slice(names.indexOf("cublasDgemm_v2") + 1))].slice(0, 6)).toEqual([
      "cuStreamSynchronize",
      "cufftDestroy",
      "cusolverDnDestroy",
      "cublasDestroy_v2",
      "cuModuleUnload",
      "cuMemFree_v2",
    ]);
  });

  test("let the process exit or throw with work queued", async () => {
    expect(await ending(`${QUEUED} process.exit(3);`)).toMatchObject({ status: 3, stderr: "" });
    const { status, stderr } = await ending(`${QUEUED} throw new Error("planted");`);
    expect([status, stderr.includes("violation")]).toEqual([1, false]);
  });
});
