import type { Term } from "../ir/builder.ts";
import { isFinite as isFiniteTerm } from "./classify.ts";
import { PARTS } from "./coefficients.ts";
import { addWords, type DoubleWord, exactOrderedSum, exactProduct, multiplyWords } from "./double-word.ts";
import { preciseExp } from "./exponential.ts";
import { formatOf } from "./format.ts";
import { preciseLog } from "./logarithm.ts";
import { polynomial } from "./polynomial.ts";
import { rarelyEach } from "./rarely.ts";
import { isOdd, sinPi } from "./trigonometric.ts";

/** Stirling's series serves from here on. */
const LARGE = 8;

const negated = ([high, low]: DoubleWord): DoubleWord => [high.neg(), low.neg()];

/** log |high + low|. */
function logOfWords([high, low]: DoubleWord): DoubleWord {
  const [logarithm, rest] = preciseLog(high.abs());
  return [logarithm, rest.add(low.div(high))];
}

/** Steps to the nearest 2 + f, by Γ(x + 1) = x Γ(x). */
function byRecurrence(x: Term): DoubleWord {
  const whole = x.roundEven();
  const f = x.sub(whole);
  const isBelow = whole.lt(2);
  // Of all the factors, only 1 + f can be inexact.
  let product = exactOrderedSum(x.like(1), isBelow.select(f, 0));
  const [count, least] = [isBelow.select(x.like(1).sub(whole), whole.sub(2)), isBelow.select(x, f.add(2))];
  for (let step = 0; step <= LARGE; step++) {
    const factor = count.gt(step).select(least.add(step), 1);
    const [high, low] = exactProduct(product[0], factor);
    product = [high, product[1].mulAdd(factor, low)];
  }
  const steps = logOfWords(product).map((word) => isBelow.select(word.neg(), word)) as DoubleWord;
  return addWords(steps, exactOrderedSum(f.mul(0.5), f.mul(polynomial("logGamma", f))));
}

/** (x − ½) (log(x) − 1) and the smaller terms. In this form nothing overflows before the result does. */
function byStirling(x: Term): DoubleWord {
  const [logarithm, rest] = preciseLog(x);
  const main = multiplyWords(exactOrderedSum(x, x.like(-0.5)), [logarithm.sub(1), rest]);
  const inverse = x.like(1).div(x);
  const [high, low] = PARTS.stirling[formatOf(x).type];
  const series = inverse.mulAdd(polynomial("stirling", inverse.mul(inverse)), low);
  return addWords(main, exactOrderedSum(x.like(high), series));
}

/** log |Γ(x)| in two words, so that its exponential is accurate too. It is NaN at a pole, and where it overflows. */
function logGamma(x: Term): DoubleWord {
  const size = x.abs();
  const nothing: DoubleWord = [x.like(NaN), x.like(NaN)];
  const near = rarelyEach(size.lt(LARGE), () => byRecurrence(x), nothing);
  const ofSize = rarelyEach(size.ge(LARGE), () => byStirling(size), near);
  // Γ(x) Γ(−x) = −π / (x sin(πx)).
  const reflected = () => negated(addWords(ofSize, logOfWords(exactProduct(x.div(Math.PI), sinPi(x)))));
  return rarelyEach(x.le(-LARGE), reflected, ofSize);
}

const isPole = (x: Term): Term => x.le(0).and(x.trunc().eq(x));

export function gamma(x: Term): Term {
  const magnitude = x.gt(200).select(Infinity, preciseExp(logGamma(x)));
  const signed = x.lt(0).and(isOdd(x.floor())).select(magnitude.neg(), magnitude);
  return isPole(x).select(x.eq(0).select(x.like(Infinity).copySign(x), NaN), signed);
}

export function lgamma(x: Term): Term {
  const [logarithm] = logGamma(x);
  return isFiniteTerm(logarithm).or(x.ne(x)).select(logarithm, Infinity);
}
