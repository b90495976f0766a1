import { expect, test } from "vitest";
import { BLOCKS, PROGRAMS } from "./pages.ts";
import { scratchProject } from "./project.ts";

const RUN = [
  "npx lanewise doctor",
  "npx lanewise precompile warm-up.js --cache-dir kernels --target cpu:x86-64-v3 --target cuda:sm_80",
  "chmod -R a+rX,go-w kernels",
  "LANEWISE_CACHE_DIR=kernels node application.js",
  "node app.js",
];

/** Why the others are not run here. */
const NOT_RUN = {
  "they start this suite": [
    "npm test",
    "npm test -- sorting",
    "LANEWISE_TEST_DEVICES=metal npm test -- conformance",
    "LANEWISE_TEST_DEVICES=oneapi npm test -- conformance",
    "LANEWISE_TEST_DEVICES=cpu,reference,cuda,metal,oneapi npm run test:full -- numpy.test -t heaviside",
  ],
  "they work on the checkout, and `.ci/run` or `npm run test:debian` runs them": [
    "npm start",
    "npm run lint",
    "npm run typecheck",
  ],
  "they install software": ["test/numpy/install-tools", "sudo apt install mpich"],
  "they need 5 GB of oneMKL, with which test/backends/onemkl.test.ts builds the shim": [
    "source /opt/intel/oneapi/setvars.sh",
    "npx lanewise build-onemkl",
  ],
  "they take up to a minute, and test/backends/selftest.test.ts has the command": [
    "npx lanewise selftest",
    "npx lanewise selftest --device metal",
  ],
  "they are for a machine with a GPU": [".kit/run", ".kit/run tests products", ".kit/run bench sum std"],
  "it needs MPI, under which test/distributed runs such jobs": ["mpiexec -n 4 node app.js"],
  "it needs a Slurm cluster": ["srun --mpi=pmix --cpus-per-task=8 --kill-on-bad-exit node app.js"],
};

const commands = BLOCKS.filter(({ language }) => language === "sh")
  .flatMap(({ code }) => code.split("\n"))
  .map((line) => line.replace(/(^| )#.*/, "").trim())
  .filter(Boolean);

const { write, run } = scratchProject();

test("each command in the manual is run here, or has a reason not to be", () => {
  expect([...new Set(commands)].sort()).toEqual([...RUN, ...Object.values(NOT_RUN).flat()].sort());
});

// The x86-64 levels can be named only on such a machine.
test.runIf(process.arch === "x64")("the manual's commands succeed in a user's project", async () => {
  const firstOf = (page: string) => PROGRAMS.find((program) => program.page === page)?.code as string;
  write("warm-up.js", firstOf("README.md"));
  write("application.js", firstOf("README.md"));
  write("app.js", firstOf("docs/distributed.md"));
  const output = await run("cpu", "sh", "-ec", RUN.join("\n"));
  // Each of the three programs prints a correlation matrix.
  expect(output.match(/^CpuArray\(\[\[ ?1\./gm)).toHaveLength(3);
});
