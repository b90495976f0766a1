// Runs vitest with the given arguments: on the real GPU if there is one, and otherwise on the CUDA stand-in.
import { attempt, doctor } from "./commands.js";

const STAND_IN = ["scripts/with-stand-in", "cuda"];

function launcher() {
  if (doctor().devices.some(({ kind }) => kind === "cuda")) return [];
  const { ok, reason } = attempt([...STAND_IN, "--check"]);
  if (ok) return STAND_IN;
  console.error(`CUDA cannot be tested: there is no GPU, and the stand-in cannot run.\n${reason}\n`);
  if (process.env.CI) process.exit(1);
  return [];
}

const command = [...launcher(), "node_modules/.bin/vitest", "run", ...process.argv.slice(2)];
process.exitCode = attempt(command, { stdio: "inherit" }).status;
