import { math, type Term } from "@lanewise/compiler";
import type { ElementBits, Sampler } from "./stream.ts";
import { fraction, logTail } from "./variates.ts";

/** The least rate for which the rejection method's constants hold. */
const LARGE_RATE = 10;

/** log(k!) − log(√(2πk) (k / e)ᵏ), for the k at which Stirling's series is not yet enough. The first is unused. */
const STIRLING_ERRORS = Array.from({ length: 16 }, (_, k) => {
  const factorial = Array.from({ length: k }, (_, at) => at + 1).reduce((product, factor) => product * factor, 1);
  return k === 0 ? 0 : Math.log(factorial / (Math.sqrt(2 * Math.PI * k) * (k / Math.E) ** k));
});

function stirlingError(count: Term): Term {
  const { builder } = count;
  const last = STIRLING_ERRORS.length - 1;
  const table = builder.table(count.type as "float32" | "float64", STIRLING_ERRORS);
  const inverse = count.like(1).div(count);
  const series = inverse.mul(math.horner(inverse.mul(inverse), [1 / 12, -1 / 360, 1 / 1260, -1 / 1680]));
  return count.gt(last).select(series, builder.load(table, count.max(0).min(last).to("int32").to("index")));
}

/** Adds up probabilities until they pass a uniform fraction. */
function byInversion(bits: ElementBits, rate: Term): Term {
  const { builder, type } = rate;
  const [first, second] = bits.block();
  const rest = builder.variable(fraction(type, first, second));
  const probability = builder.variable(math.exp(rate.neg()));
  const count = builder.variable(rate.like(0));
  // Rounding can leave a rest that no further term would use up.
  const negligible = type === "float32" ? 2 ** -26 : 2 ** -55;
  builder.while(
    () => rest.get().gt(probability.get()).and(probability.get().gt(negligible)),
    () => {
      rest.set(rest.get().sub(probability.get()));
      count.set(count.get().add(1));
      probability.set(probability.get().mul(rate.div(count.get())));
    },
  );
  return count.get().to("int32").to("int64");
}

/**
 * Hörmann, "The Transformed Rejection Method for Generating Poisson Random Variables" (1993).
 * It draws the distance from the rate's whole part, which float32 holds exactly long after the count itself.
 */
function byRejection(bits: ElementBits, rate: Term): Term {
  const { type } = rate;
  const whole = rate.floor();
  const part = rate.sub(whole);
  const width = rate.sqrt().mulAdd(2.53, 0.931);
  const tails = width.mulAdd(0.02483, -0.059);
  const hat = rate.like(1.1328).div(width.sub(3.4)).add(1.1239);
  const distance = bits.firstAccepted(rate, ([first, second, third, fourth]) => {
    const centered = fraction(type, first, second).sub(0.5);
    const margin = rate.like(0.5).sub(centered.abs());
    const steepness = tails.div(margin);
    const proposal = steepness.mulAdd(2, width).mulAdd(centered, part.add(0.43)).floor();
    const count = whole.add(proposal);
    const height = fraction(type, third, fourth).mul(hat).div(steepness.div(margin).add(width));

    // The probability of the count is exp(−deviance − stirlingError) / √(2π count).
    const t = proposal.sub(part).div(rate);
    const deviance = logTail(t)
      .mulAdd(t.add(1), t.mul(t).mul(math.horner(t, [1 / 2, -1 / 6, 1 / 3])))
      .mul(rate);
    const isZero = count.eq(0);
    const level = math.log(height.mul(isZero.select(1, count.mul(2 * Math.PI).sqrt())));
    const limit = isZero.select(rate, deviance.add(stirlingError(count))).neg();
    return [proposal, count.ge(0).and(level.le(limit))];
  });
  return whole.to("int64").add(distance.to("int64"));
}

export const POISSON: Sampler = {
  cost: 300,
  sample(bits, [rate]) {
    const { builder } = rate;
    const count = builder.variable(builder.constant("int64", 0));
    builder.if(
      rate.ge(LARGE_RATE),
      () => count.set(byRejection(bits, rate)),
      () => count.set(byInversion(bits, rate)),
    );
    return count.get();
  },
};
