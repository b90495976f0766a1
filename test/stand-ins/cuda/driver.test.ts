import koffi from "koffi";
import { describe, expect, test } from "vitest";
import { check, obtain } from "./harness/bindings.ts";
import { ptx, type Session, type Shape } from "./harness/session.ts";
import { useStandIn } from "./harness/suite.ts";

const { clean, faulty } = useStandIn();
const STORE_SEVEN = ptx("st.global.u32 [%out], 7;");
const [INVALID_VALUE, INVALID_CONTEXT, INVALID_PTX, NOT_READY, NOT_SUPPORTED] = [1, 201, 218, 600, 801];

function pinned({ driver }: Session, words: number) {
  const address = obtain(driver.cuMemHostAlloc, 4 * words, 0);
  return { address, view: new Uint32Array(koffi.view(address, 4 * words)) };
}

describe("streams", () => {
  test("work runs only at a wait, and an event releases only what came before it", () =>
    clean((session) => {
      const { driver, stream } = session;
      const source = session.upload(Uint32Array.of(5));
      const [early, late] = [new Uint32Array(1), new Uint32Array(1)];
      const event = obtain(driver.cuEventCreate, 0);
      check(driver.cuMemcpyDtoHAsync_v2(early, source, 4, stream));
      check(driver.cuEventRecord(event, stream));
      check(driver.cuMemcpyDtoHAsync_v2(late, source, 4, stream));
      expect([early[0], late[0]]).toEqual([0, 0]);
      check(driver.cuEventSynchronize(event));
      expect([early[0], late[0]]).toEqual([5, 0]);
      expect([driver.cuStreamQuery(stream), late[0]]).toEqual([NOT_READY, 0]);
      expect([driver.cuStreamQuery(stream), late[0]]).toEqual([0, 5]);
      check(driver.cuEventDestroy_v2(event));
    }));

  test("the default stream is refused", () => faulty(/default stream/, ({ driver }) => driver.cuStreamSynchronize(0)));
});

describe("memory", () => {
  test("fresh memory is NaN in both precisions", () =>
    clean((session) => {
      const fresh = session.download(session.allocate(8), 8);
      expect([...new Float32Array(fresh), ...new Float64Array(fresh)]).toEqual([Number.NaN, Number.NaN, Number.NaN]);
    }));

  test("freed pinned memory is poisoned", () =>
    clean((session) => {
      const { address, view } = pinned(session, 1);
      view[0] = 1;
      check(session.driver.cuMemFreeHost(address));
      expect(new Float32Array(view.buffer)[0]).toBeNaN();
    }));

  test("a copy one byte too long", () =>
    faulty(/out of bounds/, (session) =>
      session.driver.cuMemcpyHtoDAsync_v2(session.allocate(7), new Uint8Array(8), 8, session.stream),
    ));

  test("a copy that overlaps itself", () =>
    faulty(/overlap/, (session) => {
      const address = session.allocate(16);
      session.driver.cuMemcpyDtoDAsync_v2(address + 4n, address, 8, session.stream);
    }));

  test("a double free", () => faulty(/freed memory/, (session) => session.driver.cuMemFree_v2(session.allocate(4))));

  test("a launch on freed memory", () =>
    faulty(/kernel main: .*freed memory/, (session) => {
      const address = obtain(session.driver.cuMemAlloc_v2, 4);
      check(session.driver.cuMemFree_v2(address));
      check(session.launch(session.load(STORE_SEVEN), [address, 0n]));
    }));

  test("freeing what a queued kernel uses", () =>
    faulty(/cuMemFree_v2: queued work still uses 8 bytes/, (session) => {
      const address = session.allocate(8);
      check(session.launch(session.load(STORE_SEVEN), [address + 4n, 0n]));
      session.driver.cuMemFree_v2(address);
    }));

  test("overwriting a staging buffer before its copy ran", () =>
    faulty(/overwritten before/, (session) => {
      const { address, view } = pinned(session, 4);
      check(session.driver.cuMemcpyHtoDAsync_v2(session.allocate(16), address, 16, session.stream));
      view[3] = 1;
    }));

  test("freeing a staging buffer before its copy ran", () =>
    faulty(/still uses 16 bytes of pinned memory/, (session) => {
      const { address } = pinned(session, 4);
      check(session.driver.cuMemcpyHtoDAsync_v2(session.allocate(16), address, 16, session.stream));
      session.driver.cuMemFreeHost(address);
    }));
});

