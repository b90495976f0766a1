import * as lw from "lanewise";
import { expect, test } from "vitest";
import { onEachDevice } from "./harness/devices.ts";

onEachDevice(({ device }) => {
  const failing = (count) => lw.arange(3, { device }).get(lw.full([count], 9, { dtype: "int32", device }));

  test.each([100, 10_000])(
    "a partial write of a failed value throws, and leaves all %i elements as they were",
    (size) => {
      const x = lw.ones([size], { device }).eval();
      expect(() => x.set("5:7", failing(2))).toThrow(lw.IndexError);
      expect(() => x.set([5, 6], failing(2).eval())).toThrow(lw.IndexError);
      expect(() => x.get("5:7").addAssign(failing(2))).toThrow(lw.IndexError);
      expect(x.sum().item()).toBe(size);
    },
  );

  test.each([100, 10_000])("an earlier value of %i elements is not spoilt by a later failure", (size) => {
    const x = lw.ones([size], { device }).eval();
    const earlier = x.add(1);
    x.assign(failing(size));
    expect(earlier.sum().item()).toBe(2 * size);
    expect(() => x.toArray()).toThrow(lw.IndexError);
    expect(x.assign(3).sum().item()).toBe(3 * size);
  });
});
