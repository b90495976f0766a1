import * as lw from "lanewise";
import { describe, expect, test } from "vitest";
import { callFunction, callMethod } from "./harness/calls.ts";
import { arrayClassOf, type DeviceName, GPU_KINDS, onEachDevice } from "./harness/devices.ts";
import { expectError, expectModel } from "./harness/expectations.ts";
import { Model } from "./model/array.ts";
import { apply } from "./model/elementwise.ts";
import { REDUCTIONS } from "./model/reductions.ts";

/** Each misuse gets a 3×4 array of int32. The mentions are what its message must hold. */
type Misuse = [description: string, misuse: (a: lw.NDArray) => unknown, ...mentions: (string | RegExp)[]];

const create = (name: string, { device }: lw.NDArray, operands: unknown[], options = {}) =>
  callFunction(name, ...operands, { device, ...options });

const SHAPE_ERRORS: Misuse[] = [
  ["ragged lists", (a) => create("array", a, [[[1, 2], [3]]]), /ragged/i],
  ["a later row that is longer", (a) => create("array", a, [[[1], [2, 3]]]), /ragged/i],
  ["a number among lists", (a) => create("array", a, [[[1], 2]]), /ragged/i],
  ["a list among numbers", (a) => create("array", a, [[1, [2]]]), /ragged/i],
  ["a ragged operand", (a) => a.add([[1], [2, 3], [4]]), /ragged/i],
  ["a shape that does not fit the data", (a) => create("array", a, [[1, 2, 3]], { shape: [2, 2] }), "[2, 2]", "3"],
  ["bytes that are not whole elements", (a) => create("fromBuffer", a, [new Uint8Array(7), "float32"]), "7"],
  ["a negative length", (a) => create("zeros", a, [[2, -3]]), "-3"],
  ["a fractional length", (a) => create("ones", a, [[2.5]]), "2.5"],
  ["a reshape to another size", (a) => a.reshape([5, 2]), "reshape", "[5, 2]"],
  ["a −1 that does not divide", (a) => a.reshape([5, -1]), "reshape", "[5, -1]"],
  ["two lengths of −1", (a) => a.reshape([-1, -1]), "reshape", "-1"],
  ["operands that do not broadcast", (a) => a.add(a.T), "add", "[3, 4]", "[4, 3]"],
  ["a condition that does not broadcast", (a) => lw.where([true, false], a, 0), "where", "[2]", "[3, 4]"],
  ["a broadcast to fewer elements", (a) => a.broadcastTo([1, 4]), "broadcastTo", "[3, 4]", "[1, 4]"],
  ["a product whose inner lengths differ", (a) => a.mul(a), "mul", "[3, 4]"],
  ["batches that do not broadcast", (a) => a.reshape([3, 2, 2]).matmul(a.reshape([2, 2, 3])), "matmul", "[3, 2, 2]"],
  ["matmul of a number", (a) => a.matmul(a.sum()), "matmul"],
  ["a value that does not fit its slice", (a) => a.set(":", 0, [1, 2]), "set", "[2]", "[3]"],
  ["a value that does not fit its list", (a) => a.set([0, 1], a), "set", "[3, 4]", "[2, 4]"],
  ["a value that does not fit the array", (a) => a.assign(a.T), "assign", "[4, 3]", "[3, 4]"],
  ["an update that would grow the array", (a) => a.get(0).addAssign(a), "addAssign", "[3, 4]", "[4]"],
  ...REDUCTIONS.map((name): Misuse => [`${name} along a missing axis`, (a) => callMethod(a, name, 2), name, /axis.*2/]),
  ["an axis before the first", (a) => a.sum(-3), "sum", "-3"],
  ["a fractional axis", (a) => a.sum(0.5), "sum", "0.5"],
  ["an axis given twice", (a) => a.sum([1, -1]), "sum", /axis|axes/],
  ["a permutation that repeats an axis", (a) => a.transpose([0, 0]), /axis|axes/],
  ["a permutation that lacks an axis", (a) => a.permuteDims([0]), /axis|axes/],
  ["squeezing a long axis", (a) => a.squeeze(0), "squeeze", "3"],
  ["a new axis beyond the end", (a) => a.expandDims(3), "expandDims", "3"],
  ["flipping a missing axis", (a) => a.flip({ axis: 2 }), "flip", "2"],
  ["the matrix transpose of a vector", (a) => a.get(0).matrixTranspose(), "matrixTranspose"],
  ["item() of many elements", (a) => a.item(), "item"],
];

