// What can be known of the hot kernels' speed without a GPU: their PTX, and what NVIDIA's assembler makes of it.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as lw from "lanewise";
import { expect } from "vitest";
import { inFolder, inRepository, testUnless, whyNoStandIn } from "./harness.ts";

const test = testUnless(whyNoStandIn("cuda"));

/** Small enough for a reduction of it to stay pending. */
const ones = (shape, dtype = "float32") => lw.ones(shape, { dtype, device: "cpu" }).eval();

const fused = (x) => x.negative().multiply(x).exp().multiply(x.sin()).add(0.5);
const stencil = (u) => u.get(":-2", "1:-1").add(u.get("2:", "1:-1")).add(u.get("1:-1", ":-2")).add(u.get("1:-1", "2:"));

/** Each with the type of its 16-byte loads, if it has them. Down columns, each thread has one, and its neighbours the next. */
const HOT = {
  axpy: [
    () =>
      ones([2 ** 18])
        .multiply(2)
        .add(ones([2 ** 18])),
    "v4",
  ],
  "axpy in float64": [
    () =>
      ones([2 ** 18], "float64")
        .multiply(2)
        .add(1),
    "v2",
  ],
  "a fused formula": [() => fused(ones([2 ** 18])), "v4"],
  "a mapped function": [() => ones([2 ** 18]).map((v) => (v > 0 ? Math.exp(v) : v)), "v4"],
  "a broadcast row": [() => ones([256, 512]).subtract(ones([512])), "v4"],
  "a whole sum": [() => ones([2 ** 17]).sum(), "v4"],
  "a sum along rows": [() => ones([128, 1024]).sum(1), "v4"],
  "a sum down columns": [() => ones([128, 1024]).sum(0)],
  "a deviation along rows": [() => ones([128, 1024]).std(1), "v4"],
  "a deviation down columns": [() => ones([128, 1024]).std(0)],
  "a sum of three": [
    () =>
      ones([2 ** 16, 3])
        .square()
        .sum(1),
  ],
  "a transposed copy": [() => ones([512, 512]).T.copy()],
  "a stencil": [() => stencil(ones([514, 514]))],
  "a gather": [() => ones([512, 512]).get(":", ones([256], "int32"))],
  "a product of integers": [() => ones([256, 256], "int32").mul(ones([256, 256], "int32"))],
};

function assemblerReport(ptx) {
  return inFolder((folder) => {
    writeFileSync(join(folder, "kernel.ptx"), ptx);
    const tools = inRepository("test/stand-ins/cuda/tools.sh");
    const script = 'source "$1"; "$ptxas" -v -arch=sm_90 kernel.ptx -o kernel.cubin';
    const { status, stderr } = spawnSync("bash", ["-c", script, tools, tools], { cwd: folder, encoding: "utf8" });
    expect(status, stderr).toBe(0);
    return stderr;
  });
}

for (const [name, [expression, vector]] of Object.entries(HOT)) {
  test(`${name} has ${vector ? "16-byte loads, " : ""}32-bit division and no spills`, async () => {
    const listing = lw.explain(expression(), { target: "ptx", processor: "cuda:sm_90" });
    const modules = listing.split(/(?=^\.version)/m).filter((text) => text.startsWith(".version"));
    if (vector) expect(modules[0]).toMatch(new RegExp(`ld\\.global(\\.nc)?\\.${vector}\\.[fb](32|64)`));
    expect(modules.length).toBeGreaterThan(0);
    for (const ptx of modules) {
      expect(ptx).not.toMatch(/\b(div|rem)\.[su]64/);
      const report = await assemblerReport(ptx);
      expect(report).toContain("0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads");
      // Past this, fewer than a quarter of a multiprocessor's threads could be resident.
      expect(Number(/Used (\d+) registers/.exec(report)[1])).toBeLessThanOrEqual(128);
    }
  });
}
