import { type ElementType, isComplex, isFloat, realOf } from "@lanewise/compiler";
import { type FloatType, formatComplex, formatFloats } from "./format-floats.ts";

/** The 75 columns of NumPy, less one for the parenthesis or comma that follows the body. */
const LINE_WIDTH = 74;
const MOST_SHOWN_IN_FULL = 1000;
const EDGE_ITEMS = 3;
const GAP = "...";

/** The shape of what gets printed: a large array shows only the items at both ends of each long axis. */
export function shownShape(shape: readonly number[]): number[] {
  const size = shape.reduce((product, length) => product * length, 1);
  return shape.map((length) => (size > MOST_SHOWN_IN_FULL ? Math.min(length, 2 * EDGE_ITEMS) : length));
}

/**
 * The bracketed body of an array, as in NumPy's `repr`.
 *
 * @param elements The row-major contents of the items that `shownShape(shape)` selects.
 * @param indent The column at which the caller puts the body's first bracket.
 */
export function formatElements(
  elements: ArrayLike<number | bigint>,
  shape: readonly number[],
  dtype: ElementType,
  indent: number,
): string {
  if (shape.includes(0)) return "[]";
  const words = formatWords(Array.from(elements), dtype);
  if (shape.length === 0) return words[0].trim();

  const shown = shownShape(shape);
  let next = 0;
  const formatAxis = (axis: number): string => {
    const axesBelow = shape.length - axis - 1;
    const items = Array.from({ length: shown[axis] }, () => (axesBelow === 0 ? words[next++] : formatAxis(axis + 1)));
    if (shown[axis] < shape[axis]) items.splice(EDGE_ITEMS, 0, GAP);
    const margin = " ".repeat(indent + axis + 1);
    // Every line leaves room for all the closing brackets, so that all rows wrap alike.
    const lines = axesBelow === 0 ? wrap(items, LINE_WIDTH - shape.length - margin.length) : items;
    return `[${lines.join(`,${"\n".repeat(Math.max(axesBelow, 1))}${margin}`)}]`;
  };
  return formatAxis(0);
}

/** One word for each element, all of the same width. */
function formatWords(elements: readonly (number | bigint)[], dtype: ElementType): string[] {
  if (dtype === "bool") return elements.map((element) => (element ? " true" : "false"));
  if (isComplex(dtype)) return formatComplex(elements.map(Number), realOf(dtype));
  if (isFloat(dtype)) return formatFloats(elements.map(Number), dtype as FloatType);
  const words = elements.map(String);
  const width = words.reduce((widest, word) => Math.max(widest, word.length), 0);
  return words.map((word) => word.padStart(width));
}

function wrap([first, ...rest]: readonly string[], width: number): string[] {
  const lines = [first];
  for (const word of rest) {
    const extended = `${lines[lines.length - 1]}, ${word}`;
    if (extended.length > width) lines.push(word);
    else lines[lines.length - 1] = extended;
  }
  return lines;
}
