// The rows of the `arrays` suite again, on sizes, dtypes and layouts that come from a seed, so that nothing is tuned to them.
import { fractionsFrom, uniform } from "./inputs.js";

export function unseenAt({ vector, product, tall, points }, seed) {
  const next = fractionsFrom(seed);
  // Nearby seeds begin alike.
  for (let round = 0; round < 8; round++) next();
  const pick = (choices) => choices[Math.floor(next() * choices.length)];
  /** Odd, and as likely in each doubling. */
  const between = (least, most) => Math.floor(least * (most / least) ** next()) | 1;

  /** From a few hundred kilobytes, which stay in the cache, to tens of megabytes. */
  const size = () => between(vector / 256, vector);
  function sides(count) {
    const short = pick([
      between(3, 16),
      between(16, Math.sqrt(count)),
      between(Math.sqrt(count) / 2, Math.sqrt(count)),
    ]);
    const shape = [Math.ceil(count / short), short];
    return pick([shape, shape.toReversed()]);
  }
  function input(shape, dtype, seed = 1) {
    const view = pick([undefined, undefined, "sliced", shape.length > 1 ? "transposed" : undefined]);
    return { ...uniform(shape, -3, 3, { seed, dtype }), view };
  }
  const vectors =
    (count, share = 1) =>
    (dtype) => {
      const length = Math.ceil(size() / share);
      return Array.from({ length: count }, (_, at) => input([length], dtype, at + 1));
    };
  const matrix =
    (share = 1) =>
    (dtype) => [input(sides(size() / share), dtype)];

  const draws = {
    fused: vectors(1),
    axpy: vectors(2),
    sum: (dtype) => [{ ...matrix()(dtype)[0], low: 0 }],
    sum_axis0: matrix(),
    sum_axis1: matrix(),
    std_axis0: matrix(),
    std_axis1: matrix(),
    softmax: matrix(),
    transpose: (dtype) => [uniform(sides(size()), -3, 3, { dtype })],
    matmul(dtype) {
      const [m, k, n] = [0, 1, 2].map(() => between(product / 8, product));
      return [input([m, k], dtype), input([k, n], dtype, 2)];
    },
    gram: (dtype) => [input([between(tall / 50, tall / 2), between(3, 24)], dtype)],
    heat: (dtype) => [uniform([between(product / 6, product), between(product / 6, product)], 0, 1, { dtype })],
    kmeans(dtype) {
      const width = between(3, 40);
      return [
        input([between(points / 20, points / 2), width], dtype),
        uniform([between(5, 60), width], -3, 3, { seed: 2, dtype }),
      ];
    },
    gather(dtype) {
      const [table] = matrix()(dtype);
      return [table, uniform([Math.ceil(table.shape[1] / 2)], 0, table.shape[1], { dtype: "int32" })];
    },
    cumsum: (dtype) => [{ ...vectors(1)(dtype)[0], low: 0 }],
    sort: vectors(1, 4),
    median: matrix(4),
    mask: vectors(1),
  };
  return Object.entries(draws).map(([code, draw]) => ({
    name: `unseen_${code}`,
    code,
    inputs: draw(pick(["float32", "float64"])),
    ties: code === "kmeans" ? 0.002 : undefined,
    // The peers' running sums in float32 drift.
    tolerance: code === "cumsum" ? 0.02 : undefined,
  }));
}
