import * as lw from "lanewise";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { casesOf, TOPICS } from "./harness/case.ts";
import { compare } from "./harness/compare.ts";
import { type Numpy, startNumpy } from "./harness/python.ts";
import { describeWithPython } from "./harness/with-python.ts";

const { LANEWISE_TEST_DEVICES, LANEWISE_TEST_FULL, LANEWISE_TEST_SEEDS, LANEWISE_TEST_TOPICS } = process.env;

const requested = LANEWISE_TEST_DEVICES?.split(",").map((name) => name.trim()) ?? ["cpu"];
// A GPU takes minutes to compile this many kernels.
const isSkipped = (device: string) => device !== "cpu" && LANEWISE_TEST_FULL !== "1";

/** `LANEWISE_TEST_SEEDS` is one seed, as `17`, or a range, as `0-99`. */
function seedsFor(draws = 8): number[] {
  const [first, last = first] = LANEWISE_TEST_SEEDS?.split("-").map(Number) ?? [0, draws - 1];
  return Array.from({ length: last - first + 1 }, (_, at) => first + at);
}

const topics = await Promise.all(
  (LANEWISE_TEST_TOPICS?.split(",") ?? TOPICS).map(async (topic) => ({ topic, cases: await casesOf(topic) })),
);

describeWithPython("beside NumPy", () => {
  let numpy: Numpy;
  beforeAll(() => {
    numpy = startNumpy();
  });
  afterAll(() => numpy.stop());

  describe.each(requested)("on %s", (device) => {
    if (isSkipped(device)) return test.skip("runs under LANEWISE_TEST_FULL=1", () => {});
    beforeAll(() => void lw.setDefaultDevice(device as lw.DeviceLike));

    describe.each(topics)("$topic", ({ cases }) => {
      for (const subject of cases)
        test(subject.name, async () => {
          const seeds = seedsFor(subject.draws);
          let refusals = 0;
          for (const seed of seeds) {
            const { difference, refused } = await compare(numpy, subject, seed);
            if (difference) expect.fail(`With LANEWISE_TEST_SEEDS=${seed}: ${difference}`);
            if (refused) refusals++;
          }
          if (seeds.length >= 4) expect(refusals, "draws that both sides refuse").toBeLessThan(seeds.length);
        });
    });
  });
});