describe("contexts", () => {
  test("another thread has no current context", () =>
    faulty(/no current context/, async ({ driver, stream }) => {
      const result = await new Promise((resolve) =>
        driver.cuStreamSynchronize.async(stream, (_: unknown, value: number) => resolve(value)),
      );
      expect(result).toBe(INVALID_CONTEXT);
    }));

  test("a stream of another device", () =>
    faulty(/belongs to device 0, but device 1 is current/, (session) => {
      check(session.driver.cuCtxSetCurrent(obtain(session.driver.cuDevicePrimaryCtxRetain, 1)));
      session.wait();
      check(session.driver.cuDevicePrimaryCtxRelease_v2(1));
    }));

  test("a leak", () => faulty(/1 leaked: event/, ({ driver }) => obtain(driver.cuEventCreate, 0)));

  test("destroying a stream that has not been drained", () =>
    faulty(/cuStreamDestroy_v2: queued work/, (session) => {
      session.upload(Uint32Array.of(1));
      session.driver.cuStreamDestroy_v2(session.stream);
    }));
});

describe("modules", () => {
  test("invalid PTX fails with the assembler's log", () =>
    clean(({ driver }) => {
      const log = new Uint8Array(1000);
      const options = Int32Array.of(5, 6);
      const values = BigUint64Array.of(koffi.address(log), 1000n);
      const source = ptx("add.s32 %r1, %d1, 1;");
      expect(driver.cuModuleLoadDataEx(new BigUint64Array(1), source, 2, options, values)).toBe(INVALID_PTX);
      expect(Buffer.from(log).toString("utf8", 0, Number(values[1]))).toMatch(/error.*'add'/);
    }));

  test.each([
    ["sad.u32 %r1, %r0, %r0, %r0;", /line \d+: sad.u32: unknown instruction/],
    ["div.approx.f32 %r1, %r0, %r0;", /unknown modifier .approx/],
    ["bar.sync 1, 64;", /too many operands/],
    ["mov.u32 %r1, %clock;", /unknown name %clock/],
  ])("valid PTX that it cannot run is refused: %s", (body, message) =>
    faulty(message, ({ driver }) => {
      expect(driver.cuModuleLoadDataEx(new BigUint64Array(1), ptx(body), 0, null, null)).toBe(NOT_SUPPORTED);
    }),
  );

  test("unloading while a launch is queued", () =>
    faulty(/queued work still uses module/, (session) => {
      check(session.launch(session.load(STORE_SEVEN), [session.allocate(4), 0n]));
      session.driver.cuModuleUnload(session.modules[0]);
    }));

  test("launching after unloading", () =>
    faulty(/not a function of a loaded module/, (session) => {
      const kernel = session.load(STORE_SEVEN);
      check(session.driver.cuModuleUnload(session.modules.pop()));
      session.launch(kernel, [0n, 0n]);
    }));

  test.each<[RegExp, Shape, Parameters<typeof ptx>[1]]>([
    [/grid x is 0/, { grid: [0] }, {}],
    [/grid y is 65536/, { grid: [1, 65536] }, {}],
    [/block z is 65/, { block: [1, 1, 65] }, {}],
    [/threads in a block is 2048/, { block: [64, 32] }, {}],
    [/threads in a block is 129/, { block: [129] }, { directives: ".maxntid 128, 1, 1" }],
    [/block x is 32/, { block: [32] }, { directives: ".reqntid 64" }],
    [/shared memory is 49153/, { sharedBytes: 49153 }, {}],
    [/parameters is 4104/, {}, { parameters: ", .param .align 8 .b8 rest[4088]" }],
  ])("a launch beyond the limits: %s", (message, shape, options) =>
    faulty(message, (session) => {
      // From PTX 8.1 on, the assembler allows larger parameters.
      const kernel = session.load(ptx("", options).replace(".version 8.0", ".version 8.1"));
      expect(session.launch(kernel, [0n, 0n, 0n], shape)).toBe(INVALID_VALUE);
    }),
  );
});
