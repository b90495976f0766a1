import { describe, expect, test } from "vitest";
import { check } from "./harness/bindings.ts";
import { ptx, type Shape } from "./harness/session.ts";
import { useStandIn } from "./harness/suite.ts";

const { clean, faulty } = useStandIn();
const [ILLEGAL_ADDRESS, TIMEOUT, MISALIGNED, FAILED] = [700, 702, 716, 719];

const sequence = (length: number, value: (index: number) => number) => Array.from({ length }, (_, i) => value(i));
const run = (body: string, words: number, shape?: Shape) => clean((session) => session.run(ptx(body), words, shape));

/** Each of `threads` threads stores its number in shared memory, and then reads its mirror image's. */
const reverse = (threads: number, barrier: string) => `
  .shared .align 4 .b8 tile[${4 * threads}];
  mov.u32 %r1, tile; mad.lo.u32 %r2, %thread, 4, %r1; st.shared.u32 [%r2], %thread;
  ${barrier}
  mad.lo.s32 %r3, %thread, -4, %r1; ld.shared.u32 %r4, [%r3+${4 * (threads - 1)}]; st.global.u32 [%outAt], %r4;`;

/** Each block stores a one, and the last to finish adds up all four. */
const lastBlockSums = (fence: string) => `
  st.global.u32 [%outAt], 1; ${fence}
  atom.global.add.u32 %r1, [%out+16], 1; setp.ne.u32 %p1, %r1, 3; @%p1 ret;
  ld.global.v4.u32 {%r1, %r2, %r3, %r4}, [%out];
  add.u32 %r1, %r1, %r2; add.u32 %r3, %r3, %r4; add.u32 %r1, %r1, %r3; st.global.u32 [%out+20], %r1;`;

describe("correct kernels", () => {
  test("a barrier orders shared memory", async () => {
    expect(await run(reverse(96, "bar.sync 0;"), 192, { grid: [2], block: [96] })).toEqual(
      sequence(192, (i) => 95 - (i % 96)),
    );
  });

  test("a warp barrier orders one warp", async () => {
    expect(await run(reverse(32, "bar.warp.sync -1;"), 32, { block: [32] })).toEqual(sequence(32, (i) => 31 - i));
  });

  test("threads may write neighbouring bytes", async () => {
    const body = `.shared .align 4 .b8 tile[4];
      mov.u32 %r1, tile; add.u32 %r1, %r1, %thread; st.shared.u8 [%r1], %thread; bar.sync 0;
      ld.shared.u32 %r2, [tile]; st.global.u32 [%outAt], %r2;`;
    expect(await run(body, 4, { block: [4] })).toEqual(sequence(4, () => 0x03020100));
  });

  test("a fence publishes a block's writes", async () => {
    expect(await run(lastBlockSums("membar.gl;"), 6, { grid: [4] })).toEqual([1, 1, 1, 1, 4, 4]);
  });

  test("every block runs once, and not in order", async () => {
    const order = await run("atom.global.add.u32 %r1, [%in], 1; st.global.u32 [%outAt], %r1;", 12, { grid: [12] });
    expect(order).not.toEqual(sequence(12, (i) => i));
    expect(order.toSorted((a, b) => a - b)).toEqual(sequence(12, (i) => i));
  });

  test("indices cover three dimensions", async () => {
    const body = ["%ctaid.z", "%ctaid.y", "%ctaid.x", "%tid.z", "%tid.y", "%tid.x"]
      .map((index) => `mov.u32 %r2, ${index}; mov.u32 %r3, %n${index.slice(1)}; mad.lo.u32 %r1, %r1, %r3, %r2;`)
      .join("");
    const source = `mov.u32 %r1, 0; ${body} mad.wide.u32 %d1, %r1, 4, %out; st.global.u32 [%d1], %r1;`;
    expect(await run(source, 720, { grid: [2, 3, 4], block: [5, 3, 2] })).toEqual(sequence(720, (i) => i));
  });

  test.each<[string, (lane: number) => number]>([
    ["shfl.sync.bfly.b32 %r1, %thread, 5, 31, -1;", (lane) => lane ^ 5],
    ["shfl.sync.down.b32 %r1, %thread, 3, 31, -1;", (lane) => (lane < 29 ? lane + 3 : lane)],
    ["shfl.sync.up.b32 %r1|%p1, %thread, 2, 0, -1; @!%p1 mov.u32 %r1, 99;", (lane) => (lane < 2 ? 99 : lane - 2)],
    ["shfl.sync.idx.b32 %r1, %thread, 1, 0x181f, -1;", (lane) => lane - (lane % 8) + 1],
    ["setp.lt.u32 %p1, %thread, 5; vote.sync.ballot.b32 %r1, %p1, -1;", () => 0b11111],
    ["setp.lt.u32 %p1, %thread, 5; vote.sync.all.pred %p2, %p1, -1; selp.u32 %r1, 1, 2, %p2;", () => 2],
    ["setp.lt.u32 %p1, %thread, 5; bar.red.popc.u32 %r1, 0, !%p1;", () => 27],
  ])("%s", async (body, expected) => {
    expect(await run(`${body} st.global.u32 [%outAt], %r1;`, 32, { block: [32] })).toEqual(sequence(32, expected));
  });

  test("tables, local memory, generic addresses and indexed branches", async () => {
    const declarations = ".const .align 4 .b8 small[8] = {1, 1}; .global .align 4 .u32 large[2] = {7, 9};";
    const body = `.local .align 4 .b8 depot[4];
      mov.u64 %d1, depot; cvta.local.u64 %d1, %d1; st.u32 [%d1], %thread; bar.sync 0; ld.local.u32 %r1, [depot];
      table: .branchtargets $zero, $one, $two;
      brx.idx %r1, table;
      $zero: ld.const.u32 %r2, [small]; bra $end;
      $one: ld.const.u32 %r2, [small+4]; bra $end;
      $two: mov.u64 %d2, large; ld.global.nc.u32 %r2, [%d2+4];
      $end: st.u32 [%outAt], %r2;`;
    expect(await clean((session) => session.run(ptx(body, { declarations }), 3, { block: [3] }))).toEqual([257, 0, 9]);
  });
});

