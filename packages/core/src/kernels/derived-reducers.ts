// Reducers that are made of others.
import { complexOf, type Term } from "@lanewise/compiler";
import type { DType } from "../dtypes.ts";
import { type Reducer, remembered, type State } from "./reducers.ts";

/** Runs a reducer on the real parts and on the imaginary parts. `join` makes one result of the two. */
function onBothParts(reducer: Reducer, dtype: DType, join: (real: Term, imaginary: Term) => Term): Reducer {
  const { state, identity } = reducer;
  const halves = (whole: State): State[] => [whole.slice(0, state.length), whole.slice(state.length)];
  return {
    dtype,
    state: [...state, ...state],
    identity: [...identity, ...identity],
    fold: (whole, elements) =>
      halves(whole).flatMap((half, at) =>
        reducer.fold(
          half,
          elements.map(([z]) => [at === 0 ? z.real() : z.imaginary()]),
        ),
      ),
    combine: (a, b) => halves(a).flatMap((half, at) => reducer.combine(half, halves(b)[at])),
    finish(whole, divisor) {
      const [real, imaginary] = halves(whole).map((half) => reducer.finish(half, divisor));
      return join(real, imaginary);
    },
  };
}

/** A sum or a mean of complex numbers. */
export const ofComplex = remembered((reducer: Reducer) =>
  onBothParts(reducer, complexOf(reducer.dtype), (real, imaginary) => real.withImaginary(imaginary)),
);

/** The variance of complex numbers, from that of real ones. */
export const spreadOfComplex = remembered((variance: Reducer, takesRoot: boolean) =>
  onBothParts(variance, variance.dtype, (real, imaginary) =>
    takesRoot ? real.add(imaginary).sqrt() : real.add(imaginary),
  ),
);

/** Leaves out the elements whose last result is false. */
export const masked = remembered(
  (reducer: Reducer): Reducer => ({
    ...reducer,
    ofFew: undefined,
    fold: (state, elements) =>
      elements.reduce((before, element) => {
        const isTaken = element[element.length - 1];
        return reducer.fold(before, [element.slice(0, -1)]).map((after, piece) => isTaken.select(after, before[piece]));
      }, state),
  }),
);

/** Counts its elements. The launch's divisor is then the correction to take from that count. */
export const counting = remembered(
  (reducer: Reducer, counter: DType): Reducer => ({
    dtype: reducer.dtype,
    state: [counter, ...reducer.state],
    identity: [0, ...reducer.identity],
    fold: ([count, ...state], elements) => [count.add(elements.length), ...reducer.fold(state, elements)],
    combine: ([count, ...a], [added, ...b]) => [count.add(added), ...reducer.combine(a, b)],
    finish: ([count, ...state], correction) =>
      reducer.finish(state, () => count.to(correction().type).sub(correction()).max(0)),
  }),
);
