import { isComplex, type Term } from "@lanewise/compiler";
import { type Device, requireSameDevice } from "../device/device.ts";
import { bytesOf, type DType } from "../dtypes.ts";
import { DTypeError, ShapeError, show } from "../errors.ts";
import { newValue, nodeOf, pending } from "../graph/build.ts";
import { Constant, type Node, type Work } from "../graph/nodes.ts";
import { Value } from "../graph/value.ts";
import { HostList } from "../io/from-host.ts";
import { broadcastShapes, broadcastsTo, checkShape, type Shape } from "../layout/shape.ts";
import { cast } from "../ops/cast.ts";
import { type Operand, operandOf, Scalar } from "../ops/operand.ts";

const guards = new Map<string, Work>();

/** The node's elements, with a check on the device. Where it fails they are zeros, and reading throws a `RangeError`. */
function checked(device: Device, message: string, holds: (...terms: Term[]) => Term, nodes: Node[]): Value {
  const { dtype } = nodes[0];
  const key = `${dtype} ${message}`;
  const work = guards.get(key) ?? {
    kind: "call",
    call: {
      dtypes: [dtype],
      cost: 4,
      widestBytes: Math.max(4, bytesOf(dtype)),
      hasLoop: false,
      explain: () => new RangeError(message),
      write(builder, terms, report) {
        const isValid = holds(...terms);
        builder.if(isValid.not(), () => report([builder.constant("int64", 1)]));
        return [isValid.select(terms[0], 0)];
      },
    },
  };
  guards.set(key, work);
  return newValue(device, pending(device, work, dtype, broadcastShapes(message, nodes), nodes));
}

/** `x`, which fails with this message unless the condition holds throughout. */
export const provided = (x: Value, condition: Value, message: string): Value =>
  checked(x.device, message, (_, holds) => holds, [nodeOf(x), nodeOf(condition)]);

/** A real argument of a draw on this device. */
export function realOperand(operation: string, name: string, device: Device, given: unknown): Operand {
  if (given == null || typeof given === "string")
    throw new TypeError(`${operation}: ${name} must be a number or an array, not ${show(given)}.`);
  const operand = operandOf(operation, device, given);
  if (operand instanceof Value) requireSameDevice(operation, device, operand.device);
  if (operand instanceof Value ? isComplex(operand.dtype) : operand.kind === "complex")
    throw new DTypeError(`${operation}: ${name} must be real, not complex. Take its real() first.`);
  return operand;
}

/** The values that a parameter may have. Both ends count. */
export interface Domain {
  readonly least: number;
  readonly greatest: number;
  readonly description: string;
}

export const NOT_NEGATIVE: Domain = { least: 0, greatest: Infinity, description: "0 or more" };

/** A float parameter in the graph. Plain data is checked at once, and an array on the device. */
export function parameterNode(
  operation: string,
  name: string,
  operand: Operand,
  { device, dtype }: { device: Device; dtype: DType },
  domain?: Domain,
): Node {
  const fault = (): string => `${operation}: ${name} must be ${domain?.description}`;
  if (operand instanceof Value) {
    const node = nodeOf(cast(operand, dtype));
    if (!domain) return node;
    const isInside = (x: Term): Term => x.ge(domain.least).and(x.le(domain.greatest));
    return nodeOf(checked(device, `${fault()}, but an element of the array is not.`, isInside, [node]));
  }
  for (const number of operand instanceof HostList ? operand.numbers : [Number(operand.value)]) {
    if (domain && !(number >= domain.least && number <= domain.greatest))
      throw new RangeError(`${fault()}, not ${number}.`);
  }
  return operand instanceof Scalar ? new Constant(dtype, Number(operand.value)) : nodeOf(operand.upload(device, dtype));
}

/** The shape that was asked for, or else the one to which the parameters broadcast. */
export function shapeOfDraw(operation: string, given: unknown, parameters: readonly { shape: Shape }[]): Shape {
  const common = broadcastShapes(operation, parameters);
  if (given == null) return common;
  const shape = checkShape(operation, given);
  if (broadcastsTo(common, shape)) return shape;
  throw new ShapeError(
    `${operation}: parameters of the shape ${show(common)} do not broadcast to ${show(shape)}. Give null to take their shape.`,
  );
}
