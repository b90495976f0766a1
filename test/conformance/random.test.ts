import * as lw from "lanewise";
import { describe, expect, test } from "vitest";
import { FULL, onEachDevice } from "./harness/devices.ts";
import { costOf, expectError } from "./harness/expectations.ts";
import { bitsAt, gammaCdf, kolmogorov, normalCdf, pearson, philox, poissonProbabilities } from "./model/random.ts";

const { generator } = lw.random;
const numbers = (x: lw.NDArray): number[] => [...x.toTypedArray()].map(Number);
const range = (count: number): number[] => Array.from({ length: count }, (_, at) => at);
const evenly = (count: number): number[] => range(count).map(() => 1 / count);

test("the model of Philox gives Random123's known answers", () => {
  const answer = (words: string) => {
    const given = words.split(" ").map((word) => BigInt(`0x${word}`));
    return philox(given.slice(0, 4), given.slice(4))
      .map((word) => word.toString(16))
      .join(" ");
  };
  expect(answer("0 0 0 0 0 0")).toBe("6627e8d5 e169c58d bc57ac4c 9b00dbd8");
  expect(answer("ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff")).toBe("408f276d 41c83b0e a20bc7c6 6d5451fd");
  expect(answer("243f6a88 85a308d3 13198a2e 03707344 a4093822 299f31d0")).toBe("d16cfe09 94fdcceb 5001e420 24126ea1");
});

