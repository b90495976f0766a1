import { array, type KernelArray, kernel, zeros } from "../index.ts";
import { type Check, expectElements, expectError, listOf, smallNumbers, total } from "./check.ts";

type Longs = KernelArray<"int64">;
type Integers = KernelArray<"int32">;
type Floats = KernelArray<"float32">;

const GROUPS = 5;
const THREADS = 128;
const SIZE = GROUPS * THREADS;
const LAUNCH = { groups: GROUPS, threads: THREADS };

/** The stretch of `length` values that holds the one at `index`. */
function around(values: number[], index: number, length: number): number[] {
  const first = index - (index % length);
  return values.slice(first, first + length);
}

export const kernelChecks: Check[] = [
  {
    name: "a kernel that adds int64",
    run() {
      const vadd = kernel((t, a: Longs, b: Longs, c: Longs) => {
        const i = t.global.x;
        c[i] = a[i] + b[i];
      });
      const [a, b, c] = [1n, 2n, 0n].map((value) => array(new BigInt64Array(4).fill(value)));
      vadd.launch({ groups: 2, threads: 2 }, a, b, c);
      expectElements("c", c, [3, 3, 3, 3]);
    },
  },
  {
    name: "shared memory and barriers",
    run() {
      const sumGroups = kernel((t, x: Floats, sums: Floats) => {
        const parts = t.shared("float32", t.groupSize.x);
        const own = t.local.x;
        parts[own] = x[t.global.x];
        for (let half = t.groupSize.x >> 1; half > 0; half >>= 1) {
          t.barrier();
          if (own < half) parts[own] += parts[own + half];
        }
        if (own === 0) sums[t.group.x] = parts[0];
      });
      const values = smallNumbers(SIZE);
      const sums = zeros([GROUPS], { dtype: "float32" });
      sumGroups.launch(LAUNCH, array(new Float32Array(values)), sums);
      expectElements(
        "The groups' sums",
        sums,
        listOf(GROUPS, (group) => total(around(values, group * THREADS, THREADS))),
      );
    },
  },
  {
    name: "32-bit atomics",
    run() {
      const gather = kernel((t, x: Integers, integers: Integers, floats: Floats) => {
        const value = x[t.global.x];
        const count = t.shared("int32", 1);
        t.atomicAdd(count, 0, 1);
        t.atomicAdd(integers, 0, value);
        t.atomicMin(integers, 1, value);
        t.atomicOr(integers, 2, 1 << (value + 8));
        if (t.atomicCompareExchange(integers, 3, 0, 7) === 0) t.atomicAdd(integers, 4, 1);
        t.atomicAdd(floats, 0, value / 2);
        t.atomicMax(floats, 1, value / 2);
        t.barrier();
        if (t.local.x === 0) t.atomicAdd(integers, 5, count[0]);
      });
      const values = smallNumbers(SIZE);
      const [integers, floats] = [array(new Int32Array(6)), array(new Float32Array(2))];
      gather.launch(LAUNCH, array(new Int32Array(values)), integers, floats);
      const bits = values.reduce((set, value) => set | (1 << (value + 8)), 0);
      expectElements("The integers", integers, [total(values), Math.min(...values), bits, 7, 1, SIZE]);
      expectElements("The floats", floats, [total(values) / 2, Math.max(...values) / 2]);
    },
  },
  {
    name: "subgroups",
    run() {
      const exchange = kernel((t, x: Floats, partners: Floats, sums: Floats) => {
        const i = t.global.x;
        partners[i] = t.shuffleXor(x[i], 17);
        sums[i] = t.subgroupSum(x[i]);
      });
      const values = smallNumbers(SIZE);
      const [partners, sums] = listOf(2, () => array(new Float32Array(SIZE)));
      exchange.launch(LAUNCH, array(new Float32Array(values)), partners, sums);
      expectElements(
        "shuffleXor",
        partners,
        listOf(SIZE, (at) => values[at ^ 17]),
      );
      expectElements(
        "subgroupSum",
        sums,
        listOf(SIZE, (at) => total(around(values, at, 32))),
      );
    },
  },
  {
    name: "a kernel's bounds check",
    run() {
      const shift = kernel((t, from: Integers, to: Integers, by: number) => {
        to[t.global.x] = from[t.global.x + by];
      });
      const values = smallNumbers(SIZE);
      const [from, to] = [array(new Int32Array(values)), array(new Int32Array(SIZE))];
      shift.launch({ size: SIZE }, from, to, 1);
      expectError("A read past the end", "KernelError", () => to.toArray());
      shift.launch({ size: SIZE }, from, to, 0);
      expectElements("The next launch's result", to, values);
    },
  },
];
