import { isMemory, type Kernel, type Memory, statementsIn } from "../../ir/nodes.ts";
import { type ElementType, isFloat } from "../../ir/types.ts";
import { nameOf } from "./expressions.ts";

// Binding 0 holds 8 bytes for each parameter, and the buffers have the bindings from 1 on, in order.
//
// Metal's compiler takes it that no two bindings share memory, which an update in place would break. So a buffer's own
// 8 bytes name the parameter through whose binding to reach it: the first that is written and has the same buffer.

/** The places, among the parameters, of the buffers that a kernel writes. */
export function writtenParameters(kernel: Kernel): number[] {
  const writes = statementsIn(kernel.body).filter((each) => each.kind === "store" || each.kind === "atomic");
  const ids = new Set(writes.map(({ memory }) => memory.id));
  return kernel.parameters.flatMap(({ id }, slot) => (ids.has(id) ? [slot] : []));
}

export function bufferBindings(kernel: Kernel): string[] {
  const written = writtenParameters(kernel);
  const slots = kernel.parameters.flatMap((parameter, slot) => (isMemory(parameter) ? [slot] : []));
  return [
    "constant ulong* arguments [[buffer(0)]]",
    ...slots.map((slot, at) => `${written.includes(slot) ? "" : "const "}device uchar* b${slot} [[buffer(${at + 1})]]`),
  ];
}

export function scalarArgument(type: ElementType, slot: number): string {
  return isFloat(type) ? `as_type<${nameOf(type)}>(uint(arguments[${slot}]))` : `${nameOf(type)}(arguments[${slot}])`;
}

/** Declares the pointer through which a buffer is reached. */
export function bufferPointer(name: string, { type }: Memory, slot: number, written: readonly number[]): string {
  const isWritten = written.includes(slot);
  const pointer = `${isWritten ? "" : "const "}device ${nameOf(type)}*`;
  const through = (other: number): string => `reinterpret_cast<${pointer}>(b${other})`;
  const others = written.filter((other) => !isWritten || other < slot);
  const choices = others.map((other) => `uint(arguments[${slot}]) == ${other}u ? ${through(other)} : `);
  return `${pointer} ${name} = ${choices.join("")}${through(slot)};`;
}
