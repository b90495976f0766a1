import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { launcherFor, prepareStandIn } from "../common/harness.ts";

const folder = prepareStandIn("metal");
const launch = launcherFor("metal");
const program = (scenario: string) => [
  process.execPath,
  "--import",
  "tsx",
  "test/stand-ins/metal/harness/program.ts",
  scenario,
];

test.for<[string, Record<string, string>, unknown]>([
  ["add", {}, [42]],
  ["workers", {}, [[0], [0], [0]]],
  ["subnormal", {}, [0]],
  ["subnormal", { STAND_IN_FLUSH_SUBNORMALS: "0" }, [2]],
  ["device", { STAND_IN_DEVICE_COUNT: "0" }, false],
  ["allocate", { STAND_IN_MEMORY_BYTES: "1000" }, [true, false]],
  ["mathMode", {}, true],
  ["mathMode", { STAND_IN_MACOS: "14" }, false],
  ["mps", {}, true],
  ["mps", { STAND_IN_MPS: "0" }, false],
  ["buildError", { STAND_IN_BUILD_ERROR: "no compiler" }, "no compiler"],
  ["commandError", { STAND_IN_COMMAND_ERROR: "hang" }, [5, "hang"]],
])("%s with %j gives %j", async ([scenario, settings, expected]) => {
  expect(await launch(program(scenario), settings)).toMatchObject({ status: 0, stdout: JSON.stringify(expected) });
});

test.for([
  ["device", "exit: leaked 1 MTLDevice"],
  ["openPool", "exit: 1 autorelease pool(s) never popped"],
])("a command that succeeds fails the run if it leaves behind: %s", async ([scenario, message]) => {
  expect(await launch(program(scenario))).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
});

test("an inner run replaces an outer one", async () => {
  const inner = ["scripts/with-stand-in", "metal", ...program("device"), "||", "echo", "failed"];
  expect(await launch(["sh", "-c", inner.join(" ")])).toMatchObject({ status: 0, stdout: "true\nfailed" });
});

test("the trace has a line for each message", async () => {
  await launch(program("add"), { STAND_IN_TRACE: `${folder}/trace` });
  expect(readFileSync(`${folder}/trace`, "utf8")).toContain("threadsPerThreadgroup: groups=1 groupSize=1\n");
});
