import { expect, test } from "vitest";
import { FULL, onEachDevice } from "./harness/devices.ts";
import { inFreshProcess } from "./harness/processes.ts";

/** Runs rounds in two halves, and gives what the second half added, to the kernels and in MB. */
const growthOver = (rounds: number, round: string) => `
  (await import("node:v8")).setFlagsFromString("--expose-gc");
  const collect = (await import("node:vm")).runInNewContext("gc");
  const x = lw.arange(64, { dtype: "float32" }).eval();
  const round = (k) => { ${round} };
  const marks = [0, 1].map((half) => {
    for (let k = half; k < ${rounds}; k += 2) round(k);
    collect();
    const { kernelsCompiled, diskCacheHits } = lw.stats();
    return [kernelsCompiled + diskCacheHits, process.memoryUsage().heapUsed / 2 ** 20, process.memoryUsage.rss() / 2 ** 20];
  });
  const [kernels, heap, resident] = marks[1].map((mark, at) => mark - marks[0][at]);
  print({ inAll: marks[1][0], kernels, heap, resident });`;

onEachDevice(({ device, isSampled }) => {
  const isQuick = device === "cpu" || device === "reference";
  const run = (rounds: number, round: string) => inFreshProcess(growthOver(rounds, round), { LANEWISE_DEVICE: device });

  const scalars = FULL && isQuick ? 1_000_000 : 10_000;
  test.skipIf(isSampled)(
    `${scalars} distinct scalars compile nothing more, and leave nothing behind`,
    { timeout: 900_000 },
    async () => {
      const round = `const scale = k + 0.5;
      const y = lw.clip(x.multiply(scale), 0, 40 * scale).map((v, by) => v / by, scale);
      if (Math.abs(y.get(\`\${k % 3}:\${64 + k}\`).max().item() - 40) > 1e-4) throw new Error("Wrong at " + k);`;
      const { kernels, heap, resident } = await run(scalars, round);
      expect(kernels).toBe(0);
      expect(heap).toBeLessThan(8);
      expect(resident).toBeLessThan(64);
    },
  );

  const shapes = FULL && isQuick ? 10_000 : 400;
  test.skipIf(isSampled)(
    `${shapes} distinct shapes need few kernels, and leave nothing behind`,
    { timeout: 900_000 },
    async () => {
      const round = `const [rows, columns] = [1 + Math.floor(k / 100), 1 + (k % 100)];
      const table = lw.ones([rows, columns], { dtype: "float32" }).add(1).eval();
      const totals = [table.sum(0).sum(), table.T.mul(table).max(), table.cumulativeSum(1).max()].map((each) => each.item());
      if (String(totals) !== String([2 * rows * columns, 4 * rows, 2 * columns])) throw new Error("Wrong at " + k);`;
      const { inAll, heap, resident } = await run(shapes, round);
      expect(inAll).toBeLessThan(200);
      expect(heap).toBeLessThan(16);
      expect(resident).toBeLessThan(64);
    },
  );

  // Each half of the long form fills every cache of functions, programs and kernels, and empties it.
  const functions = FULL ? 17_000 : 200;
  test.runIf(device === "reference")(
    `${functions} distinct functions leave little behind`,
    { timeout: 900_000 },
    async () => {
      const round = `if (x.map(new Function("v", "return v + " + k)).max().item() !== 63 + k) throw new Error("Wrong at " + k);`;
      const { heap } = await run(functions, round);
      expect(heap).toBeLessThan(FULL ? 64 : 4);
    },
  );
});
