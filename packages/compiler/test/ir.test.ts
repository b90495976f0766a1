import { describe, expect, test } from "vitest";
import { Builder, lower, printKernel, verify } from "../src/index.ts";

function kernelOf(write) {
  const builder = new Builder();
  write(builder, builder.bufferParameter("float32"), builder.scalarParameter("index"));
  return builder.finish("example");
}

test("a kernel prints with its types and blocks", () => {
  const kernel = kernelOf((b, x, n) => b.for(0, n, 1, (i) => b.store(x, i, b.load(x, i).mul(-0))));
  expect(printKernel(kernel)).toBe(`kernel example(%0: global float32[], %1: index) group 1 index 64 {
  %3: index = constant 0
  %4: index = constant 1
  %6: float32 = constant -0
  for %2: index in %3 %1 %4 {
    %5: float32 = load %0 %2
    %7: float32 = mul %5 %6
    store %0 %2 %7
  }
}`);
});

describe("the verifier refuses", () => {
  test.each([
    ["operands of two types", (b, x, n) => b.load(x, 0).add(n)],
    ["a bit operation on floats", (b, x) => b.load(x, 0).and(1)],
    ["a condition that is no bool", (b, _, n) => b.if(n, () => {})],
    ["a store of another type", (b, x, n) => b.store(x, 0, n)],
    ["a store to a table", (b) => b.store(b.table("int32", [1]), 0, 2)],
    ["a bitcast between sizes", (b, x) => b.load(x, 0).bitcast("int64")],
  ])("%s", (_, write) => {
    expect(() => verify(kernelOf(write))).toThrow(/types do not fit/);
  });

  test("a register outside its block", () => {
    const kernel = kernelOf((b, x, n) => {
      const inner = [];
      b.if(n.gt(0), () => inner.push(b.load(x, 0)));
      b.store(x, 1, inner[0]);
    });
    expect(() => verify(kernel)).toThrow(/out of scope in "store/);
  });
});

describe("the vectoriser", () => {
  const vectorised = (body) => printKernel(lower(kernelOf((b, x, n) => b.lanes(8, (lane) => body(b, x, n, lane)))));

  test("loads neighbours as one vector, and what all lanes share once", () => {
    const text = vectorised((b, x, n, lane) => b.store(x, lane, b.load(x, n.add(lane)).add(b.load(x, n))));
    expect(text).toMatch(/float32x8 = load %0 %\d+\n/);
    expect(text).toMatch(/float32 = load/);
    expect(text).not.toMatch(/indexx8/);
  });

  test("keeps a constant stride out of vector registers", () => {
    expect(vectorised((b, x, n, lane) => b.store(x, lane, b.load(x, lane.mul(n))))).toMatch(/load strided/);
  });

  test("masks a branch that only some lanes take, and no other", () => {
    expect(vectorised((b, x, n, lane) => b.if(lane.lt(n), () => b.store(x, lane, 1)))).toMatch(/store masked/);
    expect(vectorised((b, x, n, lane) => b.if(n.gt(0), () => b.store(x, lane, 1)))).not.toMatch(/masked/);
  });

  test("refuses lanes that write a variable of the code around them", () => {
    const kernel = kernelOf((b, _, n) => {
      const shared = b.variable(n);
      b.lanes(4, (lane) => shared.set(lane));
    });
    expect(() => lower(kernel)).toThrow(/declared outside/);
  });
});
