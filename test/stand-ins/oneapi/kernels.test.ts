import { describe, expect, test } from "vitest";
import { spirv } from "./harness/assemble.ts";
import { RESULT } from "./harness/bindings.ts";
import { useStandIn } from "./harness/suite.ts";

const { clean, faulty } = useStandIn();
const range = (length: number) => Array.from({ length }, (_, index) => index);
const bitsOf = (...values: number[]) => Array.from(new Uint32Array(Float32Array.from(values).buffer));
const BARRIER = "OpControlBarrier %2u %2u %272u";
const TILE = `%tileType = OpTypeArray %word %4u  %tilePointer = OpTypePointer Workgroup %tileType
  %cell = OpTypePointer Workgroup %word  %tile = OpVariable %tilePointer Workgroup`;

const onlyIf = (condition: string, body: string) => `%condition = ${condition}
  OpBranchConditional %condition %then %after  %then = OpLabel  ${body}  OpBranch %after  %after = OpLabel`;

describe("correct kernels", () => {
  test("every work-item of every group runs once", () =>
    clean((session) => {
      const code = spirv("%old = OpLoad %word %outAt  %new = OpIAdd %word %old %item  OpStore %outAt %new", {
        groupSize: 4,
      });
      expect(session.run(code, 48, { groupSize: 4, groups: 12 })).toEqual(range(48));
    }));

  test("a product and a sum are rounded apart, fma rounds once, and subnormals survive", () =>
    clean((session) => {
      const code = spirv(`%bits = OpLoad %word %inAt  %x = OpBitcast %float %bits  %square = OpFMul %float %x %x
        %negated = OpFNegate %float %square  %error = OpExtInst %float %opencl fma %x %x %negated
        %again = OpFMul %float %x %x  %zero = OpFAdd %float %again %negated
        %sum = OpFAdd %float %error %zero  %result = OpBitcast %word %sum  OpStore %outAt %result`);
      const input = Float32Array.of(1 + 2 ** -13, 2 ** -55 * (1 + 2 ** -13));
      expect(session.run(code, 2, { groups: 2 }, input)).toEqual(bitsOf(2 ** -26, 2 ** -136));
    }));

  test("constant tables are read", () =>
    clean((session) => {
      const declarations = `%tableType = OpTypeArray %word %3u  %tablePointer = OpTypePointer UniformConstant %tableType
        %entryPointer = OpTypePointer UniformConstant %word  %entries = OpConstantComposite %tableType %7u %272u %1u
        %table = OpVariable %tablePointer UniformConstant %entries`;
      const body = "%at = OpAccessChain %entryPointer %table %item  %value = OpLoad %word %at  OpStore %outAt %value";
      expect(session.run(spirv(body, { declarations }), 3, { groups: 3 })).toEqual([7, 272, 1]);
    }));

  test.for([
    ["OpAtomicIAdd", 12],
    ["OpAtomicISub", -8],
    ["OpAtomicSMin", 1],
    ["OpAtomicSMax", 4],
    ["OpAtomicUMin", 1],
    ["OpAtomicUMax", 4],
    ["OpAtomicAnd", 0],
    ["OpAtomicOr", 7],
    ["OpAtomicXor", 6],
  ] as const)("%s works on 32 and 64 bits", ([operation, answer]) =>
    clean((session) => {
      const body = `%wide = OpBitcast %longPointer %out  %narrow = OpPtrAccessChain %pointer %out %2u
        %operand = OpIAdd %word %item %1u  %wideOperand = OpUConvert %long %operand
        %first = ${operation} %long %wide %1u %0u %wideOperand  %second = ${operation} %word %narrow %1u %0u %operand`;
      const declarations = "%longPointer = OpTypePointer CrossWorkgroup %long";
      const kernel = session.load(spirv(body, { declarations, capabilities: ["Int64Atomics"] }));
      const output = session.upload(Uint32Array.of(2, 0, 2));
      session.launch(kernel, [output, 0n], { groups: 4 });
      expect(Array.from(new Int32Array(session.download(output, 3).buffer))).toEqual([answer, answer >> 31, answer]);
    }),
  );

  test.for([
    ["%word", "CrossWorkgroup"],
    ["%long", "CrossWorkgroup"],
    ["%word", "Workgroup"],
    ["%long", "Workgroup"],
  ])("atomic stores, loads and exchanges work on %s in %s memory", ([type, space]) =>
    clean((session) => {
      const isShared = space === "Workgroup";
      const declarations = `%atomic = OpTypePointer ${space} ${type}  %five = OpConstant ${type} 5
        %nine = OpConstant ${type} 9  ${isShared ? "%target = OpVariable %atomic Workgroup" : ""}`;
      const body = `${isShared ? "" : "%target = OpBitcast %atomic %in"}  OpAtomicStore %target %1u %0u %five
        %a = OpAtomicCompareExchange ${type} %target %1u %0u %0u %nine %five  OpMemoryBarrier %1u %272u
        %b = OpAtomicExchange ${type} %target %1u %0u %a  %c = OpAtomicLoad ${type} %target %1u %0u
        %d = OpIMul ${type} %b %c  %result = ${type === "%long" ? "OpUConvert" : "OpCopyObject"} %word %d
        OpStore %out %result`;
      const code = spirv(body, { declarations, capabilities: ["Int64Atomics"] });
      expect(session.run(code, 1, {}, new Uint32Array(2))).toEqual([45]);
    }),
  );
});

