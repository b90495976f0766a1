import type { Literal } from "@lanewise/compiler";
import { Device, requireSameDevice } from "../device/device.ts";
import { defaultDevice } from "../device/registry.ts";
import { DTYPE_OF_WEAK, type DType, promote, promoteWeak, toElement, type WeakKind, weakKindOf } from "../dtypes.ts";
import { nodeOf, productNodeOf } from "../graph/build.ts";
import { Constant, type ElementwiseWork, type Node, type Role } from "../graph/nodes.ts";
import { Value } from "../graph/value.ts";
import { dtypeOfTypedArray, HostList, type TypedArray, upload } from "../io/from-host.ts";
import { MAX_RANK, SCALAR, type Shape } from "../layout/shape.ts";

/** A plain number or boolean. Like a list, it is weak: it takes the dtype of the array beside it where it can. */
export class Scalar {
  readonly shape: Shape = SCALAR;
  readonly value: Literal;
  readonly kind: WeakKind;

  constructor(value: Literal) {
    this.value = value;
    this.kind = weakKindOf(value);
  }
}

export type Operand = Value | Scalar | HostList;

export const isLiteral = (given: unknown): given is Literal =>
  typeof given === "number" || typeof given === "boolean" || typeof given === "bigint";

/** The one device of the arrays among the arguments, or the default. */
export function deviceOf(operation: string, args: readonly unknown[]): Device {
  let device: Device | undefined;
  for (const given of args) {
    if (!(given instanceof Value)) continue;
    device ??= given.device;
    requireSameDevice(operation, device, given.device);
  }
  return device ?? defaultDevice();
}

/** The device of an array, or of the first one in nested lists. */
export function homeOf(data: unknown): Device | undefined {
  let item = data;
  for (let depth = 0; Array.isArray(item) && depth < MAX_RANK; depth++) [item] = item;
  const device = (item as { device?: unknown } | null | undefined)?.device;
  return device instanceof Device ? device : undefined;
}

/** Classifies an argument. A typed array, or a list of arrays, keeps its dtype, so it is uploaded at once. */
export function operandOf(operation: string, device: Device, given: unknown): Operand {
  if (given instanceof Value) return given;
  if (isLiteral(given)) return new Scalar(given);
  const dtype = dtypeOfTypedArray(given);
  if (!dtype) {
    const list = new HostList(operation, given);
    requireSameDevice(operation, device, list.device ?? device);
    return list.dtype ? list.upload(device, list.dtypeOn(device)) : list;
  }
  return upload(device, device.require(operation, dtype), [(given as TypedArray).length], given as TypedArray);
}

/** NumPy 2's promotion, over the operands from `first` on. */
export function commonDType(device: Device, operands: readonly Operand[], first = 0): DType {
  let strong: DType | undefined;
  let weak: DType | undefined;
  for (let at = first; at < operands.length; at++) {
    const operand = operands[at];
    if (operand instanceof Value) strong = strong ? promote(strong, operand.dtype) : operand.dtype;
    else weak = promote(weak ?? "bool", DTYPE_OF_WEAK[operand.kind]);
  }
  for (let at = first; strong && weak && at < operands.length; at++) {
    const operand = operands[at];
    if (!(operand instanceof Value)) strong = promoteWeak(strong, operand.kind);
  }
  return device.narrow((strong ?? weak) as DType);
}

/** The operand in a graph. A weak one takes `dtype`, and an array keeps its own. */
export function nodeFor(operation: string, device: Device, operand: Operand, dtype: DType): Node {
  if (operand instanceof Value) return nodeOf(operand);
  if (operand instanceof Scalar) return new Constant(dtype, toElement(operation, operand.value, dtype));
  return nodeOf(operand.upload(device, dtype));
}

/** The operands of elementwise work. One of them may stay a product, for the work to be folded into. */
export function nodesFor(
  operation: string,
  device: Device,
  operands: readonly Operand[],
  { inputs, role }: ElementwiseWork,
  shape: Shape,
): Node[] {
  const nodes = new Array<Node>(inputs.length);
  let mayFold = role !== undefined && role !== "conjugate";
  for (let at = nodes.length - 1; at >= 0; at--) {
    const operand = operands[at];
    const isOpen = mayFold && operand instanceof Value && (role !== "multiply" || operands[1 - at] instanceof Scalar);
    const product = isOpen ? productNodeOf(operand, role as Role, inputs[at], shape) : undefined;
    nodes[at] = product ?? nodeFor(operation, device, operand, inputs[at]);
    mayFold &&= !product;
  }
  return nodes;
}

/** The operand as an array. A weak one takes `dtype`, or else the dtype that it has on its own. */
export function valueFor(operation: string, device: Device, operand: Operand, dtype?: DType): Value {
  if (operand instanceof Value) return operand;
  const list = operand instanceof Scalar ? new HostList(operation, operand.value) : operand;
  return list.upload(device, dtype ?? commonDType(device, [operand]));
}

/** A function's main argument, which may be plain data, as an array. */
export function asValue(operation: string, given: unknown): Value {
  if (given instanceof Value) return given;
  const device = homeOf(given) ?? defaultDevice();
  return valueFor(operation, device, operandOf(operation, device, given));
}
