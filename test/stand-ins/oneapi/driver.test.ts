import koffi from "koffi";
import { describe, expect, test } from "vitest";
import { spirv } from "./harness/assemble.ts";
import { check, obtain, RESULT, STRUCTURE, structure } from "./harness/bindings.ts";
import { FOR_EVER, LARGE_BUFFERS, type Session } from "./harness/session.ts";
import { useStandIn } from "./harness/suite.ts";

const { clean, faulty } = useStandIn();
const storeSeven = (parts = {}) => spirv("OpStore %out %7u", parts);
const OVER_FOUR_GIGABYTES = 2 ** 32 + 16;

/** Each row is a name, the violation that it must cause, and a scenario. */
function plant(faults: [string, RegExp, (session: Session) => unknown][]): void {
  test.for(faults)("%s", ([, message, scenario]) => faulty(message, scenario));
}

function hostWord({ ze, context }: Session) {
  const address = obtain(ze.zeMemAllocHost, context, structure(STRUCTURE.hostMemory), 4, 0);
  return { address, view: new Uint32Array(koffi.view(address, 4)) };
}

/** Queues a launch, and returns what it uses. */
function queueLaunch(session: Session) {
  const { module } = session.build(storeSeven());
  const [kernel, output] = [session.kernelOf(module), session.allocate(4)];
  check(session.launch(kernel, [output, 0n]));
  return { module, kernel, output };
}

describe("lists and events", () => {
  test("work runs only at a wait, and an event releases only what came before it", () =>
    clean((session) => {
      const { ze } = session;
      const source = session.upload(Uint32Array.of(5));
      const [early, late] = [new Uint32Array(1), new Uint32Array(1)];
      const [first, second] = [session.event(), session.event()];
      check(session.copy(early, source, 4, first));
      check(session.copy(late, source, 4, second));
      expect([early[0], late[0]]).toEqual([0, 0]);
      check(ze.zeEventHostSynchronize(first, FOR_EVER));
      expect([early[0], late[0]]).toEqual([5, 0]);
      expect([ze.zeEventQueryStatus(second), late[0]]).toEqual([RESULT.notReady, 0]);
      expect([ze.zeEventQueryStatus(second), late[0]]).toEqual([0, 5]);
    }));

  test("a list that is not in order keeps order only at barriers", () =>
    clean((session) => {
      session.list = session.newList(false);
      expect(session.download(session.upload(Uint32Array.of(5)), 1)[0]).not.toBe(5);
      const source = session.upload(Uint32Array.of(5));
      check(session.barrier());
      expect(session.download(source, 1)[0]).toBe(5);
    }));

  test("an event orders one list after another", () =>
    clean((session) => {
      const [source, uploaded] = [session.upload(Uint32Array.of(5)), session.event()];
      check(session.barrier(uploaded));
      session.list = session.newList(true);
      check(session.ze.zeCommandListAppendBarrier(session.list, 0, 1, BigUint64Array.of(uploaded)));
      expect(session.download(source, 1)[0]).toBe(5);
    }));

  function pendingEvent(session: Session, scope?: number): bigint {
    const event = session.event(scope);
    check(session.barrier(event));
    return event;
  }

  plant([
    ["signalling twice", /not reset/, (session) => session.barrier(pendingEvent(session))],
    ["resetting too soon", /still uses this event/, (session) => session.ze.zeEventHostReset(pendingEvent(session))],
    ["destroying too soon", /still uses this event/, (session) => session.ze.zeEventDestroy(pendingEvent(session))],
    ["a wait with no end", /nothing will/, (session) => session.ze.zeEventHostSynchronize(session.event(), FOR_EVER)],
    ["no host scope", /no host scope/, (session) => session.ze.zeEventQueryStatus(pendingEvent(session, 0))],
    [
      "two events in one slot",
      /index 0 of the pool is taken/,
      ({ ze, pool }) => ze.zeEventCreate(pool, structure(STRUCTURE.event, 0), new BigUint64Array(1)),
    ],
  ]);
});