onEachDevice(({ device, floats, float, sample }) => {
  const count = FULL && device === "cpu" ? 2_000_000 : device === "cpu" ? 100_000 : 5000;

  describe("the stream", () => {
    test.each([0n, 0xfedcba9876543210n])("of the seed %s is Philox's, call after call", (seed) => {
      const random = generator(seed);
      for (const call of range(3)) {
        const drawn = random.integers(0, 2n ** 64n, [3, 7], { dtype: "uint64", device });
        expect([...drawn.toTypedArray()]).toEqual(range(21).map((at) => bitsAt(seed, call, at)));
      }
    });

    test("goes on past 2^32 elements, and a view computes only its own", () => {
      const drawn = generator(5).integers(0, 2n ** 64n, [2 ** 40], { dtype: "uint64", device });
      expect([...drawn.get("-3:").copy().toTypedArray()]).toEqual(
        [3, 2, 1].map((back) => bitsAt(5n, 0, 2 ** 40 - back)),
      );
    });

    test("is that of the reference device in float64, up to rounding", () => {
      const drawAll = (options: { device: typeof device; dtype?: "float32" }) => {
        const [random, where] = [generator(7), { device: options.device }];
        return [
          random.uniform(300, options),
          random.normal(300, options),
          random.exponential(300, options),
          random.gamma([0.5, 3], [150, 2], options),
          random.poisson([3, 300], [150, 2], where),
          random.permutation(300, where),
          random.choice(3, 300, { p: [0.1, 0.2, 0.7], ...where }),
        ].flatMap(numbers);
      };
      const [found, expected] = [drawAll({ device, dtype: "float32" }), drawAll({ device: "reference" })];
      expect(found.filter((value, at) => !(Math.abs(value - expected[at]) < 1e-5))).toEqual([]);
    });

    test("is not moved by a call that fails, or by when a draw is read", () => {
      const [random, other] = [generator(1), generator(1)];
      expectError(() => random.normal(4, { std: -1, device }), RangeError, "normal", "std", "-1");
      const [first, second] = [random.normal(4, { device }), random.normal(4, { device })];
      const inReverse = [numbers(second), numbers(first)].reverse();
      expect(inReverse).toEqual(range(2).map(() => numbers(other.normal(4, { device }))));
    });

    test("has calls and seeds that are independent", () => {
      const random = generator(2);
      const [a, b, c] = [random, random, generator(3)].map((each) => numbers(each.integers(0, 4, count, { device })));
      expect(
        pearson(
          a.map((each, at) => 16 * each + 4 * b[at] + c[at]),
          evenly(64),
        ),
      ).toBeLessThan(4);
    });

    test("differs each time without a seed", () => {
      expect(numbers(generator().uniform(4, { device }))).not.toEqual(numbers(generator().uniform(4, { device })));
    });

    test("fuses into a reduction, and compiles nothing for a new seed, size or parameter", () => {
      const size = 4 * count;
      const meanSquare = (seed: number) =>
        generator(seed)
          .normal([size + 64 * seed], { std: seed, device })
          .square()
          .mean();
      expect(meanSquare(1).item()).toBeCloseTo(1, 1);
      const cost = costOf(() => meanSquare(2).eval());
      expect(cost.kernelsCompiled).toBe(0);
      expect(cost.liveBytes).toBeLessThan(size);
    });
  });

  describe.each(sample(floats, 1))("in %s", (dtype) => {
    const options = { dtype, device };

    test("uniform, normal and exponential draws have their distributions", () => {
      const random = generator(11);
      const distance = (x: lw.NDArray, cdf: (x: number) => number) => kolmogorov(numbers(x), cdf);
      expect(distance(random.uniform(count, { low: -1, high: 3, ...options }), (x) => (x + 1) / 4)).toBeLessThan(2);
      expect(
        distance(random.normal(count, { loc: 5, scale: 2, ...options }), (x) => normalCdf((x - 5) / 2)),
      ).toBeLessThan(2);
      expect(distance(random.exponential(count, { scale: 3, ...options }), (x) => -Math.expm1(-x / 3))).toBeLessThan(2);
    });

    test.each([0.5, 1, 2.5, 40])("gamma draws of concentration %d have their distribution", (concentration) => {
      const drawn = numbers(generator(12).gamma(concentration, count, { scale: 2, ...options }));
      expect(kolmogorov(drawn, (x) => gammaCdf(concentration, x / 2))).toBeLessThan(2);
    });

    test("gamma is zero at 0, and normal for a huge concentration", () => {
      expect(numbers(generator(13).gamma(0, 3, options))).toEqual([0, 0, 0]);
      const drawn = numbers(generator(13).gamma(1e6, count, options));
      expect(kolmogorov(drawn, (x) => normalCdf((Math.cbrt(x / 1e6) - 1 + 1 / 9e6) * 3e3))).toBeLessThan(2);
    });
  });

  test.each(sample(["float16", "bfloat16", "float32"] as const, 1))("uniform in %s never reaches high", (dtype) => {
    const high = 1 + 4 * { float16: 2 ** -10, bfloat16: 2 ** -7, float32: 2 ** -23 }[dtype];
    const drawn = numbers(generator(14).uniform(500, { low: 1, high, dtype, device }));
    expect([Math.min(...drawn), new Set(drawn).size, Math.max(...drawn) < high]).toEqual([1, 4, true]);
  });

  describe("poisson", () => {
    test.each([0.1, 3, 9.99, 10, 17.5, 1000])("draws at the rate %d have their distribution", (rate) => {
      expect(pearson(numbers(generator(15).poisson(rate, count, { device })), poissonProbabilities(rate))).toBeLessThan(
        4,
      );
    });

    test("is zero at 0, and reaches every count at a rate beyond float32's digits", () => {
      expect(numbers(generator(16).poisson(0, 3, { device }))).toEqual([0, 0, 0]);
      const drawn = numbers(generator(16).poisson(2 ** 30, count, { device }));
      expect(kolmogorov(drawn, (x) => normalCdf((x - 2 ** 30) / 2 ** 15))).toBeLessThan(2);
      expect(
        pearson(
          drawn.map((each) => each % 16),
          evenly(16),
        ),
      ).toBeLessThan(4);
    });
  });

  describe("integers", () => {
    test.each(
      sample(
        [
          ["int8", -128, 128],
          ["uint16", 65_530, 65_536],
          ["int32", -3, 4],
          ["bool", 0, 2],
        ] as const,
        2,
      ),
    )("of %s from %d to %d are even", (dtype, low, high) => {
      const drawn = generator(17).integers(low, high, count, { dtype, device });
      expect(drawn.dtype).toBe(dtype);
      expect(
        pearson(
          numbers(drawn).map((each) => each - low),
          evenly(high - low),
        ),
      ).toBeLessThan(4);
    });

    test("are unbiased where a quarter of all words must be rejected", () => {
      const low = -(2n ** 63n);
      const drawn = [
        ...generator(18)
          .integers(low, 2n ** 62n, count, { device })
          .toTypedArray(),
      ].map((each) => each - low);
      expect(
        pearson(
          drawn.map((each) => Number((each % 3n) * 3n + each / 2n ** 62n)),
          evenly(9),
        ),
      ).toBeLessThan(4);
    });

    test("take ends that broadcast, and may include the last", () => {
      const high = lw.array([[12], [13]], { dtype: "int32", device });
      const drawn = generator(19).integers([10, 11], high, [200, 2, 2], { endpoint: true });
      expect([drawn.min(0).toArray(), drawn.max(0).toArray()]).toEqual([
        [
          [10, 11],
          [10, 11],
        ],
        [
          [12, 12],
          [13, 13],
        ],
      ]);
    });
  });

  test("parameters broadcast, and give the shape and the device unless those are named", () => {
    const mean = lw.array([[0], [100]], { dtype: "int32", device });
    const drawn = generator(20).normal({ mean, std: [0, 0, 0] });
    expect([drawn.dtype, drawn.device, drawn.toArray()]).toEqual([
      float,
      mean.device,
      [
        [0, 0, 0],
        [100, 100, 100],
      ],
    ]);
    expect(generator(20).uniform([0, 3], { like: drawn }).shape).toEqual([0, 3]);
    expect(generator(20).uniform({ device }).shape).toEqual([]);
  });

  describe("permutation", () => {
    test.each([0, 1, 2, 31, 1024, 1025, 4099])("of %d holds each position once", (size) => {
      expect(numbers(generator(21).permutation(size, { device })).sort((a, b) => a - b)).toEqual(range(size));
    });

    test.runIf(device === "cpu").each([4, 1024])(
      "of %d makes every order of four elements, and either parity, as likely",
      (size) => {
        const random = generator(22);
        const outcomes = range(FULL ? 50_000 : 2400).map(() => {
          const order = numbers(random.permutation(size, { device }));
          const rank = range(3).reduce(
            (code, i) => code * (4 - i) + order.slice(i + 1, 4).filter((each) => each < order[i]).length,
            0,
          );
          let swaps = 0;
          for (const at of range(size))
            for (; order[at] !== at; swaps++) [order[order[at]], order[at]] = [order[at], order[order[at]]];
          return size === 4 ? rank : 2 * rank + (swaps % 2);
        });
        expect(pearson(outcomes, evenly(size === 4 ? 24 : 48))).toBeLessThan(4);
      },
    );

    test("leaves no trace of which elements were neighbours", () => {
      const order = numbers(generator(23).permutation(count, { device }));
      for (const lag of [1, 128, 512]) {
        const steps = order.slice(lag).map((each, at) => (each - order[at] + count) % count);
        expect(
          pearson(
            steps.map((step) => Math.floor((50 * step) / count)),
            evenly(50),
          ),
        ).toBeLessThan(4);
        expect(
          pearson(
            steps.map((step) => step % 8),
            evenly(8),
          ),
        ).toBeLessThan(4);
      }
    });

    test("moves an array's members whole, along any axis", () => {
      const x = lw.arange(12, { device }).reshape([4, 3]).T;
      const order = numbers(generator(24).permutation(4, { device }));
      expect(generator(24).permutation(x, { axis: -1 }).toArray()).toEqual(
        range(3).map((row) => order.map((at) => 3 * at + row)),
      );
    });
  });

  describe("choice", () => {
    const p = [0, 0.5, 0.2, 0, 0.3, 0];

    test("draws members evenly, or by their probabilities", () => {
      const members = lw.arange(10, 16, { dtype: "int32", device });
      const positions = (x: lw.NDArray) => numbers(x).map((each) => each - 10);
      expect(pearson(positions(generator(25).choice(members, count)), evenly(6))).toBeLessThan(4);
      expect(pearson(positions(generator(25).choice(members, count, { p: lw.array(p, { device }) })), p)).toBeLessThan(
        4,
      );
    });

    test("without replacement repeats nothing, and costs nothing for the members left", () => {
      const drawn = numbers(generator(26).choice(2 ** 45, [10, 10], { replace: false, device }));
      expect(new Set(drawn).size).toBe(100);
      expect(kolmogorov(drawn, (x) => x / 2 ** 45)).toBeLessThan(2);
      expect(numbers(generator(26).choice(6, 3, { p, replace: false, device })).sort()).toEqual([1, 2, 4]);
    });

    test.runIf(device === "cpu")("without replacement draws each next member by its share of what is left", () => {
      const random = generator(27);
      const outcomes = range(2000).map(() => numbers(random.choice(6, 2, { p, replace: false, device })));
      const shares = p.flatMap((first, i) => p.map((second, j) => (i === j ? 0 : (first * second) / (1 - first))));
      expect(
        pearson(
          outcomes.map(([i, j]) => 6 * i + j),
          shares,
        ),
      ).toBeLessThan(4);
    });
  });

  test("what the host can see is refused by the call", () => {
    const random = generator(0);
    expectError(() => generator(-1), RangeError, "generator", "-1");
    expectError(() => generator(0.5), TypeError, "generator", "0.5");
    expectError(() => Reflect.apply(random.uniform, random, [0, 1, [5]]), TypeError, "uniform", "low, high");
    expectError(() => random.uniform(2, { low: 2, device }), RangeError, "uniform", "high");
    expectError(() => random.uniform(2, { dtype: "int32", device }), lw.DTypeError, "uniform", "int32");
    expectError(() => random.normal(2, { mean: 1, loc: 1, device }), TypeError, "mean", "loc");
    expectError(() => random.normal(2, { mean: [1, 2, 3], device }), lw.ShapeError, "normal", "[3]");
    expectError(() => random.gamma([1, NaN], { device }), RangeError, "gamma", "NaN");
    expectError(() => random.poisson(200, 2, { dtype: "uint8", device }), RangeError, "poisson", "uint8");
    expectError(() => random.integers(3, 3, 2, { device }), RangeError, "integers", "none");
    expectError(() => random.integers(0, 257, 2, { dtype: "uint8", device }), RangeError, "integers", "uint8");
    expectError(() => random.integers(0, 2.5, 2, { device }), TypeError, "integers", "2.5");
    expectError(() => random.permutation(-1, { device }), RangeError, "permutation");
    expectError(() => random.choice(0, 1, { device }), RangeError, "choice");
    expectError(() => random.choice(3, 4, { replace: false, device }), RangeError, "choice", "replacement");
    expectError(() => random.choice(2, 1, { p: [1, 1], device }), RangeError, "choice", "sum to 1");
    expectError(() => random.choice(3, 1, { p: [1], device }), lw.ShapeError, "choice", "[3]");
    expectError(() => random.choice(2, 2, { p: [1, 0], replace: false, device }), RangeError, "choice", "above 0");
  });

  test("a bad parameter on the device fails the read", () => {
    const random = generator(0);
    const bad = lw.array([2, -1], { device });
    expectError(() => random.poisson(bad).toArray(), RangeError, "poisson", "rate");
    expectError(() => random.integers(0, bad.astype("int32")).toArray(), RangeError, "integers");
    expectError(() => random.choice(2, 5, { p: bad }).toArray(), RangeError, "choice", "negative");
    expectError(() => random.choice(2, 1, { p: bad, replace: false }).toArray(), RangeError, "choice", "negative");
  });
});
