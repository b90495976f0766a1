import { ShapeError, show } from "../errors.ts";

export type Shape = readonly number[];

export const MAX_RANK = 32;

/** The shape of a 0-d array, and its strides. */
export const SCALAR: Shape = [];

export function sizeOf(shape: Shape): number {
  let size = 1;
  for (let axis = 0; axis < shape.length; axis++) size *= shape[axis];
  return size;
}

export function sameNumbers(a: readonly number[], b: readonly number[]): boolean {
  if (a === b) return true;
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

export function axesOf(shape: Shape): number[] {
  const axes: number[] = [];
  for (let axis = 0; axis < shape.length; axis++) axes.push(axis);
  return axes;
}

function checkRank(operation: string, rank: number): void {
  if (rank > MAX_RANK) throw new ShapeError(`${operation}: ${rank} dimensions are more than the limit of ${MAX_RANK}.`);
}

/** Refuses a shape whose elements could not be counted or addressed exactly. */
export function checkLimits(operation: string, shape: Shape): Shape {
  checkRank(operation, shape.length);
  let size = 1;
  for (let axis = 0; axis < shape.length; axis++) size *= shape[axis] || 1;
  if (size > 2 ** 48) {
    throw new ShapeError(`${operation}: the shape ${show(shape)} is past the limit of 2^48 elements.`);
  }
  return shape;
}

/** A private copy of a user's shape. Given the size that it must have, one length may be −1. */
export function checkShape(operation: string, given: unknown, size?: number): Shape {
  if (Array.isArray(given)) checkRank(operation, given.length);
  const shape: number[] = Array.isArray(given) ? [...given] : [given];
  const open = size === undefined ? -1 : shape.indexOf(-1);
  if (!shape.every((length, axis) => Number.isInteger(length) && (length >= 0 || axis === open))) {
    const allowance = size === undefined ? "" : ", of which one may be -1";
    throw new ShapeError(`${operation}: ${show(given)} is not a shape. Give a list of whole lengths${allowance}.`);
  }
  if (size !== undefined) {
    if (open >= 0) shape[open] = size / -sizeOf(shape);
    if (!shape.every(Number.isInteger) || sizeOf(shape) !== size) {
      throw new ShapeError(`${operation}: ${size} elements do not fit the shape ${show(given)}.`);
    }
  }
  // Adding zero turns −0 into 0.
  return checkLimits(
    operation,
    shape.map((length) => length + 0),
  );
}

export function checkAxis(operation: string, axis: unknown, rank: number): number {
  if (typeof axis === "number" && Number.isInteger(axis) && axis >= -rank && axis < rank) return (axis + rank) % rank;
  const choices = rank === 0 ? "It has no axes" : `Use a whole number from ${-rank} to ${rank - 1}`;
  throw new ShapeError(`${operation}: there is no axis ${show(axis)} in a ${rank}-dimensional array. ${choices}.`);
}

/** One axis or a list of distinct ones, in the order given. */
export function checkAxes(operation: string, given: unknown, rank: number): number[] {
  if (!Array.isArray(given)) return [checkAxis(operation, given, rank)];
  checkRank(operation, given.length);
  const axes = [...given].map((axis) => checkAxis(operation, axis, rank));
  if (new Set(axes).size < axes.length) throw new ShapeError(`${operation}: an axis is repeated in ${show(given)}.`);
  return axes;
}

/** The shape that both broadcast to, if there is one. */
export function broadcastPair(a: Shape, b: Shape): Shape | undefined {
  if (b.length === 0 || sameNumbers(a, b)) return a;
  if (a.length < b.length) return broadcastPair(b, a);
  const shape = a.slice();
  for (let from = 0, axis = a.length - b.length; from < b.length; from++, axis++) {
    if (a[axis] === 1) shape[axis] = b[from];
    else if (b[from] !== 1 && b[from] !== a[axis]) return undefined;
  }
  return shape;
}

export function broadcastsTo(from: Shape, to: Shape): boolean {
  const shape = broadcastPair(to, from);
  return shape !== undefined && sameNumbers(shape, to);
}

export function broadcastShapes(operation: string, items: readonly { readonly shape: Shape }[]): Shape {
  let shape = items[0].shape;
  for (let at = 1; at < items.length; at++) {
    const joined = broadcastPair(shape, items[at].shape);
    if (!joined) {
      throw new ShapeError(
        `${operation}: the shapes ${items.map((item) => show(item.shape)).join(" and ")} do not broadcast. ` +
          "Counted from the last axis, lengths must be equal or 1.",
      );
    }
    shape = joined;
  }
  return shape === items[0].shape ? shape : checkLimits(operation, shape);
}
