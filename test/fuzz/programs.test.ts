import { expect, test } from "vitest";
import { FULL, onEachDevice } from "../conformance/harness/devices.ts";
import { range } from "../conformance/model/shapes.ts";
import { FAMILY, runProgram, scaleOf } from "./run-program.ts";

onEachDevice(({ device, sample, isSampled }) => {
  const passes = async (seed: number) => expect(await runProgram(device, seed)).toBeGreaterThan(10);

  test.each(sample(range(FULL ? 60 : 10), 1))("random programs of family %i agree with the model", async (family) => {
    for (const member of range(FULL ? 20 : 3)) await passes(family * FAMILY + member);
  });

  const larger = FULL ? range(20).map((hundreds) => 100 * hundreds + 99) : [99, 199];
  test.skipIf(isSampled).each(larger.map((seed) => [scaleOf(seed), seed] as const))(
    "the %s random program %i agrees with the model",
    (_, seed) => passes(seed),
  );
});