describe("groups", () => {
  const reverse = (barrier: string) =>
    spirv(
      `%mine = OpAccessChain %cell %tile %local  OpStore %mine %item  ${barrier}
      %mirror = OpISub %word %3u %local  %theirs = OpAccessChain %cell %tile %mirror
      %value = OpLoad %word %theirs  OpStore %outAt %value`,
      { declarations: TILE, groupSize: 4 },
    );
  const REVERSED = [3, 2, 1, 0, 7, 6, 5, 4];

  test("a barrier orders Workgroup memory", () =>
    clean((session) => expect(session.run(reverse(BARRIER), 8, { groupSize: 4, groups: 2 })).toEqual(REVERSED)));

  test("without the barrier, some read poison", () =>
    clean((session) => expect(session.run(reverse(""), 8, { groupSize: 4, groups: 2 })).toContain(0x7ff5a5a5)));

  test("a barrier that some miss", () =>
    faulty(/part of the group reached a barrier/, (session) =>
      session.run(spirv(onlyIf("OpULessThan %bool %local %3u", BARRIER), { groupSize: 4 }), 1, { groupSize: 4 }),
    ));

  test("a write past a Workgroup variable", () =>
    faulty(/out of bounds.* offset 16 of Workgroup variable 0/, (session) => {
      const body = `%mine = OpAccessChain %cell %tile %local  OpStore %mine %item  ${BARRIER}`;
      session.run(spirv(body, { declarations: TILE, groupSize: 5 }), 1, { groupSize: 5 });
    }));
});

describe("subgroups", () => {
  const shape = { groupSize: 64, groups: 2 };

  test.for([8, 16, 32])("shuffles stay within subgroups of %i", (subgroupSize) =>
    clean((session) => {
      const body = `%third = OpSubgroupShuffleINTEL %word %item %3u  %other = OpSubgroupShuffleXorINTEL %word %item %7u
        %scaled = OpIMul %word %third %272u  %sum = OpIAdd %word %scaled %other  OpStore %outAt %sum`;
      const expected = range(128).map((item) => (item - (item % subgroupSize) + 3) * 272 + (item ^ 7));
      expect(session.run(spirv(body, { groupSize: 64, subgroupSize }), 128, shape)).toEqual(expected);
    }),
  );

  const SWAP = "%other = OpSubgroupShuffleXorINTEL %word %item %1u  OpStore %outAt %other";

  test("one subgroup may shuffle while the others do not", () =>
    clean((session) => {
      const code = spirv(onlyIf("OpIEqual %bool %subgroup %1u", SWAP), { groupSize: 64, subgroupSize: 16 });
      expect(session.run(code, 128, shape)).toEqual(range(128).map((item) => ((item % 64) >> 4 === 1 ? item ^ 1 : 0)));
    }));

  test("a shuffle that some lanes miss", () =>
    faulty(/part of a subgroup reached a shuffle/, (session) =>
      session.run(spirv(onlyIf("OpINotEqual %bool %lane %1u", SWAP), { groupSize: 64, subgroupSize: 16 }), 128, shape),
    ));
});

describe("faults", () => {
  const STORE = "OpStore %outAt %7u";

  test("a write just past the end is found, and loses the device", () =>
    faulty(/out of bounds: a write at offset 12 of argument 0, which has 12 bytes/, (session) => {
      expect(session.run(spirv(STORE), 3, { groups: 4 })).toBe(RESULT.deviceLost);
      expect(session.wait()).toBe(RESULT.deviceLost);
    }));

  test("a write before the start", () =>
    faulty(/out of bounds: a write at offset -4 of argument 0/, (session) => {
      const declarations = "%minusOne = OpConstant %long 0xffffffffffffffff";
      session.run(spirv("%at = OpPtrAccessChain %pointer %out %minusOne  OpStore %at %7u", { declarations }), 4);
    }));

  test("a read past the end", () =>
    faulty(/out of bounds: an access at offset 16 of argument 1/, (session) =>
      session.run(spirv("%value = OpLoad %word %inAt  OpStore %outAt %value"), 5, { groups: 5 }, new Uint32Array(4)),
    ));

  test("a null pointer", () =>
    faulty(/far from every argument/, (session) => session.launch(session.load(spirv(STORE)), [0n, 0n])));

  test("integer division by zero", () =>
    faulty(/division by zero/, (session) =>
      session.run(spirv("%zero = OpLoad %word %in  %value = OpUDiv %word %7u %zero  OpStore %out %value"), 1),
    ));
});
