import * as lw from "lanewise";
import { expect, test } from "vitest";
import { onEachDevice } from "./harness/devices.ts";

onEachDevice(({ device, float }) => {
  const of = (values, dtype) => lw.array(values, { dtype, device });

  test("a list of arrays keeps their dtype, their device and every digit", () => {
    const large = of([2n ** 60n + 1n], "int64");
    const stacked = lw.array([large, large]);
    expect([stacked.dtype, stacked.device]).toEqual(["int64", large.device]);
    expect(stacked.toArray({ bigint: true })).toEqual([[2n ** 60n + 1n], [2n ** 60n + 1n]]);
    expect(lw.array([of([1], "uint8"), of([1], "int8")]).dtype).toBe("int16");
    expect(lw.array([of([1, 2], "float32").sum(), 0.5]).dtype).toBe("float32");
  });

  test("a list of arrays is a strong operand", () => {
    expect(of([1], "int32").add([of([2], float)]).dtype).toBe(float);
  });

  test("a list of arrays from another device is refused", () => {
    const other = lw.array([1], { device: device === "cpu" ? "reference" : "cpu" });
    expect(() => of([1], float).add([other])).toThrow(lw.DeviceError);
    expect(() => lw.array([of([1], float), other])).toThrow(lw.DeviceError);
  });
});
