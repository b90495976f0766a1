import * as lw from "lanewise";
import { describe, expect, test } from "vitest";
import { onEachDevice } from "./harness/devices.ts";

type Numbers = lw.KernelArray;
type Code = (t: lw.Thread, x: Numbers) => void;

function failureOf(action: () => unknown): string {
  try {
    action();
  } catch (error) {
    return String(error);
  }
  return "nothing was thrown";
}

const gather = lw.kernel(
  (t, from: Numbers, indices: Numbers, to: Numbers) => {
    to[t.global.x] = from[indices[t.global.x]];
  },
  { name: "gather" },
);

onEachDevice(({ device, float, round }) => {
  const array = (...values: number[]) => lw.array(values, { device });
  const zeros = (...shape: number[]) => lw.zeros(shape, { device });

  function failureIn(code: Code, grid: lw.Launch, x: lw.NDArray = zeros(4)): string {
    lw.kernel(code).launch(grid, x);
    return failureOf(() => x.toArray());
  }

  describe("on the device", () => {
    test.each([3, -1, 0.5, 2 ** 32, 1e30, Number.NaN])("the index %d names its kernel, thread and line", (index) => {
      const out = zeros(3);
      gather.launch({ size: 3 }, array(1, 2, 3), array(0, 1, index), out);
      const message = failureOf(() => out.toArray());
      expect(message).toMatch(/^KernelError: .*"gather".*thread \[2, 0, 0\]/);
      expect(message).toContain(`the index ${round(index)} is out of bounds for an array of length 3`);
      expect(message).toContain("from[indices[t.global.x]]");
    });

    test("each axis is checked on its own", () => {
      const code: Code = (t, x) => x.set(0, t.global.x * t.global.y * t.global.z, 1);
      expect(failureIn(code, { size: [2, 3, 2] }, zeros(5, 2))).toMatch(
        /\[1, 2, 1\]: the index 2 .* axis 1.* length 2/,
      );
    });

    test("a write past a view's end does not reach its base", () => {
      const base = zeros(6);
      gather.launch({ size: 3 }, array(9), zeros(3), base.get(":2"));
      expect(() => base.toArray()).toThrow(/index 2 .* length 2/);
      // A kernel that writes the whole base clears its failure, even if it runs for one element.
      gather.launch({ size: 1 }, array(9), zeros(1), base);
      expect(base.toArray()).toEqual([9, 9, 0, 0, 0, 0]);
    });

    test.each<[string, Code]>([
      ["a shared array", (t, x) => x.set(0, t.shared("int32", 4)[t.local.x])],
      ["a local array", (t, x) => x.set(0, [1, 2, 3, 4][t.local.x])],
      ["an atomic", (t, x) => t.atomicAdd(x, t.local.x, 1)],
    ])("%s is checked", (_, code) => {
      expect(failureIn(code, { threads: 5 })).toMatch(/^KernelError: .*\[4, 0, 0\]: the index 4 .* length 4/);
    });

    test("an empty array has no index", () => {
      const out = zeros(1);
      gather.launch({ size: 1 }, zeros(0, 2).transpose(), zeros(1), out);
      expect(failureOf(() => out.toArray())).toMatch(/index 0 .* length 0/);
    });

    test("a throw gives its message, with its numbers", () => {
      const code: Code = (t, x) => {
        if (x[t.global.x] < 0) throw new RangeError(`element ${t.global.x} is ${x[t.global.x]}`);
        x[t.global.x] = Math.sqrt(x[t.global.x]);
      };
      expect(failureIn(code, { size: 3 }, array(1, -2.5, 4))).toMatch(
        /^KernelError: .*"code".*\[1, 0, 0\].*element 1 is -2.5.*throw new RangeError/s,
      );
    });

    test("when many threads fail, the report is all from one of them", () => {
      const message = failureIn((t, x) => x.set(t.global.x + 10, 1), { size: 50_000 });
      const [, thread, index] = message.match(/thread \[(\d+), 0, 0\]: the index (\d+)/) ?? [];
      expect(Number(index) - Number(thread)).toBe(10);
    });

    test("a loop that only a bad read keeps going ends", () => {
      const code: Code = (_, x) => {
        let i = 0;
        while (x[i] === 0) i++;
        x[0] = i;
      };
      expect(failureIn(code, { size: 1 })).toMatch(/index 4/);
    });

    test.each<[string, (t: lw.Thread, x: Numbers) => number]>([
      ["a bad index", (t, x) => x[t.local.x === 33 ? 99 : 0]],
      [
        "a throw",
        (t) => {
          if (t.local.x === 33) throw new Error("no");
          return 0;
        },
      ],
    ])("after %s, a thread still reaches its barriers", (_, fail) => {
      const [x, out] = [zeros(1), zeros(64)];
      lw.kernel((t, x: Numbers, out: Numbers, read: typeof fail) => {
        let [total, round] = [0, 0];
        while (round++ < 3) {
          total += read(t, x);
          t.barrier();
          total = t.subgroupSum(total);
        }
        out[t.local.x] = total;
      }).launch({ threads: 64 }, x, out, fail);
      expect(failureOf(() => out.toArray())).toMatch(/^KernelError: .*\[33, 0, 0\]/);
    });

    test("an output throws until it is overwritten, and nothing else does", () => {
      const [from, out, other] = [array(1, 2), zeros(2), zeros(2)];
      const earlier = out.add(1);
      gather.launch({ size: 2 }, from, array(0, 2), out);
      gather.launch({ size: 2 }, out, array(0, 0), other);
      for (const failed of [out, out, out.sum(), other]) expect(() => failed.toArray()).toThrow(lw.KernelError);
      expect([from.toArray(), earlier.toArray()]).toEqual([
        [1, 2],
        [1, 1],
      ]);

      gather.launch({ size: 1 }, from, array(0), out.get(":1"));
      expect(() => out.toArray()).toThrow(lw.KernelError);
      gather.launch({ size: 2 }, from, array(1, 0), out);
      other.assign(5);
      expect([out.toArray(), other.toArray()]).toEqual([
        [2, 1],
        [5, 5],
      ]);
    });

    test("synchronize reports a failure once, even of a kernel that writes nothing", () => {
      lw.kernel((_, x: Numbers) => {
        if (x[0] === 0) throw new Error("it is zero");
      }).launch({ size: 1 }, zeros(1));
      expect(() => lw.synchronize()).toThrow(/it is zero/);
      expect(() => lw.synchronize()).not.toThrow();
    });

    test("an unchecked kernel reads past a view, into its base", () => {
      const peek = (_: lw.Thread, from: Numbers, to: Numbers) => to.set(0, from[2]);
      const [view, out] = [array(1, 2, 3).get(":2"), zeros(1)];
      lw.kernel(peek, { unchecked: true }).launch({ size: 1 }, view, out);
      expect(out.toArray()).toEqual([3]);
      lw.kernel(peek).launch({ size: 1 }, view, out);
      expect(() => out.toArray()).toThrow(/index 2/);
    });

    test("in an unchecked kernel, a throw guards the index after it", () => {
      const poke = (_: lw.Thread, x: Numbers, at: number) => {
        if (at >= x.length) throw new Error("too far");
        x[at] = 1;
      };
      const x = zeros(1);
      lw.kernel(poke, { unchecked: true }).launch({ size: 1 }, x, 2 ** 30);
      expect(() => x.toArray()).toThrow(/too far/);
    });
  });

  describe("from the call", () => {
    const refusalOf = (code: Code, grid: unknown, x: unknown = zeros(4)) =>
      failureOf(() => lw.kernel(code).launch(grid as lw.Launch, x as lw.NDArray));

    const DIVERGENT: Record<string, Code> = {
      "in a branch on the thread"(t) {
        if (t.local.x < 2) t.barrier();
      },
      "in a branch on the thread's element"(t, x) {
        if (x[t.global.x] > 0) t.barrier();
      },
      "in a branch on an atomic's result"(t, x) {
        if (t.atomicAdd(x, 0, 1) > 0) t.barrier();
      },
      "in a branch on a variable that some threads set"(t) {
        let isSet = false;
        if (t.lane === 0) isSet = true;
        if (isSet) t.barrier();
      },
      "in a branch on a local array"(t) {
        const own = new Int32Array(4);
        own[t.local.x] = 1;
        if (own[0] > 0) t.barrier();
      },
      "in a loop as long as the thread's number"(t) {
        for (let i = 0; i < t.local.x; i++) t.barrier();
      },
      "before a break that some threads take"(t) {
        for (let i = 0; i < 4; i++) {
          t.barrier();
          if (i === t.local.x) break;
        }
      },
      "after a return that some threads take"(t) {
        if (t.global.x > 1) return;
        t.barrier();
      },
      "that is part of a subgroup operation"(t, x) {
        x[0] = t.local.x > 1 ? t.subgroupSum(1) : 0;
      },
    };

    test.each(Object.entries(DIVERGENT))("a barrier %s is refused", (_, code) => {
      expect(refusalOf(code, { threads: 4 })).toMatch(/^CompileError: launch: Every thread.*t\.(barrier|subgroupSum)/s);
    });

    test.each<[string, Code]>([
      ["a barrier", (t) => t.barrier()],
      ["a shared array", (t) => t.shared("int32", 4)],
      ["a shuffle", (t) => t.shuffleUp(1, 1)],
    ])("%s needs groups", (_, code) => {
      expect(refusalOf(code, { size: 4 })).toMatch(/^CompileError: .*\{ groups, threads \}/);
    });

    test.each<[RegExp, Code]>([
      [/must be a constant/, (t, x) => t.shared("int32", x.length)],
      [/40000 bytes, past the limit/, (t) => [t.shared("int64", 4000), t.shared("int32", 2000)]],
      [/dtypes, such as/, (t) => t.shared("float" as "float32", 4)],
      [/atomicAdd does not work on int16/, (t) => t.atomicAdd(t.shared("int16", 1), 0, 1)],
      [new RegExp(`atomicOr does not work on ${float}`), (t, x) => t.atomicOr(x, 0, 1)],
      [/atomicAdd takes a kernel's array/, (t) => t.atomicAdd(new Int32Array(1) as never, 0, 1)],
      [/1 dimensions?, so it cannot take 2/, (_, x) => x.get(0, 0)],
      [/"device" is from outside/, (t) => t.print(device)],
    ])("%s is a CompileError", (message, code) => {
      const refusal = refusalOf(code, { threads: 4 });
      expect(refusal).toMatch(/^CompileError/);
      expect(refusal).toMatch(message);
    });

    const fill: Code = (t, x) => x.set(t.global.x, 1);

    test.each<[unknown, RegExp]>([
      [undefined, /either \{ size \}, or \{ groups, threads \}/],
      [4, /launch: .*4/],
      [{ size: 4, threads: 2 }, /either/],
      [{ blocks: 2, threads: 2 }, /blocks/],
      [{ size: -1 }, /size is -1/],
      [{ size: 1.5 }, /size is 1.5/],
      [{ size: "4" }, /size is "4"/],
      [{ size: [] }, /one to three/],
      [{ size: [1, 1, 1, 1] }, /one to three/],
      [{ size: 2 ** 53 }, /at most/],
      [{ threads: 0 }, /threads is 0/],
      [{ threads: [32, 33] }, /at most 1024/],
      [{ groups: Number.NaN, threads: 1 }, /groups is NaN/],
    ])("the launch %j is refused", (grid, message) => {
      expect(refusalOf(fill, grid)).toMatch(message);
    });

    test("arguments that cannot work are refused", () => {
      expect(refusalOf(fill, { size: 1 }, new Float32Array(1))).toMatch(/^TypeError: .*only a copy/);
      expect(refusalOf(fill, { size: 1 }, "text")).toMatch(/^TypeError: .*cannot go to a device/);
      expect(refusalOf(fill, { size: 1 }, 5)).toMatch(/^CompileError/);
      const elsewhere = lw.zeros([1], { device: device === "reference" ? "cpu" : "reference" });
      expect(() => gather.launch({ size: 1 }, zeros(1), zeros(1), elsewhere)).toThrow(lw.DeviceError);
    });
  });
});
