import * as lw from "lanewise";
import { describe, expect, test } from "vitest";
import { callMethod } from "./harness/calls.ts";
import { AVAILABLE, arrayClassOf, CLASS_NAMES, kindOf, onEachDevice } from "./harness/devices.ts";
import { expectArray, expectError, expectModel } from "./harness/expectations.ts";
import { noise } from "./harness/inputs.ts";
import { apply } from "./model/elementwise.ts";

onEachDevice(({ device, upload, float }) => {
  const kind = kindOf(device);

  test("an array and its results name their device, which devices() lists", () => {
    const x = lw.array([1, 2], { device });
    for (const each of [x, x.add(1), x.sum(), x.get("1:")]) expect(each.device.kind).toBe(kind);
    expect(x.device.name).toMatch(/\w/);
    expect(lw.devices().map((each) => [each.kind, each.name])).toContainEqual([kind, x.device.name]);
  });

  test("an array's device serves as the device option", () => {
    expect(lw.zeros([1], { device: lw.ones([1], { device }).device }).device.kind).toBe(kind);
  });

  test("setDefaultDevice decides where arrays go", () => {
    const previous = lw.zeros([]).device;
    lw.setDefaultDevice(device);
    try {
      for (const x of [lw.array([1]), lw.arange(2), lw.add(1, 2)]) expect(x.device.kind).toBe(kind);
    } finally {
      lw.setDefaultDevice(previous);
    }
  });

  describe.each(AVAILABLE.filter((other) => other !== device))("with %s", (other) => {
    test("to() carries a pending, strided value over, as it was at the call", () => {
      const model = noise("int32", [33, 70]);
      const x = upload(model);
      const [view, pending] = [x.T.get("::-2").to(other), x.negative().to(other)];
      x.assign(0);
      expect(view.device.kind).toBe(kindOf(other));
      expectModel(view, model.transpose().get("::-2"));
      expectModel(pending, apply("negative", model));
    });

    test("operands on two devices are an error that names to()", () => {
      const [here, there] = [lw.ones([2, 2], { device }), lw.zeros([2, 2], { device: other })];
      for (const method of ["add", "mul", "matmul", "assign", "addAssign"]) {
        expectError(() => callMethod(here, method, there), lw.DeviceError, ".to(");
      }
      expectError(() => lw.where(here.greater(0), here, there), lw.DeviceError, ".to(");
      expectError(() => here.get(lw.arange(2, { device: other })), lw.DeviceError, ".to(");
      expectArray(here.reshape([4]), float, [1, 1, 1, 1]);
    });
  });

  test("to() its own device keeps the values", () => {
    expectArray(lw.array([1, 2], { device }).to(device), float, [1, 2]);
  });

  if (!CLASS_NAMES[kind]) return;
  const DeviceArray = arrayClassOf(kind);

  describe(DeviceArray.name, () => {
    test("fixes the backend, and takes a shape and a dtype", () => {
      const x = new DeviceArray([1, 2, 3, 4], { shape: [1, -1], dtype: "int16" });
      expect(x).toBeInstanceOf(lw.NDArray);
      expect(x.device.kind).toBe(kind);
      expectArray(x, "int16", [[1, 2, 3, 4]]);
    });

    test("is the class of its results", () => {
      const x = new DeviceArray([[1, 2]]);
      for (const result of [x.T, x.add(1), lw.sin(x), x.sum(), x.T.mul(x), x.get([0]), x.astype("int8"), x.copy()]) {
        expect(result).toBeInstanceOf(DeviceArray);
      }
    });

    test("multiplies its transpose by a plain list", () => {
      const data = new DeviceArray(Float32Array.of(1, 2, 3, 4, 5, 6), { shape: [3, 2] });
      expectArray(data.transpose().mul([[1], [10], [100]]), "float32", [[531], [642]]);
    });

    test("refuses a device of another backend", () => {
      const foreign = kind === "cpu" ? "cuda" : "cpu";
      expectError(() => new DeviceArray([1], { device: foreign }), lw.DeviceError, new RegExp(foreign, "i"));
    });
  });
});
