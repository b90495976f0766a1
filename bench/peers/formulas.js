import { constants } from "../measure.js";

const { rate, volatility, normalScale, normalPolynomial, normalPeak, diffusion } = constants;

/** The longer elementwise workloads, for any library whose functions are given under NumPy's names. */
export function formulas({ add, subtract, multiply, divide, negative, abs, sqrt, exp, log, sin, greater, where }) {
  function normalCdf(d) {
    const [leading, ...others] = normalPolynomial;
    const k = divide(1, add(multiply(abs(d), normalScale), 1));
    const polynomial = others.reduce((sum, coefficient) => multiply(add(sum, coefficient), k), multiply(k, leading));
    const tail = multiply(multiply(exp(multiply(multiply(d, d), -0.5)), normalPeak), polynomial);
    return where(greater(d, 0), subtract(1, tail), tail);
  }

  return {
    fused: (x) => add(multiply(exp(multiply(negative(x), x)), sin(x)), 0.5),
    axpy: (x, y) => add(multiply(x, 2), y),
    black_scholes(spot, strike, years) {
      const spread = multiply(sqrt(years), volatility);
      const d = divide(add(log(divide(spot, strike)), multiply(years, rate + volatility ** 2 / 2)), spread);
      const discounted = multiply(strike, exp(multiply(years, -rate)));
      return subtract(multiply(spot, normalCdf(d)), multiply(discounted, normalCdf(subtract(d, spread))));
    },
    /** One step's change to the interior, given a function that gives the interior moved by some rows and columns. */
    heatChange(moved) {
      const around = add(add(add(moved(-1, 0), moved(1, 0)), moved(0, -1)), moved(0, 1));
      return multiply(subtract(around, multiply(moved(0, 0), 4)), diffusion);
    },
  };
}
