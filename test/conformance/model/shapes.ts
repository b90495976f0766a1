export type Shape = readonly number[];

export function range(length: number): number[] {
  const numbers = new Array<number>(length);
  for (let i = 0; i < length; i++) numbers[i] = i;
  return numbers;
}

export const sizeOf = (shape: Shape) => shape.reduce((product, length) => product * length, 1);

/** The function's result at every point of the shape, in row-major order. It must not keep the point. */
export function tabulate<T>(shape: Shape, at: (point: Shape) => T): T[] {
  const point = shape.map(() => 0);
  const results: T[] = [];
  for (let left = sizeOf(shape); left > 0; left--) {
    results.push(at(point));
    for (let axis = shape.length - 1; axis >= 0 && ++point[axis] === shape[axis]; axis--) point[axis] = 0;
  }
  return results;
}

export function flatIndex(shape: Shape, coordinate: (axis: number) => number): number {
  let flat = 0;
  for (let axis = 0; axis < shape.length; axis++) flat = flat * shape[axis] + coordinate(axis);
  return flat;
}

/** The element of an array of this shape that broadcasting puts at the point. */
export function broadcastIndex(shape: Shape, point: Shape): number {
  return flatIndex(shape, (axis) => (shape[axis] === 1 ? 0 : point[axis + point.length - shape.length]));
}

export function broadcastShapes(shapes: readonly Shape[]): number[] {
  const rank = Math.max(0, ...shapes.map((shape) => shape.length));
  return range(rank).map((axis) => shapes.map((shape) => shape.at(axis - rank) ?? 1).find((n) => n !== 1) ?? 1);
}

/** Every subset of the axes, from none to all. */
export function axisSets(rank: number): number[][] {
  return range(2 ** rank).map((bits) => range(rank).filter((axis) => bits & (1 << axis)));
}
