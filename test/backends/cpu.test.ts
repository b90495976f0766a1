import { describe, expect, test } from "vitest";
import {
  inRepository,
  node,
  PREAMBLE,
  printed,
  run,
  SAMPLE,
  SAMPLE_RESULTS,
  testUnless,
  whyNoStandIn,
  withStandIn,
} from "./harness.ts";

const CPU = { LANEWISE_DEVICE: "cpu" };
const doctor = (...args) => [process.execPath, inRepository("dist/cli.js"), "doctor", ...args];

describe.each(["libLLVM-15.so.1", "libLLVM.so.19.1", "libLLVM.so.22.1"])("with %s", async (library) => {
  const settings = { LANEWISE_LLVM: library };
  const { llvm } = JSON.parse((await run(doctor("--json"), settings)).stdout);
  const missing = llvm ? undefined : `${library} is not installed.`;

  testUnless(missing)("the CPU gives right answers", async () => {
    expect(library).toContain(llvm.version.split(".")[0]);
    expect(await printed(node(`${SAMPLE} print(sample)`), { ...CPU, ...settings })).toEqual(SAMPLE_RESULTS);
  });

  testUnless(missing ?? whyNoStandIn("cuda"))("the PTX gives right answers", async () => {
    const command = [...withStandIn("cuda"), ...node(`${SAMPLE} print(sample)`)];
    expect(await printed(command, { LANEWISE_DEVICE: "cuda", ...settings })).toEqual(SAMPLE_RESULTS);
  });
});

test("without LLVM the CPU still gives right answers, and says once how to get the fast path", async () => {
  const { stdout, stderr } = await run(node(`${SAMPLE} print([x.device.kind, sample])`), { LANEWISE_LLVM: "none" });
  expect(JSON.parse(stdout)).toEqual(["cpu", SAMPLE_RESULTS]);
  expect(stderr.match(/Install libLLVM/g)).toHaveLength(1);
});

test("a loop that keeps each large result for one more round needs two buffers", async () => {
  const script = `const x = lw.ones([2 ** 24], { dtype: "float32" }).eval();
    let kept;
    for (let round = 0; round < 12; round++) kept = x.add(round).eval();
    print([kept.item(5), Math.round(lw.stats().peakBytes / 2 ** 26)]);`;
  expect(await printed(node(script), CPU)).toEqual([12, 3]);
});

test("without BLAS, products come from generated code", async () => {
  expect(await printed(node(`${SAMPLE} print(sample)`), { ...CPU, LANEWISE_BLAS: "none" })).toEqual(SAMPLE_RESULTS);
});

test("products are right however many threads share them", async () => {
  const script = `const a = lw.arange(301 * 203, { dtype: "float64" }).remainder(7).reshape([301, 203]).eval();
    const exact = a.astype("int64");
    print([a.mul(a.T).equal(exact.mul(exact.T)).all(), a.T.mul(a).equal(exact.T.mul(exact)).all()]);`;
  for (const threads of ["1", "3", "6", "16"]) {
    expect(await printed(node(script), { ...CPU, LANEWISE_THREADS: threads })).toEqual([true, true]);
  }
});

test.each([
  ["LANEWISE_THREADS", "0"],
  ["LANEWISE_MEMORY_LIMIT", "lots"],
  ["LANEWISE_CACHE_LIMIT", "lots"],
  ["LANEWISE_LLVM", "/no/such/library.so"],
  ["LANEWISE_DEVICE", "abacus"],
])("a bad %s is an error that names it", async (name, value) => {
  const message = await printed(node("print(failure(() => lw.ones([3]).sum().item()))"), { ...CPU, [name]: value });
  expect(message).toMatch(new RegExp(`^DeviceError: .*${name}.*${value}`));
});

describe("lanewise doctor", () => {
  test("reports the libraries as null when there are none", async () => {
    const { stdout } = await run(doctor("--json"), { LANEWISE_LLVM: "none", LANEWISE_BLAS: "none" });
    expect(JSON.parse(stdout)).toMatchObject({
      llvm: null,
      blas: null,
      devices: expect.arrayContaining([expect.objectContaining({ kind: "cpu", name: expect.any(String) })]),
    });
  });

  test("fails on a bad setting, and names it", async () => {
    const { status, stdout } = await run(doctor(), { LANEWISE_BLAS: "/no/such/library.so" });
    expect(status).toBe(1);
    expect(stdout).toMatch(/Problem +LANEWISE_BLAS names/);
  });
});

describe("at the end of a thread", () => {
  const BUSY = `let x = lw.ones([1 << 22]).eval(); const a = lw.ones([600, 600]).eval();
    for (let round = 0; round < 30; round++) { x = x.sin().eval(); a.mul(a).eval(); }`;

  test("an exit listener that was added later can still use arrays", async () => {
    const script = `const x = lw.arange(5).eval(); process.on("exit", () => print(x.sum().item()));`;
    expect(await printed(node(script), CPU)).toBe(10);
    expect(await printed(node(`${script} process.exit(0);`), CPU)).toBe(10);
  });

  test("workers can be terminated while their kernels and reads are queued", async () => {
    const worker = `${PREAMBLE} import { parentPort } from "node:worker_threads";
      ${BUSY} x.read(); parentPort.postMessage("busy");`;
    const script = `import { once } from "node:events"; import { Worker } from "node:worker_threads";
      await Promise.all([1, 2, 3].map(async () => {
        const worker = new Worker(new URL("data:text/javascript," + encodeURIComponent(${JSON.stringify(worker)})));
        await once(worker, "message");
        await worker.terminate();
      }));
      print(lw.arange(5).sum().item());`;
    expect(await printed(node(script), CPU)).toBe(10);
  });
});

test("two copies of the library in one thread do not disturb each other", async () => {
  const script = `const other = await import(${JSON.stringify(`${inRepository("dist/library.js")}?copy`)});
    const array = Object.values(other).find((each) => each?.name === "array");
    print([lw.array, array, lw.array, array].map((make, at) => make([1, 2]).add(at).toArray()));`;
  expect(await printed(node(script), CPU)).toEqual([
    [1, 2],
    [2, 3],
    [3, 4],
    [4, 5],
  ]);
});
