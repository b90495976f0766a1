import type { Access, Memory, Register, StatementOf } from "../../ir/nodes.ts";
import { TYPES } from "../../ir/types.ts";
import { addressSpaceOf, type Platform, pointerType } from "./platform.ts";
import { int32, literalText, mangle, type Operand, spell, vectorConstant, vectorOf, type Writer } from "./writer.ts";

const CACHE_LINE = 64;

export function declareMemory(writer: Writer, platform: Platform, memory: Memory): void {
  if (memory.space === "global") return;
  const element = writer.storedTypeOf(memory.type);
  const type = `[${memory.space === "constant" ? memory.values.length : memory.length} x ${element}]`;
  if (memory.space === "private" || memory.space === "lane") {
    writer.set(memory, writer.allocate(type, CACHE_LINE));
    return;
  }
  const contents =
    memory.space === "constant"
      ? `constant ${type} [${memory.values.map((value) => `${element} ${literalText(memory.type, value)}`).join(", ")}]`
      : `global ${type} undef`;
  const text = `@${memory.space}_${memory.id}`;
  writer.globals.add(`${text} = internal addrspace(${addressSpaceOf(platform, memory)}) ${contents}, align 16`);
  writer.set(memory, { type: pointerType(platform, memory), text });
}

// Not `inbounds`: the address of an idle lane may lie anywhere.
function advance(writer: Writer, memory: Memory, from: Operand, by: Register): Operand {
  const element = writer.storedTypeOf(memory.type);
  return writer.assign(
    vectorOf(from.type, by.lanes),
    `getelementptr ${element}, ${spell(from)}, ${spell(writer.get(by))}`,
  );
}

export const addressOf = (writer: Writer, { memory, index }: Access): Operand =>
  advance(writer, memory, writer.get(memory), index);

function stridedAddresses(writer: Writer, access: Access, stride: Register, lanes: number): Operand[] {
  const addresses = [addressOf(writer, access)];
  while (addresses.length < lanes)
    addresses.push(advance(writer, access.memory, addresses[addresses.length - 1], stride));
  return addresses;
}

function alignmentOf({ memory, aligned, index, stride, mask }: Access, lanes: number): number {
  return TYPES[memory.type].bytes * (aligned && index.lanes === 1 && !stride && !mask ? lanes : 1);
}

const maskOf = (writer: Writer, { mask }: Access, lanes: number): Operand =>
  mask ? writer.get(mask) : vectorConstant("i1", Array(lanes).fill("true"));

/** A prefetch never faults, so it may reach past the buffer. */
function prefetch(writer: Writer, from: Operand, ahead: number, bytes: number): void {
  for (let line = 0; line < bytes; line += CACHE_LINE) {
    const address = writer.assign("ptr", `getelementptr i8, ${spell(from)}, i64 ${ahead + line}`);
    // For reading, into every level of the data cache.
    writer.intrinsic("prefetch.p0", "void", [address, int32(0), int32(3), int32(1)]);
  }
}

function loadStored(writer: Writer, access: Access, lanes: number): Operand {
  const type = writer.storedTypeOf(access.memory.type, lanes);
  const alignment = alignmentOf(access, lanes);
  if (access.stride) {
    const element = writer.storedTypeOf(access.memory.type);
    return stridedAddresses(writer, access, access.stride, lanes).reduce(
      (vector, address, lane) => {
        if (access.ahead) prefetch(writer, address, access.ahead, 1);
        const value = writer.assign(element, `load ${element}, ${spell(address)}, align ${alignment}`);
        return writer.assign(type, `insertelement ${spell(vector)}, ${spell(value)}, i32 ${lane}`);
      },
      { type, text: "undef" },
    );
  }
  const address = addressOf(writer, access);
  if (!access.mask && access.index.lanes === 1) {
    if (access.ahead) prefetch(writer, address, access.ahead, lanes * TYPES[access.memory.type].bytes);
    return writer.assign(type, `load ${type}, ${spell(address)}, align ${alignment}`);
  }
  const name = `masked.${access.index.lanes > 1 ? "gather" : "load"}.${mangle(type)}.${mangle(address.type)}`;
  const idleLanes = { type, text: "zeroinitializer" };
  return writer.intrinsic(name, type, [address, int32(alignment), maskOf(writer, access, lanes), idleLanes]);
}

export function load(writer: Writer, statement: StatementOf<"load">): Operand {
  const { type, lanes } = statement.result;
  return writer.fromStored(type, lanes, loadStored(writer, statement, lanes));
}

export function store(writer: Writer, statement: StatementOf<"store">): void {
  const { type, lanes } = statement.value;
  const value = writer.cast("zext", writer.get(statement.value), writer.storedTypeOf(type, lanes));
  const alignment = alignmentOf(statement, lanes);
  if (statement.stride) {
    for (const [lane, address] of stridedAddresses(writer, statement, statement.stride, lanes).entries()) {
      const element = writer.assign(writer.storedTypeOf(type), `extractelement ${spell(value)}, i32 ${lane}`);
      writer.line(`store ${spell(element)}, ${spell(address)}, align ${alignment}`);
    }
    return;
  }
  const address = addressOf(writer, statement);
  const hint = statement.streaming ? ", !nontemporal !{i32 1}" : "";
  const storeAll = (): void => writer.line(`store ${spell(value)}, ${spell(address)}, align ${alignment}${hint}`);
  const storeSome = (): void => {
    const name = `masked.${statement.index.lanes > 1 ? "scatter" : "store"}.${mangle(value.type)}.${mangle(address.type)}`;
    writer.intrinsic(name, "void", [value, address, int32(alignment), maskOf(writer, statement, lanes)]);
  };
  if (statement.index.lanes > 1) storeSome();
  else if (!statement.mask) storeAll();
  // A masked store is many times slower on some processors, and most masks are full.
  else
    writer.branch(
      writer.intrinsic(`vector.reduce.and.v${lanes}i1`, "i1", [writer.get(statement.mask)]),
      storeAll,
      storeSome,
    );
}
