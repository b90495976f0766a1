import { type Builder, bitsOf, integerRange, isFloat, type Literal, math, type Term } from "@lanewise/compiler";
import type { DType } from "../dtypes.ts";
import { Trie } from "./trie.ts";

export type State = Term[];

/** A reduction at one dtype, for every schedule. `combine` is associative and commutative, up to rounding. */
export interface Reducer {
  readonly dtype: DType;
  /** The dtypes of the state's parts, and their values for no elements. */
  readonly state: readonly DType[];
  readonly identity: readonly Literal[];
  /** Takes in a few elements, each given as a program's results. Taking them together makes accuracy cheap. */
  fold(state: State, elements: Term[][]): State;
  combine(a: State, b: State): State;
  /** `divisor` gives the number that means and variances divide by. */
  finish(state: State, divisor: () => Term): Term;
  /** The result for a few elements that are all there is, where that is cheaper than folding and finishing. */
  readonly ofFew?: ((elements: Term[][], divisor: () => Term) => Term) | undefined;
}

export const identityOf = (builder: Builder, { state, identity }: Reducer): State =>
  state.map((dtype, part) => builder.constant(dtype, identity[part]));

/** Combines in a balanced tree, which rounds less than a chain and lets the processor overlap the steps. */
function pairwise<T>(items: T[], combine: (a: T, b: T) => T): T {
  if (items.length === 1) return items[0];
  const half = items.length >> 1;
  return combine(pairwise(items.slice(0, half), combine), pairwise(items.slice(half), combine));
}

/** Reducers are keys of the kernel cache, so each is made once. */
export function remembered<Keys extends unknown[]>(make: (...keys: Keys) => Reducer): (...keys: Keys) => Reducer {
  const made = new Trie<Reducer>();
  return (...keys) => {
    let entry = made;
    for (let at = 0; at < keys.length; at++) entry = entry.at(keys[at]);
    entry.value ??= make(...keys);
    return entry.value;
  };
}

function foldByCombining(combine: Reducer["combine"]): Reducer["fold"] {
  return (state, elements) => {
    const lifted = elements.map((element) => element.map((term, part) => term.to(state[part].type)));
    return combine(state, pairwise(lifted, combine));
  };
}

function simple(dtype: DType, identity: Literal, operate: (a: Term, b: Term) => Term): Reducer {
  const combine: Reducer["combine"] = ([a], [b]) => [operate(a, b)];
  return { dtype, state: [dtype], identity: [identity], fold: foldByCombining(combine), combine, finish: ([a]) => a };
}

const mergers = new WeakMap<Reducer, Reducer>();

/** The reducer whose elements are another's partial states. */
export function merging(reducer: Reducer): Reducer {
  if (!mergers.has(reducer)) {
    const merger = { ...reducer, fold: foldByCombining(reducer.combine), ofFew: undefined };
    mergers.set(reducer, merger).set(merger, merger);
  }
  return mergers.get(reducer) as Reducer;
}

export const addTerms = (a: Term, b: Term): Term => (a.type === "bool" ? a.or(b) : a.add(b));
export const multiplyTerms = (a: Term, b: Term): Term => (a.type === "bool" ? a.and(b) : a.mul(b));

/** The lesser or greater of two, and NaN if either is. */
export function extremeOf(which: "min" | "max", a: Term, b: Term): Term {
  if (a.type === "bool") return which === "min" ? a.and(b) : a.or(b);
  return isFloat(a.type) ? math.isNan(a).select(a, a[which](b)) : a[which](b);
}

/** Adds to a total, and adds what the addition rounded off to the error beside it (Knuth's two-sum). */
function addCompensated([total, error]: State, addend: Term): State {
  const sum = total.add(addend);
  const taken = sum.sub(total);
  return [sum, error.add(total.sub(sum.sub(taken)).add(addend.sub(taken)))];
}

// Once the total is infinite, its error is NaN.
const compensatedValue = ([total, error]: State): Term => math.isFinite(total).select(total.add(error), total);

