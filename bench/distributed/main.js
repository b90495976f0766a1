// Times jobs of several ranks on this machine, under two MPIs, beside mpi4py on the same library.
// Usage: node bench/distributed/main.js [mpich|openmpi]
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import * as lw from "lanewise";

const ROUNDS = 3;
const at = (path) => fileURLToPath(new URL(path, import.meta.url));
const MPIS = { mpich: [], openmpi: ["--allow-run-as-root", "--oversubscribe", "--mca", "btl", "self,sm"] };

/** An MPI from conda-forge, with the mpi4py that is built for it. */
function install(mpi) {
  const prefix = at(`../../.cache/bench-${mpi}`);
  const packages = ["python=3.12", "numpy", "mpi4py", mpi];
  if (!existsSync(prefix))
    execFileSync("micromamba", ["create", "-qy", "-p", prefix, "-c", "conda-forge", ...packages]);
  return join(prefix, "bin");
}

const folder = mkdtempSync(join(tmpdir(), "lanewise-"));
const table = join(folder, "table.npy");
lw.save(table, lw.random.generator(1).normal([2 ** 24, 8]));

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

for (const [name, flags] of Object.entries(MPIS).filter(([name]) => name === (process.argv[2] ?? name))) {
  const programs = install(name);
  const env = {
    ...process.env,
    LANEWISE_DEVICE: "cpu",
    LANEWISE_THREADS: "1",
    PATH: `${programs}:${process.env.PATH}`,
  };
  const launch = (ranks, ...command) =>
    Number(
      execFileSync(join(programs, "mpiexec"), [...flags, "-n", String(ranks), ...command], { env, encoding: "utf8" }),
    );
  const ours = (ranks, ...args) => launch(ranks, process.execPath, at("rank.js"), ...args);
  /** The sides take turns, so that both meet the same machine. */
  const sideBySide = (...sides) => {
    const rounds = Array.from({ length: ROUNDS }, () => sides.map((side) => side()));
    return sides.map((_, side) => median(rounds.map((round) => round[side])));
  };

  const [one, two] = sideBySide(
    () => ours(1, "compute"),
    () => ours(2, "compute"),
  );
  console.log(
    `${name}: compute-bound, ${one.toFixed(0)} ms on one rank, ${two.toFixed(0)} ms on two: ${(one / two).toFixed(2)}×`,
  );
  for (const bytes of [8, 2 ** 20, 2 ** 26]) {
    const [own, peer] = sideBySide(
      () => ours(2, "allReduce", String(bytes)),
      () => launch(2, join(programs, "python"), at("mpi4py_side.py"), String(bytes)),
    );
    console.log(`${name}: allReduce of ${bytes} bytes, ${own.toPrecision(3)} ms; mpi4py ${peer.toPrecision(3)} ms`);
  }
  const peaks = [1, 2, 4].map((ranks) => `${ours(ranks, "memory", table).toFixed(0)} MB on ${ranks}`);
  console.log(`${name}: a rank's peak memory over a file of 1,024 MB, ${peaks.join(", ")}`);
}
rmSync(folder, { recursive: true });
