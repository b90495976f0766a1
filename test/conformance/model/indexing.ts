import { broadcastIndex, broadcastShapes, flatIndex, range, type Shape, tabulate } from "./shapes.ts";

export interface IndexArray {
  readonly shape: Shape;
  readonly values: readonly unknown[];
}

export type Index = number | string | null | readonly number[] | IndexArray;

export interface Selection {
  readonly shape: Shape;
  /** The row-major number of the source's element, for each element selected. */
  readonly elements: number[];
  readonly isView: boolean;
}

const isList = (index: Index): index is readonly number[] => Array.isArray(index);
const isSlice = (index: Index): index is string => typeof index === "string" && index !== "...";
const takesAxis = (index: Index) => index !== null && index !== "...";

/** Python's `range(length)[slice]`. */
function sliced(slice: string, length: number): number[] {
  const [start, stop, step = 1] = slice.split(":").map((part) => (part === "" ? undefined : Number(part)));
  const absolute = (bound: number) => (bound < 0 ? bound + length : bound);
  const [from, to] = [absolute(start ?? -Infinity * step), absolute(stop ?? Infinity * step)];
  const between = range(length).filter((i) => (step > 0 ? i >= from && i < to : i <= from && i > to));
  return (step > 0 ? between : between.reverse()).filter((_, k) => k % Math.abs(step) === 0);
}

function asIndexArray(index: Index): IndexArray | undefined {
  if (index === null || typeof index === "string") return undefined;
  if (typeof index === "number") return { shape: [], values: [index] };
  return isList(index) ? { shape: [index.length], values: index } : { shape: index.shape, values: index.values };
}

/** NumPy's indexing. An integer is a 0-d index array, which changes nothing unless there are other index arrays. */
export function select(source: Shape, given: readonly Index[]): Selection {
  const rest = range(source.length - given.filter(takesAxis).length).map(() => ":");
  // The ellipsis stays in the list: it keeps index arrays apart even when it stands for no axis.
  const index = (given.includes("...") ? given : [...given, "..."]).flatMap((i) => (i === "..." ? [i, ...rest] : [i]));
  const arrays = index.map(asIndexArray);
  const places = range(index.length).filter((place) => arrays[place]);
  const joint = broadcastShapes(arrays.flatMap((array) => (array ? [array.shape] : [])));
  const areAdjacent = places.every((place, k) => place === places[0] + k);
  const jointPlace = areAdjacent ? places[0] : 0;

  const shape: number[] = [];
  const coordinates: ((point: Shape) => number)[] = [];
  let jointAxis = 0;
  for (const [place, entry] of index.entries()) {
    if (place === jointPlace) jointAxis = shape.push(...joint) - joint.length;
    const [array, length, axis] = [arrays[place], source[coordinates.length], shape.length];
    if (entry === null) shape.push(1);
    else if (isSlice(entry)) {
      const kept = sliced(entry, length);
      shape.push(kept.length);
      coordinates.push((point) => kept[point[axis]]);
    } else if (array) {
      const chosen = array.values.map((value) => (Number(value) + length) % length);
      coordinates.push(
        (point) => chosen[broadcastIndex(array.shape, point.slice(jointAxis, jointAxis + joint.length))],
      );
    }
  }

  const isOneElement = given.length === source.length && given.every((entry) => typeof entry === "number");
  return {
    shape,
    elements: tabulate(shape, (point) => flatIndex(source, (axis) => coordinates[axis](point))),
    isView: !isOneElement && given.every((entry) => entry === null || typeof entry !== "object"),
  };
}