/** Adding a zero makes a sum of negative zeros positive, as starting from the identity does. */
const plainSum = (dtype: DType, elements: Term[][]): Term =>
  pairwise(
    elements.map(([value]) => value.to(dtype)),
    addTerms,
  ).add(0);

export const sum = remembered((dtype: DType): Reducer => {
  if (!isFloat(dtype)) return simple(dtype, 0, addTerms);
  return {
    dtype,
    state: [dtype, dtype],
    identity: [0, 0],
    fold(state, elements) {
      const values = elements.map(([value]) => value.to(dtype));
      return addCompensated(state, pairwise(values, addTerms));
    },
    combine: (a, b) => addCompensated([a[0], a[1].add(b[1])], b[0]),
    finish: compensatedValue,
    ofFew: (elements) => plainSum(dtype, elements),
  };
});

export const mean = remembered(
  (dtype: DType): Reducer => ({
    ...sum(dtype),
    finish: (state, divisor) => compensatedValue(state).div(divisor()),
    ofFew: (elements, divisor) => plainSum(dtype, elements).div(divisor()),
  }),
);

/** The float32 mean of integers that float32 cannot hold. Each comes in two words, so that none is rounded first. */
export const meanOfIntegers: Reducer = {
  ...mean("float32"),
  ofFew: undefined,
  fold: (state, elements) =>
    pairwise([[state[0], state[1]], ...elements.map(([value]) => math.wordsOfInteger(value))], math.addWords),
  combine: (a, b) => math.addWords([a[0], a[1]], [b[0], b[1]]),
};

export const product = remembered((dtype: DType) => simple(dtype, 1, multiplyTerms));

function worstOf(which: "min" | "max", dtype: DType): Literal {
  if (dtype === "bool") return which === "min";
  if (isFloat(dtype)) return which === "min" ? Infinity : -Infinity;
  return integerRange(dtype)[which === "min" ? 1 : 0];
}

export const extreme = remembered((which: "min" | "max", dtype: DType) =>
  simple(dtype, worstOf(which, dtype), (a, b) => extremeOf(which, a, b)),
);

/** Takes a value and its position. The first NaN wins, and otherwise the first extreme. */
export const positionOfExtreme = remembered((which: "min" | "max", given: DType, position: DType): Reducer => {
  const dtype = given === "bool" ? "uint8" : given;
  const combine: Reducer["combine"] = ([a, aAt], [b, bAt]) => {
    const isEarlier = aAt.lt(bAt);
    let wins = (which === "min" ? a.lt(b) : a.gt(b)).or(a.eq(b).and(isEarlier));
    if (isFloat(dtype)) wins = wins.or(math.isNan(a).and(b.eq(b).or(isEarlier)));
    return [wins.select(a, b), wins.select(aAt, bAt)];
  };
  return {
    dtype: "int64",
    state: [dtype, position],
    identity: [worstOf(which, dtype), integerRange(position)[1]],
    fold(state, elements) {
      const fold = foldByCombining(combine);
      if (elements.length <= 2) return fold(state, elements);
      // After the first few elements a new record is rare, and looking for one costs a fifth of tracking it.
      const [best] = state;
      const loses = elements.map(([value]) => (which === "min" ? value.to(dtype).gt(best) : value.to(dtype).lt(best)));
      const cells = state.map((term) => best.builder.variable(term));
      best.builder.if(pairwise(loses, multiplyTerms).not(), () => {
        for (const [part, term] of fold(state, elements).entries()) cells[part].set(term);
      });
      return cells.map((cell) => cell.get());
    },
    combine,
    // Only where a mask has left nothing is the position still the identity's.
    finish: ([, at]) => at.eq(integerRange(position)[1]).select(-1, at.to("int64")),
  };
});

/** Divides before adding, so that nothing overflows that the mean would not. */
function meanOf(values: Term[], share = 1 / values.length): Term {
  if (values.length <= 2) return values.slice(1).reduce((sum, each) => each.mulAdd(share, sum), values[0].mul(share));
  const half = values.length >> 1;
  return meanOf(values.slice(0, half), share).add(meanOf(values.slice(half), share));
}

