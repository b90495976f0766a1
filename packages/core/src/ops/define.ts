import { isComplex, isHalf, isSigned, math, type Term } from "@lanewise/compiler";
import type { Device } from "../device/device.ts";
import { type DType, promote } from "../dtypes.ts";
import { DTypeError } from "../errors.ts";
import { newValue, pending } from "../graph/build.ts";
import { type ElementwiseWork, elementwise, type Role } from "../graph/nodes.ts";
import { Value } from "../graph/value.ts";
import { broadcastShapes } from "../layout/shape.ts";
import { commonDType, deviceOf, nodesFor, type Operand, operandOf } from "./operand.ts";
import { computesIn, resultOf, type TypeRule } from "./type-rules.ts";

/** What converting 16-bit floats there and back adds. */
const HALF_COST = 20;

interface Declaration<Rule extends TypeRule> {
  readonly rule: Rule;
  /** Writes the IR for one element. The operands have the dtype that the rule computes in. */
  readonly lower: (...operands: Term[]) => Term;
  /** The same for complex operands, where the function is defined for them. `true` says that `lower` serves. */
  readonly complex?: true | ((...operands: Term[]) => Term);
  /** Whether `lower` is to see 16-bit floats as they are. Otherwise it sees float32, and its result is rounded. */
  readonly takesHalves?: boolean;
  /** Roughly how many instructions it takes, if more than one. */
  readonly cost?: number;
  /** The first operand is a condition, which takes no part in promotion. */
  readonly hasCondition?: boolean;
  /** Set for those that a product can take in. */
  readonly role?: Role;
  /** Sees the operands first. It may refuse them, or name a cheaper function of the first alone. */
  readonly inspect?: (operands: readonly Operand[], dtype: DType) => ElementwiseFunction | undefined;
}

/** An entry in the table of elementwise functions. */
export class ElementwiseFunction<Arity extends number = number, Rule extends TypeRule = TypeRule> {
  readonly name: string;
  readonly arity: Arity;
  readonly declaration: Declaration<Rule>;
  private readonly works = new Map<string, ElementwiseWork>();

  constructor(name: string, arity: Arity, declaration: Declaration<Rule>) {
    this.name = name;
    this.arity = arity;
    this.declaration = declaration;
  }

  /** Applies the function to arrays and plain data, with broadcasting. */
  of(...args: unknown[]): Value {
    const { name } = this;
    if (args.length !== this.arity)
      throw new TypeError(
        `${name}: it takes ${this.arity} ${this.arity === 1 ? "operand" : "operands"}, not ${args.length}.`,
      );
    const device = deviceOf(name, args);
    const operands = args as Operand[];
    for (let at = 0; at < args.length; at++) operands[at] = operandOf(name, device, args[at]);
    const shape = broadcastShapes(name, operands);
    const work = this.workFor(device, operands);
    const nodes = nodesFor(name, device, operands, work, shape);
    return newValue(device, pending(device, work, work.dtype, shape, nodes));
  }

  /** The function at these operands' dtypes. It takes as many of the operands as it has inputs. */
  workFor(device: Device, operands: readonly Operand[]): ElementwiseWork {
    const { rule, hasCondition, inspect } = this.declaration;
    const common = commonDType(device, operands, hasCondition ? 1 : 0);
    const computed = computesIn(rule, common);
    if (!computed || (isComplex(computed) && !this.declaration.complex))
      throw new DTypeError(`${this.name}: it is not defined for ${common}. Convert with astype() first.`);
    const dtype = device.narrow(computed);
    if (rule === "predicate" && mixesSigns(operands)) return this.mixedComparison(operands as Value[]);
    if (rule === "predicate" && dtype === "float32" && operands.some(outgrowsFloat32))
      return this.comparisonInWords(operands.map((operand) => (outgrowsFloat32(operand) ? operand.dtype : dtype)));
    return (inspect?.(operands, dtype) ?? this).workIn(dtype);
  }

  private workIn(dtype: DType): ElementwiseWork {
    let work = this.works.get(dtype);
    if (!work) {
      const { rule, cost = 1, hasCondition, role } = this.declaration;
      const inputs = Array.from({ length: this.arity }, (_, at) => (hasCondition && at === 0 ? "bool" : dtype));
      const scaled = isComplex(dtype) ? 4 * cost : isHalf(dtype) ? cost + HALF_COST : cost;
      work = elementwise({ inputs, dtype: resultOf(rule, dtype), cost: scaled, lower: this.loweringIn(dtype) }, role);
      this.works.set(dtype, work);
    }
    return work;
  }

  private loweringIn(dtype: DType): Declaration<Rule>["lower"] {
    const { lower, complex, takesHalves, rule } = this.declaration;
    if (isComplex(dtype) && typeof complex === "function") return complex;
    if (!isHalf(dtype) || takesHalves) return lower;
    return (...terms) => lower(...terms.map((term) => term.to("float32"))).to(resultOf(rule, dtype));
  }

  /** No dtype holds both `uint64` and a signed integer, but they compare exactly all the same. */
  private mixedComparison([first]: Value[]): ElementwiseWork {
    const inputs: DType[] = first.dtype === "uint64" ? ["uint64", "int64"] : ["int64", "uint64"];
    const lower = (...terms: Term[]): Term => {
      const isNegative = terms[inputs.indexOf("int64")].lt(0);
      const ordered = terms.map((term) => isNegative.select(term.type === "int64" ? 0 : 1, term.to("uint64")));
      return this.declaration.lower(...ordered);
    };
    return this.comparison(inputs, 4, lower);
  }

  /** Without float64, an integer meets a float in two words. The low one decides where the high one ties. */
  private comparisonInWords(inputs: DType[]): ElementwiseWork {
    return this.comparison(inputs, 16, (...terms) => {
      const [a, b] = terms.map((term) => (term.type === "float32" ? [term, term.like(0)] : math.wordsOfInteger(term)));
      const isTie = a[0].eq(b[0]);
      return this.declaration.lower(isTie.select(a[1], a[0]), isTie.select(b[1], b[0]));
    });
  }

  private comparison(inputs: DType[], cost: number, lower: (...terms: Term[]) => Term): ElementwiseWork {
    const key = inputs.join();
    if (!this.works.has(key)) this.works.set(key, elementwise({ inputs, dtype: "bool", cost, lower }));
    return this.works.get(key) as ElementwiseWork;
  }
}

const outgrowsFloat32 = (operand: Operand): operand is Value =>
  operand instanceof Value && promote(operand.dtype, "float32") === "float64";

function mixesSigns([a, b]: readonly Operand[]): boolean {
  if (!(a instanceof Value && b instanceof Value)) return false;
  return (a.dtype === "uint64" && isSigned(b.dtype)) || (b.dtype === "uint64" && isSigned(a.dtype));
}

const declarer =
  <Arity extends number>(arity: Arity) =>
  <const Rule extends TypeRule>(name: string, declaration: Declaration<Rule>): ElementwiseFunction<Arity, Rule> =>
    new ElementwiseFunction(name, arity, declaration);

export const unary = declarer(1);
export const binary = declarer(2);
export const ternary = declarer(3);