const INDEX_ERRORS: Misuse[] = [
  ["an index past the end", (a) => a.get(0, 7), "7", "4"],
  ["an index equal to the length", (a) => a.get(3), "3"],
  ["an index before the start", (a) => a.get(-4), "-4", "3"],
  ["a fractional index", (a) => a.get(1.5), "1.5"],
  ["an index of NaN", (a) => a.get(NaN), "NaN"],
  ["an undefined index", (a) => callMethod(a, "get", undefined), "undefined"],
  ["too many indices", (a) => a.get(0, 0, 0), "3 indices", "[3, 4]"],
  ["two ellipses", (a) => a.get("...", "..."), "..."],
  ["a malformed slice", (a) => callMethod(a, "get", "1:x"), "1:x"],
  ["a fractional bound", (a) => a.get("0.5:"), "0.5"],
  ["a step of zero", (a) => a.get("::0"), "step"],
  ["a list that goes past the end", (a) => a.get(":", [0, 7]), "7", "4"],
  ["a list with a fraction", (a) => a.get([0.5]), "0.5"],
  ["lists that do not broadcast", (a) => a.get([0, 1], [0, 1, 2]), "[2]", "[3]"],
  ["an item past the end", (a) => a.item(0, 7), "7", "4"],
  ["a write past the end", (a) => a.set(7, 0), "7", "3"],
  ["a write whose last index is past the end", (a) => a.set([0, 1, 7], 0), "7", "3"],
];

const DTYPE_ERRORS: Misuse[] = [
  ["an unknown dtype", (a) => create("zeros", a, [[1]], { dtype: "float33" }), "float33"],
  ["a conversion to an unknown dtype", (a) => callMethod(a, "astype", "double"), "double"],
  ["a sum in an unknown dtype", (a) => callMethod(a, "sum", { dtype: "long" }), "long"],
];

const TYPE_ERRORS: Misuse[] = [
  ["a misspelt option of a reduction", (a) => callFunction("sum", a, { axsi: 0 }), "sum", "axsi"],
  ["NumPy's spelling of an option", (a) => callMethod(a, "mean", { keepdims: true }), "keepdims", "keepDims"],
  ["an option of another reduction", (a) => callMethod(a, "sum", { correction: 1 }), "correction"],
  ["a misspelt option of array", (a) => create("array", a, [[1]], { dytpe: "int8" }), "dytpe"],
  ["a misspelt option of zeros", (a) => create("zeros", a, [[1]], { dytpe: "int8" }), "dytpe"],
  ["a misspelt option of arange", (a) => create("arange", a, [3], { stpe: 2 }), "stpe"],
  ["a misspelt option of a read", (a) => callMethod(a, "toArray", { bigInt: true }), "bigInt"],
  ["a string among the data", (a) => create("array", a, [[1, "2"]]), /string|"2"/],
  ["null among the data", (a) => create("array", a, [[1, null]]), "null"],
  ["a string as an operand", (a) => callMethod(a, "add", "1"), /string|"1"/],
  ["a missing operand", (a) => callMethod(a, "add"), "add"],
];

const RANGE_ERRORS: Misuse[] = [["a range with a step of zero", (a) => create("arange", a, [0, 5, 0]), "step"]];

const DEVICE_ERRORS: Misuse[] = [
  ["an unknown device", () => callFunction("zeros", [1], { device: "abacus" }), "abacus"],
  ["a move to an unknown device", (a) => callMethod(a, "to", "abacus"), "abacus"],
  ["an unknown default device", () => callFunction("setDefaultDevice", "abacus"), "abacus"],
  ...GPU_KINDS.flatMap((kind): Misuse[] => {
    const [device, GpuArray, mention] = [`${kind}:99` as DeviceName, arrayClassOf(kind), new RegExp(kind, "i")];
    return [
      [`a ${kind} GPU that is not there`, (a) => a.to(device), mention],
      [`a ${GpuArray.name} on a GPU that is not there`, () => new GpuArray([1], { device }), mention, "lw.array"],
    ];
  }),
];

const MEMORY_ERRORS: Misuse[] = [
  [
    "more memory than there is",
    (a) =>
      a
        .broadcastTo([2 ** 42, 3, 4])
        .add(1)
        .eval(),
    /bytes|[MGT]i?B/,
  ],
];

onEachDevice(({ upload }) => {
  describe.each([
    { type: lw.ShapeError, misuses: SHAPE_ERRORS },
    { type: lw.IndexError, misuses: INDEX_ERRORS },
    { type: lw.DTypeError, misuses: DTYPE_ERRORS },
    { type: TypeError, misuses: TYPE_ERRORS },
    { type: RangeError, misuses: RANGE_ERRORS },
    { type: lw.DeviceError, misuses: DEVICE_ERRORS },
    { type: lw.OutOfMemoryError, misuses: MEMORY_ERRORS },
  ])("a $type.name names the cause, and changes nothing, for", ({ type, misuses }) => {
    test.each(misuses)("%s", (_, misuse, ...mentions) => {
      const model = Model.counting("int32", [3, 4]);
      const a = upload(model);
      expectError(() => misuse(a), type, ...mentions);
      lw.synchronize();
      expectModel(a.negative(), apply("negative", model));
    });
  });
});

const { ShapeError, DTypeError, IndexError, LinAlgError, CompileError, KernelError, DeviceError, OutOfMemoryError } =
  lw;

test.each(
  Object.entries({
    ShapeError,
    DTypeError,
    IndexError,
    LinAlgError,
    CompileError,
    KernelError,
    DeviceError,
    OutOfMemoryError,
  }),
)("%s is a LanewiseError that carries its own name", (name, ErrorClass) => {
  const error = new ErrorClass("message");
  expect(error).toBeInstanceOf(lw.LanewiseError);
  expect(error).toBeInstanceOf(Error);
  expect(error.name).toBe(name);
});
