import * as lw from "lanewise";
import { expect, test } from "vitest";
import { FULL, onEachDevice } from "./harness/devices.ts";
import { skipUnlessFeasible } from "./harness/workloads.ts";

const LENGTH = 2 ** 31 + 9;

onEachDevice(({ device }) => {
  test.runIf(FULL)("indices beyond 32 bits reach their elements", { timeout: 300_000 }, (context) => {
    skipUnlessFeasible(context, device, { bytes: 3 * LENGTH });
    const x = lw.zeros([LENGTH], { dtype: "uint8", device });
    x.set(-2, 1);
    expect(x.argmax().item()).toBe(2_147_483_655);
    expect(x.get([0, LENGTH - 2, -1]).toArray()).toEqual([0, 1, 0]);
    expect(x.get(`1::${2 ** 30 + 3}`).toArray()).toEqual([0, 0, 1]);

    const successors = x.add(1).eval();
    x.dispose();
    expect(successors.get("-3:").toArray()).toEqual([1, 2, 1]);
    expect(successors.sum().item()).toBe(LENGTH + 1);
    successors.dispose();
  });
});
