import * as lw from "lanewise";
import { describe, expect, test } from "vitest";
import { FULL, onEachDevice } from "./harness/devices.ts";
import { costOf, expectArray, expectError } from "./harness/expectations.ts";
import { binsOf, relativeError } from "./model/fourier.ts";

type Float = "float32" | "float64";

const COMPLEX = { float32: "complex64", float64: "complex128" } as const;
/** Of the whole result. pocketfft's are 1 to 4 times the unit, and the model's angles add to ours. */
const TOLERANCE = { float32: 4 * 2 ** -23, float64: 5 * 2 ** -52 };

const partsOf = (x: lw.NDArray): Float64Array => Float64Array.from(x.toTypedArray() as Float64Array);

/** All of a short range, and otherwise its ends, its middle and some between. */
function someOf(count: number, most: number): number[] {
  if (count <= most) return Array.from({ length: count }, (_, at) => at);
  return [0, count - 1, count >> 1, ...Array.from({ length: most - 3 }, (_, at) => (1 + at * 7919) % count)];
}

onEachDevice(({ device, float, hasFloat64, sample }) => {
  const floats: Float[] = hasFloat64 ? ["float32", "float64"] : ["float32"];
  const isQuick = device === "cpu" || FULL;

  function noise(shape: number[], dtype: lw.DType): lw.NDArray {
    const count = shape.reduce((size, length) => size * length, dtype.startsWith("complex") ? 2 : 1);
    const parts = new (/64$/.test(dtype) === dtype.startsWith("float") ? Float64Array : Float32Array)(count);
    for (let at = 0, state = 1; at < count; at++) {
      state = (state * 48271) % 2147483647;
      parts[at] = state / 2 ** 30 - 1;
    }
    return lw.fromBuffer(parts, dtype, { shape, device });
  }

  /** Compares with the definition, in some bins of some lines. The rest is left to `expectClose` after an inverse. */
  function expectSpectrum(x: lw.NDArray, spectrum: lw.NDArray, axis: number, precision: Float, about: string): void {
    const [length, kept] = [x, spectrum].map(({ shape }) => shape.at(axis) as number);
    const [signal, result] = [x.astype(COMPLEX[precision]), spectrum].map((each) =>
      partsOf(lw.moveaxis(each, axis, -1)),
    );
    const [lines, bins] = [someOf(x.size / length, 5), someOf(kept, 24)];
    const expected = lines.flatMap((line) => binsOf(signal.subarray(2 * line * length, 2 * (line + 1) * length), bins));
    const found = lines.flatMap((line) =>
      bins.flatMap((bin) => [0, 1].map((part) => result[2 * (line * kept + bin) + part])),
    );
    expect(spectrum.dtype, about).toBe(COMPLEX[precision]);
    expect(relativeError(found, expected), about).toBeLessThan(TOLERANCE[precision]);
  }

  function expectClose(found: lw.NDArray, expected: lw.NDArray, precision: Float, about = ""): void {
    expect([found.dtype, found.shape], about).toEqual([expected.dtype, expected.shape]);
    expect(relativeError(partsOf(found), partsOf(expected)), about).toBeLessThan(1.5 * TOLERANCE[precision]);
  }

  /** Both ways, complex and real, along the axis of the view that `view` takes of an array of this shape. */
  function check(shape: number[], axis: number, precision: Float, view = (x: lw.NDArray) => x): void {
    const about = `${precision} [${shape}] along ${axis}`;
    for (const [dtype, forward, inverse] of [
      [COMPLEX[precision], lw.fft.fft, lw.fft.ifft],
      [precision, lw.fft.rfft, lw.fft.irfft],
    ] as const) {
      const x = view(noise(shape, dtype));
      const before = x.toTypedArray();
      const spectrum = forward(x, { axis });
      const back = inverse(spectrum, { axis, n: x.shape.at(axis) });
      expectSpectrum(x, spectrum, axis, precision, `${about}, ${dtype}`);
      expectClose(back, x, precision, `${about}, back to ${dtype}`);
      expect(relativeError(partsOf(x), before as Float64Array), about).toBe(0);
    }
  }

  const inTurn = (at: number): Float[] => (FULL ? floats : [floats[at % floats.length]]);

  describe("agreement with the definition", () => {
    test("every short length", () => {
      for (const [at, length] of sample(someOf(131, 131).slice(1), 9).entries())
        for (const precision of inTurn(at)) check([length % 3 === 0 && length < 100 ? 1 : 9, length], 1, precision);
    });

    test.each([
      ["powers of two", [512, 2048, 4096, 8192], [2 ** 15, FULL ? 2 ** 20 : 2 ** 16]],
      ["smooth lengths", [1000, 2187, 2310, 5040], [3 ** 9, 50000, 2 * 97 * 89]],
      ["primes and their multiples", [101, 2 * 263, 1009, 2053], [4099, 2 * 10007, FULL ? 100003 : 16411]],
    ])("%s", (_, lengths, long) => {
      for (const [at, length] of [...sample(lengths, 2), ...(isQuick ? long : [])].entries())
        for (const precision of inTurn(at)) check([length], 0, precision);
    });

    test("many lines, along each axis", () => {
      const shapes = [
        [37, 64],
        [6, 20, 17],
        [600, 5],
        [9, 1030],
        ...(isQuick
          ? [
              [4100, 19],
              [17, 8192],
              [2, 9000, 3],
            ]
          : []),
      ];
      for (const [at, shape] of sample(shapes, 2).entries())
        for (const precision of inTurn(at)) for (const axis of shape.keys()) check(shape, axis, precision);
    });

    // A CPU takes three only past 2^24 points.
    test.runIf(FULL && device !== "cpu" && device !== "reference")("a length that takes three passes", () => {
      check([3 * 2 ** 17], 0, "float32");
    });

    test("views", () => {
      const views: ((x: lw.NDArray) => lw.NDArray)[] = [
        (x) => x.get("::-1", "::-2"),
        (x) => x.T,
        (x) => x.get("1:", "1:-1"),
        (x) => lw.broadcastTo(x.get(":1"), x.shape),
        (x) => lw.slidingWindowView(x.get(0), 11).get("::2"),
        (x) => x.reshape([2, 3, 3, 2, 2, -1]).transpose([1, 0, 3, 2, 5, 4]),
      ];
      for (const view of sample(views, 2))
        for (const width of isQuick ? [40, 4400] : [40])
          for (const axis of [0, -1]) check([18, width], axis, float as Float, view);
    });

    test("real input to fft, and a length that pads or cuts", () => {
      for (const length of sample([12, 101, 1024, 4099], 2)) {
        const x = noise([2, length - 5], "float32");
        expectSpectrum(lw.concat([x, lw.zeros([2, 5], { like: x })], 1), lw.fft.fft(x, length), 1, "float32", "padded");
        for (const transform of [lw.fft.fft, lw.fft.rfft])
          expectSpectrum(x.get(":", ":-1"), transform(x, { n: length - 6 }), 1, "float32", "cut");
      }
    });

    test("several axes are one after another", () => {
      const x = noise([6, 10, 9], "float32");
      const inSteps = lw.fft.fft(lw.fft.fft(lw.fft.rfft(x), { axis: 1 }), { axis: 0 });
      expectClose(lw.fft.rfftn(x), inSteps, "float32");
      expectClose(lw.fft.fftn(x).get("...", ":5"), inSteps, "float32");
      expectClose(lw.fft.irfftn(inSteps, { s: x.shape }), x, "float32");
      expectClose(lw.fft.fftn(x, { axes: [1, 1] }), lw.fft.fft(lw.fft.fft(x, { axis: 1 }), { axis: 1 }), "float32");
      expectClose(lw.fft.irfftn(inSteps, { s: [-1, -1, -1] }), lw.fft.irfftn(inSteps), "float32");
    });
  });

  test("irfft ignores the imaginary parts that a real signal cannot have", () => {
    for (const n of sample([8, 9, 202, 9000, 9001], 2)) {
      const bins = noise([(n >> 1) + 1], "complex64");
      const cleaned = bins.copy();
      for (const end of n % 2 === 0 ? [0, -1] : [0]) cleaned.set(end, bins.get(end).real());
      expect(lw.fft.irfft(bins, n).toArray()).toEqual(lw.fft.irfft(cleaned, n).toArray());
    }
  });

  test("a NaN stays in its own line", () => {
    const x = noise([9, 16], "float32");
    x.set(4, 3, Number.NaN);
    expect(lw.fft.rfft(x).isnan().any(1).toArray()).toEqual(someOf(9, 9).map((line) => line === 4));
  });

  test("the result has the input's precision", () => {
    const dtypeFor = (dtype: lw.DType) => lw.fft.fft(lw.ones([4], { dtype, device })).dtype;
    expect([dtypeFor("float16"), dtypeFor("bfloat16")]).toEqual(["complex64", "complex64"]);
    expect([dtypeFor("bool"), dtypeFor("int8")]).toEqual([COMPLEX[float as Float], COMPLEX[float as Float]]);
    const narrow: lw.NDArray<"float32"> = lw.fft.irfft(lw.array([4, 0, 0], { dtype: "float16", device }));
    expectArray(narrow, "float32", [1, 1, 1, 1]);
  });

  test("empty inputs give zeros, or nothing", () => {
    expect(lw.fft.rfft(lw.zeros([0, 8], { device })).shape).toEqual([0, 5]);
    expectArray(lw.fft.irfft(lw.zeros([1, 0], { device }), 3), float, [[0, 0, 0]]);
    expectArray(lw.fft.fftn(lw.array(2, { dtype: "float32", device })), "complex64", { re: 2, im: 0 });
  });

  test("a result holds the values as of the call, and a failed input spoils it", () => {
    const x = lw.array([1, 1, 1, 1], { dtype: "float32", device });
    const spectrum = lw.fft.ihfft(x);
    x.assign(0);
    expect(spectrum.real().toArray()).toEqual([1, 0, 0]);
    const spoilt = lw.fft.fft(lw.take(x, lw.array([0, 9], { dtype: "int32", device })));
    expectError(() => spoilt.toArray(), lw.IndexError, "9");
  });

  test("a new length needs no new kernel, and a short transform two launches at most", () => {
    const [known, fresh] = [96, 120].map((length) => noise([16, length], "complex64"));
    lw.fft.fft(known);
    expect(costOf(() => lw.fft.fft(fresh))).toMatchObject({ kernelsCompiled: 0, diskCacheHits: 0 });
    const single = noise([4096], "complex64");
    expect(costOf(() => lw.fft.fft(single)).launches).toBeLessThanOrEqual(2);
  });

  test("temporaries are freed at once", () => {
    for (const length of sample([4096, 16411, 70000, 70001], 1)) {
      const x = noise([2, length], "float32");
      const round = (): void => {
        using spectrum = lw.fft.rfftn(x).eval();
        lw.fft.irfftn(spectrum, { s: x.shape }).eval().dispose();
      };
      round();
      // Any round may compute the small values that earlier tests left waiting, but a leak would show in each.
      expect(Math.min(costOf(round).liveBytes, costOf(round).liveBytes), `${length}`).toBeLessThanOrEqual(0);
    }
  });

  test.runIf(device === "cpu")("plans are dropped, and made again", () => {
    const x = noise([7], "float32");
    const first = lw.fft.fft(x, 202).toArray();
    for (let n = 1; n < 300; n++) lw.fft.rfft(x, n);
    expect(lw.fft.fft(x, 202).toArray()).toEqual(first);
  });

  test("bad arguments are refused", () => {
    const x = lw.ones([2, 1], { device });
    expectError(() => lw.fft.fft(x, 0), RangeError, "fft: n");
    expectError(() => lw.fft.fft(x, 2.5), TypeError, "whole");
    expectError(() => lw.fft.fft(x, { axis: 2 }), lw.ShapeError, "axis 2");
    expectError(() => lw.fft.fft(x.get(0, 0)), lw.ShapeError, "no axes");
    expectError(() => lw.fft.fft(x, { norm: "unit" as never }), TypeError, "ortho");
    expectError(() => lw.fft.fft(x, { axes: [0] } as never), TypeError, "no option");
    expectError(() => lw.fft.irfft(x), lw.ShapeError, "irfft", "no points");
    expectError(() => lw.fft.rfft(x.astype("complex64")), lw.DTypeError, "rfft", "real");
    expectError(() => lw.fft.rfftn(x, { axes: [] }), lw.ShapeError, "one axis");
    expectError(() => lw.fft.fftn(x, { s: [2], axes: [0, 1] }), lw.ShapeError, "one length for each");
    expectError(() => lw.fft.fftn(x, { s: [0, 2] }), RangeError, "1 or more");
    expectError(() => lw.fft.fftfreq(4, { d: 0, device }), RangeError, "spacing");
    expectError(() => lw.fft.fftfreq(4, { dtype: "int32", device }), lw.DTypeError, "float");
  });
});
