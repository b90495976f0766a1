// Reducers whose result is wanted after every element.
import { isComplex, isFloat, math, realOf, type Term } from "@lanewise/compiler";
import type { DType } from "../dtypes.ts";
import { ofComplex } from "./derived-reducers.ts";
import { type Reducer, remembered, type State, sum } from "./reducers.ts";

export interface Scanner extends Reducer {
  /** An equal state that can take in many more elements. Schedules call it every few hundred elements at least. */
  refresh?(state: State): State;
  /** Whether another grouping of the elements could overflow where the sequence does not. */
  readonly prefersOrder?: boolean;
}

/** Compensates every addition, so that each total is as good as rounded once, and a sum of positive terms keeps rising. */
const runningFloatSum = remembered((dtype: DType): Scanner => {
  const plain = sum(dtype);
  return {
    ...plain,
    identity: [-0, 0],
    fold: (state, elements) => elements.reduce((before, element) => plain.fold(before, [element]), state),
    // The error is NaN once the total is infinite, and adding a zero would lose the sign of −0.
    finish: ([total, error]) => error.abs().gt(0).select(total.add(error), total),
    refresh([total, error]) {
      const hasError = error.abs().gt(0);
      const [moved, rest] = plain.fold([total, total.like(0)], [[error]]);
      return [hasError.select(moved, total), hasError.select(rest, error)];
    },
  };
}) as (dtype: DType) => Scanner;

export const runningSum: (dtype: DType) => Scanner = remembered((dtype: DType): Scanner => {
  if (!isComplex(dtype)) return isFloat(dtype) ? runningFloatSum(dtype) : sum(dtype);
  const part = runningFloatSum(realOf(dtype));
  const refresh = (state: State): State => [state.slice(0, 2), state.slice(2)].flatMap((half) => refreshed(part, half));
  return { ...ofComplex(part), refresh };
});

export const inOrder: (reducer: Reducer) => Scanner = remembered(
  (reducer: Reducer): Scanner => ({ ...reducer, prefersOrder: true }),
);

/** Keeps zeros, infinities and NaN apart from the other factors, so that a zero outweighs a group that has overflowed. */
export const productInGroups = remembered((dtype: DType): Scanner => {
  const combine: Scanner["combine"] = (a, b) => a.map((term, piece) => term.mul(b[piece]));
  const split = (factor: Term): State => {
    const isOrdinary = math.isFinite(factor).and(factor.ne(0));
    return [isOrdinary.select(factor, 1), isOrdinary.select(factor.like(1).copySign(factor), factor)];
  };
  return {
    dtype,
    state: [dtype, dtype],
    identity: [1, 1],
    fold: (state, elements) => elements.reduce((before, [factor]) => combine(before, split(factor.to(dtype))), state),
    combine,
    finish: ([ordinary, special]) => special.abs().eq(1).select(ordinary, special),
  };
});

export const refreshed = (scanner: Scanner, state: State): State => scanner.refresh?.(state) ?? state;

/** Takes a value and then a key. The keys never fall, and the sum starts again at each new one. */
export const sumByKey: (dtype: DType, keyDType: DType) => Scanner = remembered(
  (dtype: DType, keyDType: DType): Scanner => {
    const inner = runningSum(dtype);
    const blank = (state: State): State => state.map((term, piece) => term.like(inner.identity[piece]));
    // Only the greatest key counts, which makes the order of combining free.
    const within = (latest: Term, [key, ...state]: State): State =>
      blank(state).map((nothing, piece) => key.eq(latest).select(state[piece], nothing));
    return {
      dtype,
      state: [keyDType, ...inner.state],
      identity: [0, ...inner.identity],
      fold: (state, elements) =>
        elements.reduce((before, [value, key]) => [key, ...inner.fold(within(key, before), [[value]])], state),
      combine(a, b) {
        const latest = a[0].max(b[0]);
        return [latest, ...inner.combine(within(latest, a), within(latest, b))];
      },
      finish: ([, ...state], divisor) => inner.finish(state, divisor),
      refresh: ([key, ...state]) => [key, ...refreshed(inner, state)],
    };
  },
);

/** Counts the elements whose first result is true, whatever their other results. */
export const countOfChosen = remembered((dtype: DType): Scanner => {
  const plain = sum(dtype);
  return {
    ...plain,
    fold: (state, elements) =>
      plain.fold(
        state,
        elements.map(([isChosen]) => [isChosen]),
      ),
  };
});