describe("planted faults", () => {
  const TILE = ".shared .align 4 .b8 tile[16];";
  const FIRST_EXITS = "setp.eq.u32 %p1, %thread, 0; @%p1 ret;";

  test.each<[string, string, Shape, RegExp, number]>([
    ["a write past the end", "st.global.u32 [%outAt], 1;", { block: [65] }, /offset 256 of 256/, ILLEGAL_ADDRESS],
    ["a read before the start", "ld.global.u8 %r1, [%out+-1];", {}, /out of bounds, at offset -1/, ILLEGAL_ADDRESS],
    ["a null pointer", "ld.global.u32 %r1, [%in];", {}, /in no allocation/, ILLEGAL_ADDRESS],
    ["a misaligned vector", "ld.global.v2.u32 {%r1, %r2}, [%out+4];", {}, /misaligned/, MISALIGNED],
    ["a shared overrun", `${TILE} st.shared.u32 [tile+16], 1;`, {}, /offset 16 of the 16 bytes/, ILLEGAL_ADDRESS],
    ["undeclared alignment", `${TILE} ld.shared.u64 %d1, [tile];`, {}, /misaligned/, MISALIGNED],
    ["a missing barrier", reverse(64, ""), { block: [64] }, /race on shared variable tile/, FAILED],
    ["a missing barrier within a warp", reverse(32, ""), { block: [32] }, /race on shared/, FAILED],
    ["a warp barrier between warps", reverse(64, "bar.warp.sync -1;"), { block: [64] }, /race on shared/, FAILED],
    [
      "a missing barrier before reuse",
      `${reverse(64, "bar.sync 0;")} st.shared.u32 [%r2], 0;`,
      { block: [64] },
      /race on shared/,
      FAILED,
    ],
    ["an exit before a barrier", `${FIRST_EXITS} bar.sync 0;`, { block: [64] }, /barrier: thread 0 has exited/, FAILED],
    [
      "two different barriers",
      "setp.lt.u32 %p1, %thread, 32; @%p1 bar.sync 0; @!%p1 bar.sync 0;",
      { block: [64] },
      /barrier: thread 32 waits/,
      FAILED,
    ],
    [
      "an exit before a shuffle",
      `${FIRST_EXITS} shfl.sync.bfly.b32 %r1, %r0, 1, 31, -1;`,
      { block: [32] },
      /shuffle.*thread 0 has exited/,
      FAILED,
    ],
    ["reading another block's write", lastBlockSums(""), { grid: [4] }, /race between blocks/, FAILED],
    [
      "waiting for an earlier block",
      `$wait: ld.volatile.global.u32 %r1, [%out]; setp.ne.u32 %p1, %r1, %block; @%p1 bra $wait;
       red.global.add.u32 [%out], 1;`,
      { grid: [4] },
      /relies on running order/,
      TIMEOUT,
    ],
    ["a trap", "trap;", {}, /trapped/, FAILED],
  ])("%s is a sticky error", (_, body, shape, message, error) =>
    faulty(message, (session) => {
      check(session.launch(session.load(ptx(body)), [session.upload(new Uint32Array(64)), 0n], shape));
      expect(session.wait()).toBe(error);
      expect(session.driver.cuMemAlloc_v2(new BigUint64Array(1), 4)).toBe(error);
    }),
  );
});