/** Joins two groups' counts, means and sums of squared deviations (Chan's formula). `gap` is between their means. */
function joinMoments([count, pivot, centre, ...squares]: State, added: Term, gap: Term, addedSquares: Term): State {
  const total = count.add(added);
  const shift = gap.mul(added.div(total.max(1)));
  const between = shift.mul(count).mulAdd(gap, addedSquares);
  return [total, pivot, centre.add(shift), ...addCompensated(squares, between)];
}

/** What a variance counts deviations in. Those of 64-bit integers would overflow float32 once squared and added up. */
const unitOf = (pivot: DType): number => (!isFloat(pivot) && bitsOf(pivot) === 64 ? 2 ** 32 : 1);

/** `a − b` in `unitOf` their dtype. Integers subtract exactly, and are rounded to float32 afterwards. */
function deviation(a: Term, b: Term): Term {
  if (isFloat(a.type)) return a.sub(b);
  const unsigned = bitsOf(a.type) === 64 ? "uint64" : "uint32";
  const [distance] = math.wordsOfInteger(a.max(b).to(unsigned).sub(a.min(b).to(unsigned)));
  return a
    .lt(b)
    .select(distance.neg(), distance)
    .mul(1 / unitOf(unsigned));
}

/** A few values' mean less the pivot, and the sum of their squared deviations from that mean. */
function momentsOf(values: Term[], pivot: Term): [centre: Term, squares: Term] {
  const shifted = values.map((value) => deviation(value, pivot));
  const centre = meanOf(shifted);
  const [first, ...rest] = shifted.map((value) => value.sub(centre));
  return [centre, rest.reduce((all, each) => each.mulAdd(each, all), first.mul(first))];
}

function spreadOf(variance: Term, pivot: DType, takesRoot: boolean): Term {
  return takesRoot ? variance.sqrt().mul(unitOf(pivot)) : variance.mul(unitOf(pivot) ** 2);
}

/**
 * Variance in one pass. The state is the count, a pivot, the mean less the pivot, and the compensated sum of squared
 * deviations. The pivot is one of the elements, so subtracting it loses nothing when the mean dwarfs the spread.
 * It has `dtype`, or else that of integers which `dtype` cannot hold.
 */
export const variance = remembered(
  (dtype: DType, pivotDType: DType, takesRoot: boolean): Reducer => ({
    dtype,
    state: [dtype, pivotDType, dtype, dtype, dtype],
    identity: Array(5).fill(0),
    fold([count, oldPivot, centre, ...squares], elements) {
      const values = elements.map(([value]) => value.to(pivotDType));
      const pivot = count.eq(0).select(values[0], oldPivot);
      const [ownCentre, ownSquares] = momentsOf(values, pivot);
      return joinMoments(
        [count, pivot, centre, ...squares],
        count.like(values.length),
        ownCentre.sub(centre),
        ownSquares,
      );
    },
    combine([count, oldPivot, centre, squares, error], [added, otherPivot, otherCentre, otherSquares, otherError]) {
      const pivot = count.eq(0).select(otherPivot, oldPivot);
      const gap = added.eq(0).select(0, deviation(otherPivot, pivot).add(otherCentre.sub(centre)));
      return joinMoments([count, pivot, centre, squares, error.add(otherError)], added, gap, otherSquares);
    },
    finish: ([, , , ...squares], divisor) => spreadOf(compensatedValue(squares).div(divisor()), pivotDType, takesRoot),
    ofFew(elements, divisor) {
      const values = elements.map(([value]) => value.to(pivotDType));
      return spreadOf(momentsOf(values, values[0])[1].div(divisor()), pivotDType, takesRoot);
    },
  }),
);

/** The least or greatest of floats that are not NaN, and NaN if there is none. */
export const extremeOfNumbers = remembered((which: "min" | "max", dtype: DType) =>
  simple(dtype, Number.NaN, (a, b) => math.isNan(b).select(a, a[which](b))),
);
