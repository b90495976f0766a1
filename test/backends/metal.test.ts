import { join } from "node:path";
import { buildSync } from "esbuild";
import { expect, test as testAnywhere } from "vitest";
import { inFolder, inRepository, node, printed, SAMPLE, SAMPLE_RESULTS, standIn } from "./harness.ts";

const { test, onStandIn, traced } = standIn("metal");
const namesOf = (calls) => calls.map((call) => call.split(" ")[0]);
const count = (calls, start) => calls.filter((call) => call.startsWith(start)).length;

const MPS_PRODUCT = "encodeToCommandBuffer:leftMatrix:";
const DISPATCH = "dispatchThreadgroups:";

test("it is offered, but is not the default device, and has no float64", async () => {
  const script = `const x = new lw.MtlArray([1]).add(1);
    print([x.constructor.name, x.dtype, lw.array([1]).device.kind === "metal", failure(() => x.astype("float64")),
      lw.devices().filter(({ kind }) => kind === "metal").map(String)])`;
  expect(await onStandIn(script, { LANEWISE_DEVICE: "" })).toEqual([
    "MtlArray",
    "float32",
    false,
    expect.stringMatching(/^DTypeError: .*metal has no float64/),
    ["metal"],
  ]);
});

test("a kernel adds 64-bit integers", async () => {
  const script = `const [a, b, c] = [1, 2, 0].map((value) => new lw.MtlArray(Array(4).fill(value), { dtype: "int64" }));
    lw.kernel((t, a, b, c) => { const i = t.global.x; c[i] = a[i] + b[i]; }).launch({ groups: 2, threads: 2 }, a, b, c);
    print(c.toArray())`;
  expect(await onStandIn(script)).toEqual([3, 3, 3, 3]);
});

test("every instruction compiles at every dtype", () =>
  inFolder(async (folder) => {
    // No public call takes the IR, so the sources themselves go to the process that has the stand-in.
    const contents = `import { metalBackend } from "../../packages/metal/src/index.ts";
      import { ELEMENT_TYPES, everyInstruction } from "./every-instruction.ts";
      const { driver } = metalBackend.discover()[0].open();
      export const types = ELEMENT_TYPES.filter((type) => type !== "float64");
      for (const type of types) driver.unload(driver.load(everyInstruction(type, types, { hasWideAtomics: false })));
      driver.teardown.releaseDevice();`;
    const outfile = join(folder, "every-instruction.mjs");
    buildSync({
      stdin: { contents, resolveDir: inRepository("test/backends") },
      define: { "import.meta.url": JSON.stringify(new URL("../../dist/index.js", import.meta.url).href) },
      bundle: true,
      platform: "node",
      format: "esm",
      outfile,
    });
    expect(await onStandIn(`print((await import(${JSON.stringify(outfile)})).types)`)).toHaveLength(10);
  }));