describe("memory", () => {
  test.for([8, 2 ** 24])("%i fresh bytes end in NaN of both precisions", (bytes) =>
    clean((session) => {
      const { buffer } = session.download(session.allocate(bytes) + BigInt(bytes - 8), 2);
      expect([...new Float32Array(buffer), ...new Float64Array(buffer)]).toEqual([Number.NaN, Number.NaN, Number.NaN]);
    }),
  );

  test("freed host memory is poisoned", () =>
    clean((session) => {
      const { address, view } = hostWord(session);
      view[0] = 1;
      check(session.free(address));
      expect(new Float32Array(view.buffer)[0]).toBeNaN();
    }));

  test("running out is an error and no violation", () =>
    clean((session) => {
      expect(session.allocateBare(2 ** 40, { relaxed: true }).result).toBe(RESULT.outOfDeviceMemory);
    }));

  test("a kernel reaches past 4 GB when both the allocation and the module allow it", () =>
    clean((session) => {
      const large = session.allocate(OVER_FOUR_GIGABYTES, { relaxed: true });
      const declarations = `%far = OpConstant %long ${2 ** 30}`;
      const code = spirv("%at = OpPtrAccessChain %pointer %out %far  OpStore %at %7u", { declarations });
      check(session.launch(session.load(code, { flags: LARGE_BUFFERS }), [large, 0n]));
      expect(session.download(large + 2n ** 32n, 1)[0]).toBe(7);
    }));

  test("a host source may be filled by an earlier copy", () =>
    clean((session) => {
      const staging = new Uint32Array(1);
      check(session.copy(staging, session.upload(Uint32Array.of(5)), 4));
      expect(session.download(session.upload(staging), 1)[0]).toBe(5);
    }));

  function freed(session: Session): bigint {
    const { address } = session.allocateBare(4);
    check(session.free(address));
    return address;
  }
  const read = (session: Session, address: bigint) => session.copy(new Uint32Array(1), address, 4);
  const write = (session: Session, address: bigint) => session.launch(session.load(storeSeven()), [address, 0n]);
  const absent = (session: Session) => session.allocate(4, { resident: false });

  plant([
    ["a copy after free", /use after free/, (session) => read(session, freed(session))],
    ["a launch after free", /use after free/, (session) => write(session, freed(session))],
    ["freeing twice", /already freed/, (session) => session.free(freed(session))],
    ["freeing too soon", /still uses this device allocation/, (session) => session.free(queueLaunch(session).output)],
    ["a copy without residency", /never made resident/, (session) => read(session, absent(session))],
    ["a launch without residency", /never made resident/, (session) => write(session, absent(session))],
    ["a copy one byte too long", /out of bounds/, (session) => read(session, session.allocate(3))],
    ["overlapping copies", /overlap/, (session) => ((at) => session.copy(at + 1n, at, 2))(session.allocate(4))],
    ["ordinary memory", /not in an allocation/, (session) => write(session, session.addressOf(new Uint32Array(1)))],
    [
      "another device's memory",
      /another device/,
      (session) => read(session, session.allocate(4, { device: session.devices[1] })),
    ],
    ["a large allocation without the descriptor", /relaxed-limits/, (session) => session.allocateBare(2 ** 32)],
    [
      "a large buffer without the flag",
      /over 4 GB/,
      (session) => write(session, session.allocate(OVER_FOUR_GIGABYTES, { relaxed: true })),
    ],
    [
      "a host source that changes",
      /changed before its copy ran/,
      (session) => {
        const source = Uint32Array.of(1);
        session.upload(source);
        source[0] = 2;
      },
    ],
  ]);
});

