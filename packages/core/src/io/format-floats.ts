import { literalOf } from "@lanewise/compiler";

export type FloatType = "float16" | "bfloat16" | "float32" | "float64";

const MOST_DECIMALS = 8;
const SCIENTIFIC_FROM: Record<FloatType, number> = { float16: 1e3, bfloat16: 1e3, float32: 1e6, float64: 1e8 };
const SCIENTIFIC_BELOW = 1e-4;
const SCIENTIFIC_ABOVE_RATIO = 1000;

const roundTo = (dtype: FloatType, value: number): number => literalOf(dtype, value) as number;

/** A magnitude as d.ddd × 10^exponent, with no trailing zeros among the digits. */
interface Decimal {
  readonly digits: string;
  readonly exponent: number;
}

/** A number's text on both sides of its point. */
type Halves = readonly [whole: string, fraction: string];

/** NumPy's text for each value: one notation for all of them, equal widths, and the points in line. */
export function formatFloats(values: readonly number[], dtype: FloatType, plus = ""): string[] {
  const finite = values.filter(Number.isFinite);
  const magnitudes = finite.map(Math.abs);
  const halves = needsScientific(magnitudes, dtype)
    ? scientific(magnitudes, dtype)
    : magnitudes.map((magnitude) => positional(magnitude, dtype));
  const fractionWidth = longest(halves.map(([, fraction]) => fraction));

  let next = 0;
  const words = values.map((value) => {
    const sign = value < 0 || Object.is(value, -0) ? "-" : plus;
    if (!Number.isFinite(value)) return sign + (Number.isNaN(value) ? "nan" : "inf");
    const [whole, fraction] = halves[next++];
    return `${sign}${whole}.${fraction.padEnd(fractionWidth)}`;
  });
  const width = longest(words);
  return words.map((word) => word.padStart(width));
}

/** The same for complex numbers, given as their parts in turn. Each part has a notation of its own. */
export function formatComplex(parts: readonly number[], dtype: FloatType): string[] {
  const [real, imaginary] = [0, 1].map((which) =>
    formatFloats(
      parts.filter((_, at) => at % 2 === which),
      dtype,
      which ? "+" : "",
    ),
  );
  return real.map((word, at) => word + imaginary[at].replace(/ *$/, "j$&"));
}

function needsScientific(magnitudes: readonly number[], dtype: FloatType): boolean {
  const nonZero = magnitudes.filter((magnitude) => magnitude > 0);
  const greatest = nonZero.reduce((a, b) => Math.max(a, b), 0);
  const least = nonZero.reduce((a, b) => Math.min(a, b), Infinity);
  return (
    greatest >= SCIENTIFIC_FROM[dtype] ||
    least < roundTo(dtype, SCIENTIFIC_BELOW) ||
    roundTo(dtype, greatest / least) > SCIENTIFIC_ABOVE_RATIO
  );
}

function positional(magnitude: number, dtype: FloatType): Halves {
  const exact = shortest(magnitude, dtype);
  const { digits, exponent } = limited(magnitude, exact, exact.exponent + 1 + MOST_DECIMALS);
  if (exponent < 0) return ["0", "0".repeat(-exponent - 1) + digits];
  return [digits.slice(0, exponent + 1).padEnd(exponent + 1, "0"), digits.slice(exponent + 1)];
}

function scientific(magnitudes: readonly number[], dtype: FloatType): Halves[] {
  const needed = magnitudes.map((magnitude) => limited(magnitude, shortest(magnitude, dtype), 1 + MOST_DECIMALS));
  const count = Math.max(1, longest(needed.map(({ digits }) => digits)));
  const exponentWidth = Math.max(2, longest(needed.map(({ exponent }) => String(Math.abs(exponent)))));
  return needed.map((decimal, i) => {
    // A value that needs fewer digits than its neighbours is filled up with its true digits, not with zeros.
    const { digits, exponent } = decimal.digits.length < count ? rounded(magnitudes[i], count) : decimal;
    const filled = digits.padEnd(count, "0");
    const power = `e${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(exponentWidth, "0")}`;
    return [filled[0], filled.slice(1) + power];
  });
}

/** The fewest digits that tell the magnitude from every other value of its type. */
function shortest(magnitude: number, dtype: FloatType): Decimal {
  if (dtype === "float64") return parse(magnitude.toExponential());
  const stored = roundTo(dtype, magnitude);
  for (let count = 1; ; count++) {
    const nearest = rounded(stored, count);
    // At a power of two the gap above is twice the gap below, so the farther candidate may be the one that fits.
    const fitting = [nearest, successor(nearest, count)].find(
      (decimal) => roundTo(dtype, toNumber(decimal)) === stored,
    );
    if (fitting) return fitting;
  }
}

const limited = (magnitude: number, decimal: Decimal, count: number): Decimal =>
  decimal.digits.length > count ? rounded(magnitude, count) : decimal;

/** Rounds to `count` digits with ties to even, where `toExponential` alone would round them up. */
function rounded(magnitude: number, count: number): Decimal {
  const { digits, exponent } = parse(magnitude.toExponential(100));
  const isTieAboveEven = digits.slice(count) === "5" && Number(digits[count - 1]) % 2 === 0;
  if (!isTieAboveEven) return parse(magnitude.toExponential(count - 1));
  return { digits: withoutTrailingZeros(digits.slice(0, count)), exponent };
}

const successor = (decimal: Decimal, count: number): Decimal =>
  rounded(toNumber(decimal) + 10 ** (decimal.exponent + 1 - count), count);

function parse(exponential: string): Decimal {
  const [mantissa, exponent] = exponential.split("e");
  return { digits: withoutTrailingZeros(mantissa.replace(".", "")), exponent: Number(exponent) };
}

const toNumber = ({ digits, exponent }: Decimal): number => Number(`0.${digits}e${exponent + 1}`);
const withoutTrailingZeros = (digits: string): string => digits.replace(/0+$/, "");
const longest = (texts: readonly string[]): number => texts.reduce((most, text) => Math.max(most, text.length), 0);
