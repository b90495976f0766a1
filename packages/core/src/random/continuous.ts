// Samplers of floats. Their parameters have the type in which they compute.
import { math } from "@lanewise/compiler";
import type { Sampler } from "./stream.ts";
import { fraction, logTail, standardExponential, standardNormal, unitInterval } from "./variates.ts";

export const UNIFORM: Sampler = {
  cost: 70,
  sample(bits, [low, high], dtype) {
    const [first, second] = bits.block();
    const value = unitInterval(low.type, first, second).mul(high.sub(low)).add(low).to(dtype);
    // Rounding may reach the open end.
    const end = high.to(dtype);
    return value.eq(end).select(math.nextAfter(end, low.to(dtype)), value);
  },
};

export const NORMAL: Sampler = {
  cost: 130,
  sample(bits, [mean, deviation]) {
    const [first, second, third, fourth] = bits.block();
    return standardNormal(fraction(mean.type, third, fourth), first, second)
      .mul(deviation)
      .add(mean);
  },
};

export const EXPONENTIAL: Sampler = {
  cost: 100,
  sample(bits, [scale]) {
    const [first, second] = bits.block();
    return standardExponential(scale.type, first, second).mul(scale);
  },
};

/** Marsaglia and Tsang, "A Simple Method for Generating Gamma Variables" (2000). */
export const GAMMA: Sampler = {
  cost: 300,
  sample(bits, [concentration, scale]) {
    const { type, builder } = concentration;
    const isBoosted = concentration.lt(1);
    const center = isBoosted.select(concentration.add(1), concentration).sub(1 / 3);
    const spread = center.like(1 / 3).div(center.sqrt());
    const accepted = bits.firstAccepted(
      center,
      ([first, second, third, fourth]) => {
        const step = standardNormal(fraction(type, third), first, second).mul(spread);
        const root = step.add(1);
        const isRejected = root.le(0).or(math.log(fraction(type, fourth)).ge(logTail(step).mul(3).mul(center)));
        return [root.mul(root).mul(root).mul(center), isRejected.not()];
      },
      1,
    );
    const result = builder.variable(accepted);
    builder.if(isBoosted, () => {
      const [first, second] = bits.block();
      result.set(accepted.mul(math.exp(standardExponential(type, first, second).div(concentration.abs()).neg())));
    });
    return result.get().mul(scale);
  },
};
