import { spawn, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

// Some machines preset these two, which hold OpenBLAS to 60% of its speed.
const { OPENBLAS_CORETYPE, OPENBLAS_L2_SIZE, ...inherited } = process.env;
const env = { ...inherited, PYTHONDONTWRITEBYTECODE: "1" };

const PROBE =
  "import importlib.util as u, numpy; assert int(numpy.__version__.split('.')[0]) >= 2 and u.find_spec('scipy')";

function findPython(): string | undefined {
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
  const installed = [join(cache, "lanewise/numpy-tools/bin/python"), here("../../../.cache/bench-python/bin/python")];
  const chosen = process.env.LANEWISE_TEST_PYTHON;
  const candidates = chosen ? [chosen] : [...installed.filter(existsSync), "python3"];
  return candidates.find((python) => spawnSync(python, ["-c", PROBE], { env }).status === 0);
}

/** A Python that has NumPy 2 and SciPy, if there is one. */
export const PYTHON = findPython();

export const NO_PYTHON = "There is no Python with NumPy 2 and SciPy. Run test/numpy/install-tools.";

function requirePython(): string {
  if (PYTHON) return PYTHON;
  throw new Error(NO_PYTHON);
}

/** Runs a script, with `np` and `sys` imported and `parameters` in `sys.argv[1:]`, and returns what it prints. */
export function runPython(script: string, ...parameters: string[]): string {
  const { status, stdout, stderr } = spawnSync(
    requirePython(),
    ["-c", `import sys, numpy as np\n${script}`, ...parameters],
    { env, encoding: "utf8", maxBuffer: Infinity },
  );
  if (status !== 0) throw new Error(`Python failed:\n${stderr}`);
  return stdout;
}

/** Starts `server.py`, which answers each request with one line. */
export function startNumpy() {
  const child = spawn(requirePython(), [here("server.py")], { env, stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async ask<Answer>(command: string, request: object): Promise<Answer> {
      child.stdin.write(`${JSON.stringify({ command, ...request })}\n`);
      const { done, value } = await lines.next();
      if (done) throw new Error("Python has exited.");
      const { answer, failure } = JSON.parse(value);
      if (failure) throw new Error(`Python failed:\n${failure}`);
      return answer;
    },
    stop: () => void child.stdin.end(),
  };
}

export type Numpy = ReturnType<typeof startNumpy>;
