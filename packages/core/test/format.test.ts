import type { ElementType } from "@lanewise/compiler";
import { describe, expect, test } from "vitest";
import { formatElements, shownShape } from "../src/io/format.ts";

type Case = [behaviour: string, elements: (number | bigint)[], shape: number[], dtype: ElementType, lines: string[]];

const NUMPY_INDENT = "array(".length;
const range = (length: number) => Array.from({ length }, (_, i) => i);

/** The lines are NumPy 2.4's `repr` without the `array(...)` around it, and with booleans in lower case. */
const CASES: Case[] = [
  ["aligns integers to the right", [1, -20, 300, 4], [2, 2], "int32", ["[[  1, -20],", "       [300,   4]]"]],
  [
    "prints 64-bit integers exactly",
    [-9223372036854775808n, 9007199254740993n],
    [2],
    "int64",
    ["[-9223372036854775808,     9007199254740993]"],
  ],
  ["pads booleans alike", [1, 0, 1], [3], "bool", ["[ true, false,  true]"]],
  ["prints a 0-d boolean without padding", [1], [], "bool", ["true"]],
  ["prints a 0-d float without brackets", [2], [], "float64", ["2."]],
  ["prints an empty array as one pair of brackets", [], [2, 0, 3], "float64", ["[]"]],
  [
    "lines up decimal points",
    [1.5, -22.25, 100, -0.0],
    [2, 2],
    "float64",
    ["[[  1.5 , -22.25],", "       [100.  ,  -0.  ]]"],
  ],
  ["stops at eight decimals", [1 / 3, 2 / 3, 0.1 + 0.2], [3], "float64", ["[0.33333333, 0.66666667, 0.3       ]"]],
  [
    "gives float32 its shortest digits",
    [0.1, 1 / 3, 16.7],
    [3],
    "float32",
    ["[ 0.1       ,  0.33333334, 16.7       ]"],
  ],
  ["rounds ties to even", [2 ** -9, 3 * 2 ** -9], [2], "float64", ["[0.00195312, 0.00585938]"]],
  ["carries when it rounds", [0.9999999999, 9.9999999999], [2], "float64", ["[ 1., 10.]"]],
  ["stays positional up to a ratio of 1000", [1, 1000], [2], "float64", ["[   1., 1000.]"]],
  ["turns scientific above a ratio of 1000", [0, 1, -1001], [3], "float64", ["[ 0.000e+00,  1.000e+00, -1.001e+03]"]],
  ["stays positional down to 1e-4", [0.0001], [1], "float32", ["[0.0001]"]],
  ["turns scientific below 1e-4", [9e-5], [1], "float64", ["[9.e-05]"]],
  ["keeps float64 positional below 1e8", [99999999], [1], "float64", ["[99999999.]"]],
  ["turns float64 scientific from 1e8", [100000000], [1], "float64", ["[1.e+08]"]],
  ["turns float32 scientific from 1e6", [1000000], [1], "float32", ["[1.e+06]"]],
  ["widens all exponents alike", [1e-300, 1.5, 5e-324], [3], "float64", ["[1.0e-300, 1.5e+000, 4.9e-324]"]],
  [
    "fills scientific float32 with true digits",
    [0.3, 1.2345678e-5],
    [2],
    "float32",
    ["[3.0000001e-01, 1.2345678e-05]"],
  ],
  ["finds the shortest digits at a power of two", [2 ** -96], [1], "float32", ["[1.2621775e-29]"]],
  ["aligns nan and inf with numbers", [1.25, NaN, -Infinity, Infinity], [4], "float64", ["[1.25,  nan, -inf,  inf]"]],
  ["aligns nan in scientific notation", [10000000000.0, NaN], [2], "float64", ["[1.e+10,    nan]"]],
  ["prints an array with nothing finite", [NaN, -Infinity], [2], "float32", ["[ nan, -inf]"]],
  [
    "wraps long rows",
    range(60),
    [2, 30],
    "int16",
    [
      "[[ 0,  1,  2,  3,  4,  5,  6,  7,  8,  9, 10, 11, 12, 13, 14, 15,",
      "        16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29],",
      "       [30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45,",
      "        46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59]]",
    ],
  ],
  [
    "wraps floats with their padding",
    range(12).map((i) => i / 8),
    [12],
    "float64",
    ["[0.   , 0.125, 0.25 , 0.375, 0.5  , 0.625, 0.75 , 0.875, 1.   ,", "       1.125, 1.25 , 1.375]"],
  ],
  [
    "separates blocks by blank lines",
    range(8),
    [2, 2, 1, 2],
    "uint8",
    ["[[[[0, 1]],", "", "        [[2, 3]]],", "", "", "       [[[4, 5]],", "", "        [[6, 7]]]]"],
  ],
  ["elides the middle of a long vector", range(6), [1001], "int32", ["[0, 1, 2, ..., 3, 4, 5]"]],
  [
    "elides rows and columns",
    range(36),
    [40, 40],
    "int32",
    [
      "[[ 0,  1,  2, ...,  3,  4,  5],",
      "       [ 6,  7,  8, ...,  9, 10, 11],",
      "       [12, 13, 14, ..., 15, 16, 17],",
      "       ...,",
      "       [18, 19, 20, ..., 21, 22, 23],",
      "       [24, 25, 26, ..., 27, 28, 29],",
      "       [30, 31, 32, ..., 33, 34, 35]]",
    ],
  ],
  [
    "elides only the long axes",
    range(18),
    [500, 1, 3],
    "int32",
    [
      "[[[ 0,  1,  2]],",
      "",
      "       [[ 3,  4,  5]],",
      "",
      "       [[ 6,  7,  8]],",
      "",
      "       ...,",
      "",
      "       [[ 9, 10, 11]],",
      "",
      "       [[12, 13, 14]],",
      "",
      "       [[15, 16, 17]]]",
    ],
  ],
];

/** The elements as an array of this dtype holds them. */
function stored(elements: (number | bigint)[], dtype: ElementType): ArrayLike<number | bigint> {
  return dtype === "float32" ? new Float32Array(elements.map(Number)) : elements;
}

describe("formatElements", () => {
  test.each(CASES)("%s", (_, elements, shape, dtype, lines) => {
    expect(formatElements(stored(elements, dtype), shape, dtype, NUMPY_INDENT).split("\n")).toEqual(lines);
  });

  test("indents continuation lines as asked", () => {
    expect(formatElements([1, 2], [2, 1], "int8", 0)).toBe("[[1],\n [2]]");
  });
});

describe("shownShape", () => {
  test("shows all of an array of up to 1,000 elements", () => {
    expect(shownShape([10, 100])).toEqual([10, 100]);
    expect(shownShape([5000, 0])).toEqual([5000, 0]);
    expect(shownShape([])).toEqual([]);
  });

  test("shows six items of each longer axis of a larger array", () => {
    expect(shownShape([7, 6, 5, 100])).toEqual([6, 6, 5, 6]);
  });
});
