// Runs vitest with the given arguments. Each kind of GPU is the real one if there is one, and otherwise its stand-in.
import { attempt, doctor } from "./commands.js";

const GPU_KINDS = ["cuda", "metal", "oneapi"];
const { CI, LANEWISE_TEST_DEVICES, LANEWISE_TEST_FULL, LANEWISE_TEST_WIDE } = process.env;

/** What the quick run leaves to the wide one: tests of the test equipment, and those that build, install or start much. */
const SLOW = [
  "test/stand-ins/**",
  "test/package/{install,release,bundle}.test.ts",
  "test/backends/{arm64,cache,cuda-libraries,exits,faults,intel,selftest}.test.ts",
  "test/distributed/{endings,results}.test.ts",
  "test/toolchains.test.ts",
  "test/manual/contributing.test.ts",
];

const present = doctor().devices.map(({ kind }) => kind);
const wanted = GPU_KINDS.filter((kind) => !LANEWISE_TEST_DEVICES || LANEWISE_TEST_DEVICES.includes(kind));

function hasStandIn(kind) {
  const { ok, reason } = attempt(["scripts/with-stand-in", kind, "--check"]);
  if (ok) return true;
  console.error(`${kind} cannot be tested: there is no such GPU, and the stand-in cannot run.\n${reason}\n`);
  if (CI) process.exit(1);
  return false;
}

function vitest(standIns, parameters, settings = {}) {
  const launcher = standIns.flatMap((kind) => ["scripts/with-stand-in", kind]);
  const env = { ...process.env, ...settings };
  const { status } = attempt([...launcher, "node_modules/.bin/vitest", "run", ...parameters], {
    stdio: "inherit",
    env,
  });
  process.exitCode ||= status;
}

const standIns = wanted.filter((kind) => !present.includes(kind) && hasStandIn(kind));
const parameters = process.argv.slice(2);
if (parameters.length > 0 || LANEWISE_TEST_WIDE || LANEWISE_TEST_FULL || LANEWISE_TEST_DEVICES) {
  vitest(standIns, parameters);
} else {
  // The stand-ins get only the backends' own tests, which reach every schedule.
  const devices = ["cpu", "reference", ...GPU_KINDS.filter((kind) => present.includes(kind))];
  const settings = { LANEWISE_TEST_QUICK: "1", LANEWISE_TEST_DEVICES: devices.join(), LANEWISE_TEST_SEEDS: "0" };
  vitest(
    [],
    SLOW.map((files) => `--exclude=${files}`),
    settings,
  );
}

// Intel's GPUs come with float64 and without.
if (LANEWISE_TEST_FULL && standIns.includes("oneapi")) {
  const settings = { LANEWISE_TEST_DEVICES: "oneapi", STAND_IN_FLOAT64: "0" };
  vitest(["oneapi"], ["--dir", "test/conformance", "--passWithNoTests", ...parameters], settings);
}
