import type { ElementwiseFunction } from "../ops/define.ts";
import type { TypeRule } from "../ops/type-rules.ts";
import { type NDArray, unwrap, wrap } from "./ndarray.ts";
import type { Common } from "./signatures.ts";
import type * as T from "./static-types.ts";

// Named, so that the declarations refer to them: spelt out for each function, they come to megabytes.
/** An elementwise function of one operand. */
export type Unary<Rule extends TypeRule> = <X extends T.Operand>(
  x: X & T.Accepted<Rule, T.KindOf<X>>,
) => NDArray<T.Apply<Rule, T.DTypeOf<X>>>;
/** An elementwise function of two operands, which broadcast. */
export type Binary<Rule extends TypeRule> = <A extends T.Operand, B extends T.Operand>(
  a: A & T.Accepted<Rule, T.KindOf<A>>,
  b: B & T.Accepted<Rule, T.KindOf<B>>,
) => NDArray<T.Apply<Rule, Common<A, B>>>;

/** The public form of an elementwise function. */
export function lift<Rule extends TypeRule>(entry: ElementwiseFunction<1, Rule>): Unary<Rule>;
export function lift<Rule extends TypeRule>(entry: ElementwiseFunction<2, Rule>): Binary<Rule>;
export function lift(entry: ElementwiseFunction): (...args: unknown[]) => NDArray<never>;
export function lift(entry: ElementwiseFunction): unknown {
  return (...args: unknown[]) => wrap(entry.of(...args.map(unwrap)));
}
