// Elementary functions of complex64 and complex128 terms, with the branch cuts, signed zeros and special values of
// C99's Annex G. None overflows before its result does. The complex64 ones use no float64.
import type { Term } from "../../ir/builder.ts";
import * as exponential from "./exponential.ts";
import * as inverse from "./inverse.ts";
import * as logarithm from "./logarithm.ts";
import { fromParts, type OfParts, partsOf, rotated } from "./parts.ts";
import * as power from "./power.ts";

const onTerms =
  (formula: OfParts) =>
  (z: Term): Term =>
    fromParts(formula(...partsOf(z)));

export const exp = onTerms(exponential.exp);
export const exp2 = onTerms(exponential.exp2);
export const expm1 = onTerms(exponential.expm1);
export const sinh = onTerms(exponential.sinh);
export const cosh = onTerms(exponential.cosh);
export const tanh = onTerms(exponential.tanh);
export const sin = onTerms(rotated(exponential.sinh));
export const cos = onTerms((x, y) => exponential.cosh(y.neg(), x));
export const sinc = onTerms(exponential.sinc);
export const tan = onTerms(rotated(exponential.tanh));

export const log = onTerms(logarithm.log);
export const log1p = onTerms(logarithm.log1p);
export const log2 = onTerms(logarithm.log2);
export const log10 = onTerms(logarithm.log10);

export const asin = onTerms(inverse.asin);
export const acos = onTerms(inverse.acos);
export const atan = onTerms(rotated(inverse.atanh));
export const asinh = onTerms(rotated(inverse.asin));
export const acosh = onTerms(inverse.acosh);
export const atanh = onTerms(inverse.atanh);

export const sqrt = onTerms(power.sqrt);
export const sign = onTerms(power.sign);
export const round = onTerms((x, y) => [x.roundEven(), y.roundEven()]);
export const { pow } = power;
