import { expect, test } from "vitest";
import { kernel } from "./harness/session.ts";
import { useStandIn } from "./harness/suite.ts";

const { clean, faulty } = useStandIn();
const POISON = 0x7ff5a5a5;
const count = (length: number) => Array.from({ length }, (_, index) => index);
const BARRIER = "threadgroup_barrier(mem_flags::mem_threadgroup);";

test("every thread of every group runs", async () => {
  expect(await clean((s) => s.run("out[group * 3u + item] = group * 3u + item;", [0], 3, 7))).toEqual(count(21));
});

test("threadgroup memory carries values across a barrier, and gives poison without one", async () => {
  const reverse = (barrier: string) =>
    `threadgroup uint shared[64];\n shared[item] = item; ${barrier} out[item] = shared[63u - item];`;
  expect(await clean((s) => s.run(reverse(BARRIER), [0], 64))).toEqual(count(64).reverse());
  expect(await clean((s) => s.run(reverse(""), [0], 64))).toContain(POISON);
});

test("a shuffle from a lane that is absent gives poison", async () => {
  const expected = count(35).map((item) => (item === 34 ? POISON : item ^ 1));
  expect(await clean((s) => s.run("out[item] = simd_shuffle_xor(item, ushort(1));", [0], 35))).toEqual(expected);
});

test("the weak compare-exchange sometimes fails for no reason", async () => {
  const body = `out[item] = 0u; uint expected = 0u;
    atomic_compare_exchange_weak_explicit(reinterpret_cast<device atomic_uint*>(out) + item, &expected, 1u,
                                          memory_order_relaxed, memory_order_relaxed);`;
  expect(new Set(await clean((s) => s.run(body, [0], 8)))).toEqual(new Set([0, 1]));
});

test("vectors are loaded and stored whole", async () => {
  const body = `uint4 v = *reinterpret_cast<const device uint4*>(in);
    *reinterpret_cast<device uint4*>(out) = uint4(v.w, v.z, v.y, v.x);`;
  expect(await clean((s) => s.run(body, [1, 2, 3, 4], 4))).toEqual([4, 3, 2, 1]);
});

test("a float written as bits keeps them all", async () => {
  const bits = [0, 1, 0x7fffff, 0x3eaaaaab, 0x7f7fffff, 0x7f800000, 0x7fc00001, 0x80000000, 0xbf800001];
  const body = bits.map((each, at) => `out[${at}] = as_type<uint>(as_type<float>(0x${each.toString(16)}u));`);
  expect(await clean((s) => s.run(body.join("\n"), [0], bits.length))).toEqual(bits);
});

test("a kernel gives the same answers before and after it is optimised", async () => {
  const body = `threadgroup uint step[1];\n step[0] = in[0]; uint sum = 0u;
    for (uint round = 0u; round < 1000000u; round++) sum += step[0];
    out[group] = sum;`;
  expect(await clean((s) => s.run(body, [3], 1, 64))).toEqual(Array(64).fill(3_000_000));
});

test.for<[string, RegExp]>([
  ["double x = 1;", /poisoned/],
  ["threadgroup uint *p = out;", /cannot initialize/],
  ["uint *p = out;", /cannot initialize/],
  ["out[0] = max(long(1), 2);", /no matching function/],
  ["out[0] = floor(1);", /ambiguous/],
  ["out[0] = as_type<uint>(1ul);", /size/],
  ["out[0] = simd_shuffle(1ul, 0);", /32-bit/],
  ["atomic_fetch_add_explicit((device atomic<ulong>*)out, 1, memory_order_relaxed);", /32-bit/],
  ["threadgroup uint big[8193];\n big[item] = 0u;", /32784 bytes of threadgroup memory/],
])("does not build: %s", ([body, message]) =>
  faulty(message, (s) => {
    const error = [0n];
    expect(s.pipeline(kernel(body), s.options(), error)).toBeNull();
    expect(s.describe(error[0])).toMatch(message);
  }),
);

test.for<[string, RegExp]>([
  ["out[2] = 0u;", /a write at offset 8 of buffer 0/],
  ["out[0] = in[4096];", /an access at offset 16384 of buffer 1/],
  ["uint own[4]; own[in[0]] = 1u;", /outside an array/],
  ["out[0] = int(in[0]) + 0x7fffffff;", /signed overflow/],
  ["out[0] = 1u << in[0];", /shift/],
  ["out[0] = 1u / (in[0] - 32u);", /division/],
  [`if (item == 0u) ${BARRIER}`, /part of the group reached a barrier/],
  ["if (item == 0u) simd_shuffle(1u, 0);", /reached a shuffle/],
])("faults: %s", ([body, message]) => faulty(message, (s) => s.run(body, [32], 2)));