testAnywhere("no signed remainder is left to %, which Metal does not define for negative numbers", async () => {
  const script = `const x = lw.array([-7], { dtype: "int32", device: "cpu" });
    print(lw.explain(x.remainder(x.add(9)), { target: "msl" }))`;
  expect(await printed(node(script))).not.toMatch(/= (int|long)\(.* % /);
});

test("an expression over 45 arrays is cut to fit Metal's 31 bindings", async () => {
  const { result, calls } = await traced(`const arrays = Array.from({ length: 45 }, (_, at) => lw.array([at, 1]));
    print(arrays.reduce((total, x) => total.add(x)).toArray())`);
  expect(result).toEqual([990, 45]);
  const launches = calls.join("\n").split(DISPATCH).slice(0, -1);
  expect(launches.length).toBeGreaterThan(1);
  for (const launch of launches) expect(count(launch.split("\n"), "setBuffer:")).toBeLessThanOrEqual(30);
});

test("a kernel takes 24 arrays, and more are an error that says so", async () => {
  const script = `function launch(length) {
      const names = Array.from({ length }, (_, at) => "a" + at);
      const arrays = names.map(() => lw.array([1]));
      lw.kernel(eval("(t, " + names + ") => { a0[0] = " + names.join("[0] + ") + "[0]; }")).launch({ size: 1 }, ...arrays);
      return arrays[0].item(0);
    }
    print([launch(24), failure(() => launch(32))])`;
  expect(await onStandIn(script)).toEqual([24, expect.stringMatching(/^\w+Error: .*\b24\b/)]);
});

test("a function that nests more deeply than Metal allows is a CompileError with a way out", async () => {
  const script = `const cases = (length) =>
      eval("(v) => {" + Array.from({ length }, (_, at) => "if (v === " + at + ") return " + 2 * at + ";").join("") + "return -1; }");
    const x = lw.array([3, 239]);
    print([x.map(cases(240)).toArray(), failure(() => x.map(cases(300)).eval())])`;
  expect(await onStandIn(script)).toEqual([[6, 478], expect.stringMatching(/^CompileError: .*nesting.*Use a loop/)]);
});

test("a kernel that is given one array twice sees each write through both", async () => {
  const script = `const step = lw.kernel((t, a, b, c) => { const i = t.global.x; const old = b[i]; a[i] = old + 1; c[i] = b[i] * 10 + a[i]; });
    const [x, y, z] = [1, 2, 3].map((value) => lw.array([value, value]));
    step.launch({ size: 2 }, x, x, x);
    step.launch({ size: 2 }, y, z, z);
    print([x, y, z])`;
  expect(await onStandIn(script)).toEqual([
    [22, 22],
    [4, 4],
    [34, 34],
  ]);
});

/** Prints whether a product of whole numbers, whose factors `factors` makes from `of(...shape)`, is the CPU's. */
const productOf = (factors) => `const on = (device) => {
    const of = (...shape) => lw.array(Float32Array.from({ length: shape.reduce((a, b) => a * b) }, (_, at) => (at * 7) % 5 - 2), { shape, device });
    return lw.matmul(${factors}).toTypedArray();
  };
  const [found, expected] = ["metal", "cpu"].map(on);
  print(expected.every((value, at) => value === found[at]));`;

for (const [factors, products] of [
  ["of(70, 80), of(80, 90)", 1],
  ["of(80, 70).T, of(90, 80).T", 1],
  ['of(99, 99).get("1:71", "3:83"), of(99, 99).get("5:95", "7:87").T', 1],
  ["of(3, 70, 80), of(3, 80, 90)", 3],
]) {
  test(`MPS multiplies ${factors} with no copy`, async () => {
    const { result, calls } = await traced(productOf(factors));
    expect([result, count(calls, MPS_PRODUCT), count(calls, DISPATCH)]).toEqual([true, products, 0]);
  });
}

for (const [what, factors, settings] of [
  ["an inner length of 32,767", "of(16, 32767), of(32767, 16)"],
  ["a side of 32,769", "of(20, 2), of(2, 32769)"],
  ["a long stride", 'of(21, 32769).get(":20", ":70"), of(70, 90)'],
  ["a sub-matrix whose last row ends with its buffer", 'of(64, 128).get(":", "40:"), of(88, 90)'],
  ["a tall stack", "of(9, 40, 40), of(9, 40, 40)"],
  ["LANEWISE_MPS=none", "of(70, 80), of(80, 90)", { LANEWISE_MPS: "none" }],
  ["a GPU that MPS does not support", "of(70, 80), of(80, 90)", { STAND_IN_MPS: "0" }],
]) {
  test(`generated code multiplies, given ${what}`, async () => {
    const { result, calls } = await traced(productOf(factors), settings);
    expect([result, count(calls, MPS_PRODUCT)]).toEqual([true, 0]);
  });
}

testAnywhere("MPS is kept from the sizes at which its offsets overflow", async () => {
  const { suitsMps } = await import("../../packages/metal/src/mps.ts");
  const suits = (m, k, n) => suitsMps({ routine: "gemm", dtype: "float32", m, k, n, batches: 1 });
  expect([suits(4096, 4096, 4096), suits(13_500, 13_500, 13_500), suits(23_170, 64, 23_170)]).toEqual([
    true,
    false,
    false,
  ]);
});

test("launches share command buffers while the GPU is busy", async () => {
  const { result, calls } = await traced(`let x = lw.array([0]);
    for (let round = 0; round < 320; round++) x = x.add(1).eval();
    print(x.item(-1))`);
  expect([result, count(calls, DISPATCH)]).toEqual([320, 320]);
  // The stand-in's GPU is busy only until it is asked a second time, so commands go in pairs.
  expect(count(calls, "commit")).toBeLessThanOrEqual(161);
});

test("an upload to a busy buffer does not wait while a read is awaited", async () => {
  const script = `const x = lw.zeros([2 ** 21]).eval();
    const reading = lw.zeros([2]).read();
    await null;
    lw.synchronize();
    x.addAssign(1).eval().dispose();
    const y = lw.array(new Float32Array(2 ** 21).fill(7));
    print([[...(await reading)], y.item(-1)])`;
  const { result, calls } = await traced(script);
  expect([result, count(calls, `copyFromBuffer:`)]).toEqual([[[0, 0], 7], 1]);
});

test("a failed build is a CompileError with Metal's text, and the device carries on", async () => {
  const script = "const x = lw.array([1, 2]); print([failure(() => x.add(1).eval()), x.toArray()])";
  expect(await onStandIn(script, { STAND_IN_BUILD_ERROR: "no room for a register" })).toEqual([
    expect.stringMatching(/^CompileError: Metal cannot compile .*no room for a register/s),
    [1, 2],
  ]);
});

test("a failed command buffer is a DeviceError with Metal's text, at every read from then on", async () => {
  const script = `const x = lw.array([1, 2]).add(1);
    print([failure(() => x.toArray()), await x.read().catch(String), failure(lw.synchronize)])`;
  expect(await onStandIn(script, { STAND_IN_COMMAND_ERROR: "the GPU hung" })).toEqual(
    Array(3).fill(expect.stringMatching(/^DeviceError: .*the GPU hung/)),
  );
});

for (const [version, options] of [
  ["14", ["setFastMathEnabled:"]],
  ["15", ["setMathMode:", "setMathFloatingPointFunctions:"]],
]) {
  test(`on macOS ${version}, fast math is turned off by ${options.join(" and ")}`, async () => {
    const { result, calls } = await traced(`${SAMPLE} print(sample)`, { STAND_IN_MACOS: version });
    expect([result, [...new Set(namesOf(calls).filter((name) => /^set.*Math/.test(name)))]]).toEqual([
      SAMPLE_RESULTS,
      options,
    ]);
  });
}

test("on macOS 12, MtlArray names the version that it needs", async () => {
  const script = `Object.assign((await import("node:os")).default, { type: () => "Darwin", release: () => "21.6.0" });
    (await import("node:module")).syncBuiltinESMExports();
    print(failure(() => new lw.MtlArray([1])))`;
  expect(await onStandIn(script)).toMatch(/^DeviceError: .*macOS 13.*lw\.array/);
});

test("with no GPU, MtlArray says so", async () => {
  expect(await onStandIn("print(failure(() => new lw.MtlArray([1])))", { STAND_IN_DEVICE_COUNT: "0" })).toMatch(
    /^DeviceError: .*finds no GPU.*lw\.array/,
  );
});

testAnywhere.runIf(process.platform === "linux")(
  "off a Mac, importing loads no library, and MtlArray says why it fails",
  async () => {
    const script = `const loaded = process.report.getReport().sharedObjects.filter((path) => /koffi|objc|LLVM/i.test(path));
    print([loaded, failure(() => new lw.MtlArray([1]))])`;
    expect(await printed(node(script), { LD_LIBRARY_PATH: "", LD_PRELOAD: "" })).toEqual([
      [],
      expect.stringMatching(/^DeviceError: .*not a Mac.*lw\.array/),
    ]);
  },
);

test("teardown waits for the queue, and then releases pipelines, buffers, the queue and the device", async () => {
  const { calls } = await traced("lw.array([1, 2]).add(1).eval(); print(0);");
  const last = calls.slice(namesOf(calls).lastIndexOf("commit") + 1);
  expect([...new Set(last.filter((call) => /^(objc_release|wait)/.test(call)))]).toEqual([
    "waitUntilCompleted",
    ...["CommandBuffer", "ComputePipelineState", "Buffer", "CommandQueue", "Device"].map(
      (name) => `objc_release class=MTL${name}`,
    ),
  ]);
});
