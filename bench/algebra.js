// The rows of linear algebra and Fourier transforms. `workloads.js` explains their fields.
import { uniform } from "./inputs.js";

export function algebraAt({ product, vector, side, tall }) {
  const square = (length, dtype, seed = 1) => uniform([length, length], -1, 1, { seed, dtype });
  const pair = (length, dtype) => [square(length, dtype), square(length, dtype, 2)];
  const definite = (length) => ({ ...square(length, "float64"), isDefinite: true });
  const stack = (length) => [1, 2].map((seed) => uniform([tall / 10, length, length], -1, 1, { seed }));
  const signal = (shape, dtype) => [uniform(shape, -1, 1, { dtype })];
  const withoutBlas = { LANEWISE_BLAS: "none", LANEWISE_CUBLAS: "none" };

  const bySide = [product / 4, product].flatMap((length) =>
    [
      ...["float32", "float64", "complex64"].map((dtype) => ["matmul", pair(length, dtype), dtype]),
      ["gram", [square(length, "float64")]],
      ["gemv", [square(length, "float64"), uniform([length], -1, 1, { dtype: "float64" })]],
      ["cholesky", [definite(length)]],
      ["solve", [definite(length), uniform([length, 8], -1, 1, { dtype: "float64" })]],
      ["inv", [definite(length)]],
      ["qr", [square(length, "float64")]],
      ["eigh", [definite(length)]],
      ["svd", [square(length, "float64")]],
    ].map(([code, inputs, dtype]) => ({ name: [code, length, dtype].filter(Boolean).join("_"), code, inputs })),
  );
  const generated = ["float32", "float64"].map((dtype) => ({
    name: `generated_${dtype}`,
    code: "matmul",
    inputs: pair(product, dtype),
    environment: withoutBlas,
    against: [`matmul_${product}_${dtype}`],
    apart: true,
  }));
  const alternating = [...pair(product / 2, "float32"), uniform([vector / 16], -3, 3)];

  const long = vector / 16;
  const transforms = [
    ["fft_power", "fft", signal([long], "complex128")],
    ["fft_power_single", "fft", signal([long], "complex64")],
    ["fft_smooth", "fft", signal([tall], "complex128")],
    ["fft_prime", "fft", signal([primeBelow(long / 8)], "complex128")],
    ["fft_short", "fft", signal([side], "complex128")],
    ["fft_rows_power", "fft", signal([side / 4, side / 4], "complex64")],
    ["fft_rows_smooth", "fft", signal([side / 4, 3 * 5 * 7 * Math.ceil(side / 512)], "complex128")],
    ["fft_rows_prime", "fft", signal([side / 8, primeBelow(side / 4)], "complex128")],
    ["fft_real", "rfft", signal([long], "float64")],
    ["fft_plane", "fft2", signal([side / 4, side / 4], "complex64")],
  ];
  return {
    algebra: [
      ...bySide,
      { name: "matmul_stack", code: "matmul", inputs: stack(4), streams: true },
      { name: "solve_stack", code: "solve", inputs: [{ ...stack(4)[0], isDefinite: true }, stack(4)[1]] },
      ...generated,
      { name: "alternate_products", inputs: alternating, apart: true },
      { name: "alternate_elementwise", inputs: alternating, apart: true },
      {
        name: "alternate_both",
        inputs: alternating,
        against: ["alternate_products", "alternate_elementwise"],
        apart: true,
      },
    ],
    fourier: transforms.map(([name, code, inputs]) => ({ name, code, inputs })),
  };
}

function primeBelow(limit) {
  for (let candidate = limit - 1; ; candidate--) {
    let divisor = 2;
    while (divisor ** 2 <= candidate && candidate % divisor !== 0) divisor++;
    if (divisor ** 2 > candidate) return candidate;
  }
}
