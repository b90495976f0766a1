import { expect } from "vitest";
import { SAMPLE, SAMPLE_RESULTS, standIn } from "./harness.ts";

const { test, onStandIn, traced } = standIn("cuda", { LANEWISE_DEVICE: "" });

const work = (calls) => calls.filter((call) => /^(cuLaunchKernel|cuMemcpyDtoD|cublas.gem)/.test(call));
const MATRIX = "const a = new lw.CuArray(Float32Array.from({ length: 24 }, (_, at) => at), { shape: [6, 4] });";

test("CUDA is the default device where there is one", async () => {
  expect(
    await onStandIn(
      "print([lw.array([1]).constructor.name, lw.devices().map(String).filter((name) => /^(c|r)/.test(name))])",
    ),
  ).toEqual(["CuArray", ["cuda", "cuda:1", "cpu", "reference"]]);
});

test("a transposed factor reaches cuBLAS as a flag, in one call and with no copy", async () => {
  const { result, calls } = await traced(`${MATRIX} print(a.transpose().mul(a).toArray()[0])`);
  expect(result).toEqual([880, 940, 1000, 1060]);
  expect(work(calls)).toEqual([expect.stringMatching(/^cublasSgemm_v2 transa=N transb=T m=4 n=4 k=6/)]);
});

test("a sub-matrix reaches cuBLAS as a leading dimension", async () => {
  const { result, calls } = await traced(`${MATRIX} print(a.get("1:3", "1:3").mul(a.get(":2", "2:")).toArray())`);
  expect(result).toEqual([
    [46, 57],
    [78, 97],
  ]);
  expect(work(calls)).toEqual([expect.stringMatching(/^cublasSgemm_v2 .*lda=4 .*ldb=4 /)]);
});

test("vectors use gemv, and stacks one batched call", async () => {
  const { result, calls } = await traced(`${MATRIX} const stack = a.reshape([2, 3, 4]);
    print([a.mul(a.get(0)).item(1), a.get(":", 0).mul(a).item(1), stack.matmul(stack.mT).item(1, 0, 0)])`);
  expect(result).toEqual([38, 940, 734]);
  expect(work(calls).map((call) => call.split(" ")[0])).toEqual([
    "cublasSgemv_v2",
    "cublasSgemv_v2",
    "cublasSgemmStridedBatched",
  ]);
});

test("without cuBLAS, products come from generated code", async () => {
  expect(await onStandIn(`${SAMPLE} print(sample)`, { STAND_IN_CUBLAS: "0" })).toEqual(SAMPLE_RESULTS);
});

for (const capability of ["7.5", "12.0"]) {
  test(`kernels load on compute capability ${capability}`, async () => {
    expect(await onStandIn("print(lw.arange(1000).sum().item())", { STAND_IN_COMPUTE_CAPABILITY: capability })).toBe(
      499500,
    );
  });
}

test("with a driver but no GPU, CuArray says so and the default is the CPU", async () => {
  const script = "print([failure(() => new lw.CuArray([1])), lw.array([1]).device.kind])";
  expect(await onStandIn(script, { STAND_IN_DEVICE_COUNT: "0" })).toEqual([
    expect.stringMatching(/^DeviceError: .*CUDA_ERROR_NO_DEVICE.*lw\.array/),
    "cpu",
  ]);
});

test("with a GPU but no LLVM, CuArray says so", async () => {
  const message = await onStandIn("print(failure(() => new lw.CuArray([1])))", { LANEWISE_LLVM: "none" });
  expect(message).toMatch(/^DeviceError: .*libLLVM.*lw\.array/);
});

test("teardown drains the stream, and then releases cuBLAS, modules, memory, the stream and the context", async () => {
  const { calls } = await traced(`${MATRIX} a.T.mul(a).square().eval(); print(0);`);
  const names = calls.map((call) => call.split(" ")[0]).filter((name) => name !== "cuCtxSetCurrent");
  expect([...new Set(names.slice(names.lastIndexOf("cuLaunchKernel") + 1))]).toEqual([
    "cuStreamSynchronize",
    "cublasDestroy_v2",
    "cuModuleUnload",
    "cuMemFree_v2",
    "cuMemFreeHost",
    "cuEventDestroy_v2",
    "cuStreamDestroy_v2",
    "cuDevicePrimaryCtxRelease_v2",
  ]);
});

test("on a GPU of 80 GB, dropped uploads do not pile up", async () => {
  const script = `const data = new Uint8Array(16 << 20);
    for (let round = 0; round < 100; round++) lw.array(data);
    print(lw.stats().peakBytes);`;
  expect(await onStandIn(script, { STAND_IN_MEMORY_BYTES: String(80 * 2 ** 30) })).toBeLessThan(2 ** 30);
});
