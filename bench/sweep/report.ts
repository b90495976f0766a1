import { printTable } from "../print.js";
import type { Cost } from "./measure.ts";

export interface Setting {
  readonly elements: number;
  readonly isStrided: boolean;
}

export interface Point extends Setting {
  readonly lanewise: Cost;
  readonly numpy: Cost;
}

export interface Row {
  readonly name: string;
  readonly points: Point[];
  error?: string;
}

/** Below this many elements, a call's time is mostly its fixed cost. */
export const LARGE = 10_000;

/** Our speed as a multiple of NumPy's. */
export const speedOf = ({ lanewise, numpy }: Pick<Point, "lanewise" | "numpy">) => numpy.seconds / lanewise.seconds;

/** Whether NumPy touches no elements, since no memory is that fast. */
const isView = ({ points }: Row) => points.some(({ elements, numpy }) => elements >= 1e6 && numpy.seconds < 1e-5);

function worstSpeed({ points }: Row): number {
  const large = points.filter(({ elements }) => elements >= LARGE);
  return Math.min(...(large.length > 0 ? large : points).map(speedOf));
}

const count = (elements: number) => elements.toExponential().replace("+", "");
const titleOf = ({ elements, isStrided }: Setting) => count(elements) + (isStrided ? "s" : "");
const at = ({ points }: Row, setting: Setting) => points.find((point) => titleOf(point) === titleOf(setting));

function duration(seconds: number): string {
  return seconds < 1e-3 ? `${(seconds * 1e6).toFixed(1)} µs` : `${(seconds * 1e3).toFixed(1)} ms`;
}

/** The time and memory at the largest contiguous size, and the growth in time from the size before. */
function growthOf({ points }: Row): (string | undefined)[] {
  const [last, previous] = points.filter(({ isStrided }) => !isStrided).reverse();
  const perElement = ({ bytes }: Cost) => (bytes === undefined ? undefined : (bytes / last.elements).toFixed(1));
  if (!last) return [];
  const growth = previous && last.lanewise.seconds / last.elements / (previous.lanewise.seconds / previous.elements);
  return [duration(last.lanewise.seconds), growth?.toFixed(1), perElement(last.lanewise), perElement(last.numpy)];
}

export function printReport(rows: readonly Row[], settings: readonly Setting[]): void {
  const timed = rows.filter(({ points }) => points.length > 0).sort((a, b) => worstSpeed(a) - worstSpeed(b));
  const [views, others] = [timed.filter(isView), timed.filter((row) => !isView(row))];
  const cell = (point?: Point) => point && speedOf(point).toFixed(2);
  const mean = (setting: Setting) => {
    const logarithms = others.flatMap((row) => at(row, setting) ?? []).map((point) => Math.log(speedOf(point)));
    return Math.exp(logarithms.reduce((sum, each) => sum + each, 0) / logarithms.length).toFixed(2);
  };
  const under = (speed: number) => (setting: Setting) =>
    String(others.flatMap((row) => at(row, setting) ?? []).filter((point) => speedOf(point) < speed).length);

  console.log(`
Our speed as a multiple of NumPy's, by elements (s: strided), worst first from ${LARGE} elements up. Then, at the largest
size: our time, our time per element over that at the size before, and peak bytes per element, ours and NumPy's.`);
  if (others.length > 0)
    printTable([
      ["", ...settings.map(titleOf), "time", "growth", "bytes", "NumPy's"],
      ...others.map((row) => [row.name, ...settings.map((setting) => cell(at(row, setting))), ...growthOf(row)]),
      ["geometric mean", ...settings.map(mean)],
      ["cases", ...settings.map(under(Infinity))],
      ["slower than NumPy", ...settings.map(under(1))],
      ["under half its speed", ...settings.map(under(0.5))],
    ]);
  if (views.length > 0) {
    const slowest = ({ points }: Row, side: "lanewise" | "numpy") =>
      duration(Math.max(...points.map((point) => point[side].seconds)));
    printTable([
      ["Views in NumPy, at their slowest", "Lanewise", "NumPy"],
      ...views.map((row) => [row.name, slowest(row, "lanewise"), slowest(row, "numpy")]),
    ]);
  }
  for (const { name, error } of rows) if (error) console.log(`${name} failed: ${error}`);
}
