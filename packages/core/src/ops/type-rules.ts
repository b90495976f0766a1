import { complexOf, isInteger, realOf } from "@lanewise/compiler";
import { type DType, isInexact, promote } from "../dtypes.ts";

/** From the operands' common dtype to the one that an operation computes in, if it is defined for it. */
const COMPUTES_IN = {
  any: (dtype) => dtype,
  /** NumPy refuses these on bools. */
  numeric: (dtype) => (dtype === "bool" ? undefined : dtype),
  /** Bools count as small integers. */
  arithmetic: (dtype) => (dtype === "bool" ? "int8" : dtype),
  bitwise: (dtype) => (isInexact(dtype) ? undefined : dtype),
  shift: (dtype) => (isInteger(dtype) ? dtype : dtype === "bool" ? "int8" : undefined),
  floating: (dtype) => (isInexact(dtype) ? dtype : promote(dtype, "float32")),
  quotient: (dtype) => (isInexact(dtype) ? dtype : "float64"),
  /** As `any` and `floating`, with a real result. */
  part: (dtype) => dtype,
  phase: (dtype) => (isInexact(dtype) ? dtype : promote(dtype, "float32")),
  /** As `floating`, with a complex result. */
  pair: (dtype) => promote(dtype, "float32"),
  /** As `any`, with a bool result. */
  predicate: (dtype) => dtype,
  logical: () => "bool",
} as const satisfies Record<string, (dtype: DType) => DType | undefined>;

export type TypeRule = keyof typeof COMPUTES_IN;

export const computesIn = (rule: TypeRule, dtype: DType): DType | undefined => COMPUTES_IN[rule](dtype);

export function resultOf(rule: TypeRule, dtype: DType): DType {
  if (rule === "part" || rule === "phase") return realOf(dtype);
  return rule === "predicate" ? "bool" : rule === "pair" ? complexOf(dtype) : dtype;
}
