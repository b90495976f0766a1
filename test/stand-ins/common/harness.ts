/** Set-up that the stand-ins' own tests share. */
import { execFile, execFileSync, spawnSync } from "node:child_process";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import koffi from "koffi";
import { afterAll, beforeAll, beforeEach, expect } from "vitest";

const BUILD_TIMEOUT = 180_000;

/** Builds a stand-in for a test file, and returns a scratch folder that holds its libraries. */
export function prepareStandIn(standIn: string): string {
  const prepare = fileURLToPath(new URL(`../${standIn}/prepare`, import.meta.url));
  for (const name of Object.keys(process.env)) {
    if (name.startsWith("STAND_IN_") && name !== "STAND_IN_TOOLS") delete process.env[name];
  }
  const probe = spawnSync(prepare, ["--check"], { encoding: "utf8" });
  const reason = probe.status === 0 ? undefined : (probe.error?.message ?? probe.stderr.trim());
  if (reason && process.env.CI) throw new Error(reason);
  const folder = mkdtempSync(join(tmpdir(), `${standIn}-stand-in-`));
  beforeAll(() => void (reason || execFileSync(prepare, [folder])), BUILD_TIMEOUT);
  beforeEach(({ skip }) => skip(reason !== undefined, reason));
  afterAll(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** A function that runs a command under `scripts/with-stand-in`, from the repository's root. */
export function launcherFor(standIn: string) {
  return (command: string[], settings: Record<string, string> = {}) => {
    const options = { cwd: fileURLToPath(new URL("../../..", import.meta.url)), env: { ...process.env, ...settings } };
    return new Promise<{ status: unknown; stdout: string; stderr: string }>((resolve) => {
      execFile("scripts/with-stand-in", [standIn, ...command], options, (error, stdout, stderr) =>
        resolve({ status: error?.code ?? 0, stdout: stdout.trim(), stderr }),
      );
    });
  };
}

/** Runs scenarios, each in a session from `open`, and judges them by what the driver called `title` prints. */
export function judgeScenarios<Session extends { close(): void }>(title: string, folder: string, open: () => Session) {
  type Scenario<Result> = (session: Session) => Result | Promise<Result>;

  async function observe<Result>(scenario: Scenario<Result>) {
    const session = open();
    const restore = redirectStandardError(`${folder}/stderr`);
    const [outcome] = await Promise.allSettled([Promise.resolve(session).then(scenario)]);
    session.close();
    restore();
    return { outcome, printed: readFileSync(`${folder}/stderr`, "utf8") };
  }

  return {
    /** Runs a scenario that must break no rule. */
    async clean<Result>(scenario: Scenario<Result>): Promise<Result> {
      const { outcome, printed } = await observe(scenario);
      expect(printed).toBe("");
      if (outcome.status === "rejected") throw outcome.reason;
      return outcome.value;
    },

    /** Runs a scenario with a planted fault, which must be the first thing reported. */
    async faulty(message: RegExp, scenario: Scenario<unknown>): Promise<void> {
      const { outcome, printed } = await observe(scenario);
      if (outcome.status === "rejected") throw outcome.reason;
      expect(printed).toMatch(new RegExp(`^${title} stand-in violation: `));
      expect(printed.split("\n")[0]).toMatch(message);
    },
  };
}

/** The driver writes to the descriptor itself, where planted faults would look like real ones in the test log. */
function redirectStandardError(path: string): () => void {
  const libc = koffi.load("libc.so.6");
  const duplicateTo = libc.func("int dup2(int, int)");
  const original = libc.func("int dup(int)")(2);
  const file = openSync(path, "w");
  duplicateTo(file, 2);
  return () => {
    duplicateTo(original, 2);
    closeSync(original);
    closeSync(file);
  };
}
