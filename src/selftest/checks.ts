import { array } from "../index.ts";
import { arrayChecks } from "./arrays.ts";
import { type Check, expectElements, listOf, smallNumbers } from "./check.ts";
import { elementwiseChecks } from "./elementwise.ts";
import { kernelChecks } from "./kernels.ts";

const VALUES = 50_001;

/** Queues more launches than a backend sends in one batch. The result is `values` plus `rounds`. */
function queueWork(values: number[], rounds: number) {
  let x = array(new Float32Array(values));
  for (let round = 0; round < rounds; round++) x = x.add(1).eval();
  return x;
}

/** In order. If the first fails, the others are not tried. */
export const CHECKS: readonly Check[] = [
  {
    name: "opening the device and copying",
    run() {
      const bytes = new Uint8Array(smallNumbers(300_001));
      const x = array(bytes);
      expectElements("The copy", x, bytes);
      return x.device.name;
    },
  },
  ...elementwiseChecks,
  ...arrayChecks,
  ...kernelChecks,
  {
    name: "awaited reads",
    async run() {
      const values = smallNumbers(VALUES);
      const results = await Promise.all([70, 1, 5].map((rounds) => queueWork(values, rounds).read()));
      for (const [at, rounds] of [70, 1, 5].entries()) {
        expectElements(
          `x + ${rounds}`,
          results[at],
          values.map((value) => value + rounds),
        );
      }
    },
  },
  {
    name: "ending with work queued",
    endsProcess: true,
    run: () => queueWork(smallNumbers(VALUES), 30),
  },
  {
    name: "process.exit with work and a read queued",
    endsProcess: true,
    run() {
      void queueWork(listOf(VALUES, Number), 30).read();
      process.exit(0);
    },
  },
];
