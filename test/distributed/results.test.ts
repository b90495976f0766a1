// The programs compare each result with the one-process answer, on every rank, and say how many they checked.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { inFolder, printed } from "../backends/harness.ts";
import { FULL } from "../conformance/harness/devices.ts";
import { jobs, MPIS, program } from "./harness.ts";

const LONG = 900_000;
const PROGRAMS = ["collectives", "shards"];
const commandOf = (name, folder) => [...program(`test/distributed/programs/${name}.js`), folder];

/** The ranks, and on CUDA whether NCCL is there. The default run has a sample. */
const RUNS = FULL
  ? {
      cpu: [[1], [2], [3], [4]],
      cuda: [1, 2, 3, 4].flatMap((ranks) => [
        [ranks, true],
        [ranks, false],
      ]),
    }
  : undefined;
const SAMPLES = {
  MPICH: { cpu: [[3]], cuda: [[2, false]] },
  "Open MPI": { cpu: [[4]], cuda: [[3, true]] },
};

function expectChecked(report, size) {
  expect(report.size).toBe(size);
  expect(report.checks).toBeGreaterThan(40);
}

test.each(PROGRAMS)("without a launcher or MPI, a world of one has right %s", (name) =>
  inFolder(async (folder) =>
    expectChecked(await printed(commandOf(name, folder), { LANEWISE_DEVICE: "cpu", LANEWISE_MPI: "none" }), 1),
  ),
);

describe.each(Object.keys(MPIS))("under %s", (mpi) => {
  describe.each(["cpu", "cuda"])("on %s", (device) => {
    const { test, output } = jobs(mpi, device);

    for (const [ranks, hasNccl] of (RUNS ?? SAMPLES[mpi])[device]) {
      const way = hasNccl === undefined ? "" : hasNccl ? " through NCCL" : " through the host";
      for (const name of PROGRAMS) {
        const agrees = () =>
          inFolder(async (folder) => {
            const settings = { STAND_IN_NCCL: hasNccl ? "1" : "0", STAND_IN_TRACE: join(folder, "trace") };
            expectChecked(JSON.parse(await output(ranks, commandOf(name, folder), settings)), ranks);
            const traces = readdirSync(folder).filter((file) => file.startsWith("trace"));
            const calls = traces.map((file) => readFileSync(join(folder, file), "utf8")).join("");
            if (device === "cuda") expect(calls.includes("ncclAllReduce")).toBe(hasNccl);
          });
        test(`${ranks} ranks have right ${name}${way}`, agrees, LONG);
      }
    }
  });
});

describe("the examples", () => {
  const { test, output } = jobs("MPICH");

  test("fit a line to a sharded file", async () => {
    const text = await output(3, program("examples/sharded-least-squares.js"));
    expect(text).toMatch(/shards of 66667, 66667, 66666 on cpu\n.*intercept (7\.0|6\.9).*\n.* is 0\.(100|099)/);
  });

  test("solve the heat equation, with more ranks than rows too", async () => {
    for (const side of ["3", "50"])
      expect(await output(4, [...program("examples/heat.js"), side, "20"])).toContain("world of 4 on cpu agree");
  });
});