describe("modules and kernels", () => {
  test("a native binary loads, unless it is damaged", () =>
    clean((session) => {
      const binary = session.nativeBinary(session.build(storeSeven()).module);
      const output = session.allocate(4);
      check(session.launch(session.load(binary, { native: true }), [output, 0n]));
      expect(session.download(output, 1)[0]).toBe(7);
      const flipped = Buffer.from(binary).fill(0xff, 100, 101);
      for (const damaged of [flipped, binary.subarray(0, -4), binary.subarray(0, 3), storeSeven()]) {
        expect(session.build(damaged, { native: true }).result).toBe(RESULT.invalidNativeBinary);
      }
    }));

  test("an invalid module fails with a log", () =>
    faulty(/spirv-val/, (session) => {
      const { result, log } = session.build(spirv("%sum = OpFAdd %float %1u %2u"));
      expect([result, log]).toEqual([RESULT.buildFailure, expect.stringMatching(/spirv-val: .*FAdd/)]);
    }));

  const kernelOf = (session: Session) => session.load(storeSeven());
  const setArgument = (session: Session, index: number, bytes: number) =>
    session.ze.zeKernelSetArgumentValue(kernelOf(session), index, bytes, new BigUint64Array(1));
  const launch = (session: Session, kernel: bigint, groups: number[]) =>
    session.ze.zeCommandListAppendLaunchKernel(session.list, kernel, Uint32Array.from(groups), 0, 0, null);
  const TOO_MUCH_SHARED = {
    declarations: `%length = OpConstant %word 16385  %tileType = OpTypeArray %word %length
      %tilePointer = OpTypePointer Workgroup %tileType  %cell = OpTypePointer Workgroup %word
      %tile = OpVariable %tilePointer Workgroup`,
  };

  plant([
    ["an unknown flag", /unknown build flag -O9/, (session) => session.build(storeSeven(), { flags: "-O9" })],
    ["an unoffered subgroup size", /subgroups of 4/, (session) => session.build(storeSeven({ subgroupSize: 4 }))],
    ["too large a group", /group size, 1024/, (session) => session.build(storeSeven({ groupSize: 1024 }))],
    [
      "too much Workgroup memory",
      /Workgroup variables, 65540/,
      (session) => session.build(spirv("%at = OpAccessChain %cell %tile %item  OpStore %at %7u", TOO_MUCH_SHARED)),
    ],
    [
      "another group size",
      /groups of 1, not 2/,
      (session) => session.ze.zeKernelSetGroupSize(kernelOf(session), 2, 1, 1),
    ],
    ["no group size", /group size was never set/, (session) => launch(session, kernelOf(session), [1, 1, 1])],
    ["no groups", /outside the device's limits/, (session) => launch(session, queueLaunch(session).kernel, [0, 1, 1])],
    ["an argument of the wrong size", /has 8 bytes, not 4/, (session) => setArgument(session, 0, 4)],
    ["one argument too many", /no argument 2/, (session) => setArgument(session, 2, 8)],
    ["an unset argument", /argument 1 was never set/, (session) => session.launch(kernelOf(session), [0n])],
  ]);
});

describe("lifetimes", () => {
  plant([
    ["a kernel in use", /still uses this kernel/, (session) => session.ze.zeKernelDestroy(queueLaunch(session).kernel)],
    [
      "a module before its kernel",
      /has 1 kernel/,
      (session) => session.ze.zeModuleDestroy(queueLaunch(session).module),
    ],
    ["a pool before its events", /has 1 event/, ({ ze, pool }) => ze.zeEventPoolDestroy(pool)],
    ["a context first", /leak.*1 command list, 1 event pool/, ({ ze, context }) => ze.zeContextDestroy(context)],
    ["a handle of another kind", /not a live event/, ({ ze, list }) => ze.zeEventHostReset(list)],
    [
      "a list in use",
      /still uses this command list/,
      (session) => session.barrier() || session.ze.zeCommandListDestroy(session.list),
    ],
  ]);
});

describe("calls", () => {
  plant([
    [
      "a wrong stype",
      /stype is 0xd/,
      ({ ze, device }) => ze.zeDeviceGetProperties(device, structure(STRUCTURE.context)),
    ],
    ["a null handle", /zeEventDestroy: the validation layer refused/, ({ ze }) => ze.zeEventDestroy(0)],
    ["an empty allocation", /zeMemAllocDevice: the validation layer refused/, (session) => session.allocateBare(0)],
    ["a call that is left out", /does not implement/, ({ ze, context }) => ze.zeContextGetStatus(context)],
  ]);
});
