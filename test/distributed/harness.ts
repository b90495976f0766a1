import { spawnSync } from "node:child_process";
import { inFolder, inRepository, run, testUnless, whyNoStandIn, withStandIn } from "../backends/harness.ts";

/** Debian's names for the two launchers, which can be installed side by side. */
export const MPIS = {
  MPICH: ["mpiexec.mpich"],
  "Open MPI": ["mpiexec.openmpi", "--allow-run-as-root", "--oversubscribe", "--mca", "btl", "^tcp"],
};

export const program = (path) => [process.execPath, inRepository(path)];

/** Ways to run a command on so many ranks of one MPI, on the CPU or the CUDA stand-in. */
export function jobs(mpi, device = "cpu") {
  const [launcher, ...flags] = MPIS[mpi];
  const isInstalled = spawnSync(launcher, ["--version"]).status === 0;
  const missing = isInstalled
    ? device === "cuda"
      ? whyNoStandIn("cuda")
      : undefined
    : `${launcher} is not installed.`;
  const command = (ranks, args) => [
    ...(device === "cuda" ? withStandIn("cuda") : []),
    launcher,
    ...flags,
    "-n",
    String(ranks),
    ...args,
  ];
  // An Open MPI job that ends removes the temporary folder which one that is starting has just made.
  const ending = (ranks, args, settings = {}) =>
    inFolder((TMPDIR) =>
      run(command(ranks, args), { TMPDIR, LANEWISE_DEVICE: device, STAND_IN_DEVICE_COUNT: "4", ...settings }),
    );
  return {
    test: testUnless(missing),
    ending,
    /** What the job printed. It must succeed. */
    async output(ranks, args, settings = {}) {
      const { status, stdout, stderr } = await ending(ranks, args, settings);
      if (status !== 0) throw new Error(`The job ended with ${status}:\n${stderr}`);
      return stdout;
    },
  };
}
