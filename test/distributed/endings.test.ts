import { describe, expect, test } from "vitest";
import { node, run } from "../backends/harness.ts";
import { jobs, MPIS } from "./harness.ts";

const inWorld = (script) => node(`const world = lw.distributed.init(); const { rank } = world; ${script}`);

const LIBC = 'const { default: koffi } = await import("koffi"); const libc = koffi.load("libc.so.6");';

/** Rank 1 does this, while the others wait for it. */
const FAILURES = {
  "an uncaught error": ['throw new Error("ours")', /rank 1 of 3 is ending the job.*Error: ours/],
  "a rejected promise": [
    'Promise.reject(new Error("ours")); await new Promise((resume) => setTimeout(resume, 9e6))',
    /Error: ours/,
  ],
  "an exit with a code": ["process.exit(5)", /rank 1 of 3 is ending the job. It exited with 5/],
  "a killed rank": ['process.kill(process.pid, "SIGKILL")', /signal 9|Killed/],
  "a rank that ends early": ["process.exit(0)", /allReduce: rank 1 has ended its program/],
  "a receive that nobody sends to": ["world.receive(0)", /Rank 1 waits in receive.*waits for it in allReduce/],
  "shards that do not match": ["world.shard([[1, 2]])", /Every rank must make the same calls/],
};

describe.each(Object.keys(MPIS))("under %s", (mpi) => {
  const { test, ending, output } = jobs(mpi);

  async function expectEnded(ranks, script, message) {
    const { status, stdout, stderr } = await ending(ranks, inWorld(script));
    expect(stdout + stderr).toMatch(message);
    expect(status).toBeTypeOf("number");
    expect(status).not.toBe(0);
  }

  for (const [what, [script, message]] of Object.entries(FAILURES))
    test(`${what} ends the whole job, with a message`, () =>
      expectEnded(3, `if (rank === 1) { ${script} } world.allReduce(1);`, message));

  test("two ranks that each wait to receive from the other end the job", () =>
    expectEnded(2, "world.receive(1 - rank)", /waits for it in receive/));

  test("so does a longer ring of them", () =>
    expectEnded(
      4,
      "if (rank < 3) world.receive((rank + 1) % 3); else setTimeout(() => {}, 9e6);",
      /ring of ranks that all wait/,
    ));

  test("a line of ranks that wait long for the first is no ring", async () => {
    const script = `if (rank === 0) await new Promise((resume) => setTimeout(resume, 1000));
      world.send(rank === 0 ? 1 : world.receive(rank - 1).add(1), (rank + 1) % 4);
      if (rank === 0) print(world.receive(3).item());`;
    expect(JSON.parse(await output(4, inWorld(script)))).toBe(4);
  });

  test("an array that nobody receives ends the job", () =>
    expectEnded(2, "if (rank === 0) world.send(lw.zeros([1e6]), 1)", /no rank received 1 of the arrays/));

  test("a rank may go on long after the others have ended", async () => {
    const script = "if (rank === 0) setTimeout(() => print(failure(() => world.barrier())), 300);";
    expect(JSON.parse(await output(2, inWorld(script)))).toMatch(/^LanewiseError: barrier: rank 1 has ended/);
  });

  test("WebAssembly's traps can still be caught", async () => {
    // One function, which loads from beyond its memory.
    const bytes = "0061736d01000000010401600000030201000503010001070501016600000a0a010800417f2802001a0b";
    const script = `const module = new WebAssembly.Module(Buffer.from("${bytes}", "hex"));
      print(failure(() => new WebAssembly.Instance(module).exports.f()));`;
    expect(await output(1, inWorld(script))).toContain("RuntimeError: memory access out of bounds");
  });

  test("joining takes nothing from a heap that cannot grow", async () => {
    // V8 now and then puts its code just above the heap. Here a page is put there, and the heap is never trimmed.
    const script = `${LIBC} const sbrk = libc.func("uintptr_t sbrk(intptr_t)");
      const [M_TRIM_THRESHOLD, PRIVATE_ANONYMOUS_FIXED_NOREPLACE] = [-1, 0x100022];
      const mmap = libc.func("void *mmap(uintptr_t, size_t, int, int, int, long)");
      libc.func("int mallopt(int, int)")(M_TRIM_THRESHOLD, 2 ** 30);
      const end = sbrk(0);
      mmap(end, 4096, 0, PRIVATE_ANONYMOUS_FIXED_NOREPLACE, -1, 0);
      lw.distributed.init();
      print(Math.max(0, end - sbrk(0)));`;
    expect(JSON.parse(await output(1, node(script)))).toBe(0);
  });

  test("joining does not rewrite code that Node's other threads may be running", async () => {
    const script = `${LIBC} const dlsym = libc.func("void *dlsym(void *, const char *)");
      const names = ["mmap", "munmap", "mremap", "madvise", "brk"];
      const code = () => names.map((name) => koffi.decode(dlsym(null, name), "uint8_t", 32).join());
      const before = code();
      const world = lw.distributed.init();
      world.allReduce(lw.ones([1e6])).sum().item();
      if (world.rank === 0) print(names.filter((_, at) => code()[at] !== before[at]));`;
    // Some clusters set this, which needs the hooks.
    expect(JSON.parse(await output(2, node(script), { OMPI_MCA_mpi_leave_pinned: "1" }))).toEqual([]);
  });

  test("another MPI's library is refused, and does not make worlds of one", async () => {
    const other = mpi === "MPICH" ? "libmpi.so.40" : "libmpich.so.12";
    const { status, stderr } = await ending(2, inWorld(""), { LANEWISE_MPI: other });
    expect([status === 0, stderr]).toEqual([
      false,
      expect.stringMatching(/the launcher started 2 processes, but .* sees 1/),
    ]);
  });
});

describe("each rank", () => {
  const onCuda = jobs("MPICH", "cuda");
  onCuda.test("takes the GPU of its local rank, and ranks that share one go through the host", async () => {
    const script = `const indices = [lw.array([1]), new lw.CuArray([1])].map((x) => x.device.index);
      const all = world.allGather([[world.localRank, ...indices]]).toArray();
      if (rank === 0) print(all);`;
    const all = JSON.parse(await onCuda.output(3, inWorld(script), { STAND_IN_DEVICE_COUNT: "2" }));
    expect(all).toEqual([
      [0, 0, 0],
      [1, 1, 1],
      [2, 0, 0],
    ]);
  });

  const onCpu = jobs("MPICH");
  onCpu.test("takes its share of the cores, even if it had begun with all", async () => {
    const script = `const { availableParallelism } = await import("node:os");
      const { readdirSync } = await import("node:fs");
      const threads = () => readdirSync("/proc/self/task").length;
      const work = () => lw.arange(2 ** 24).sum().item();
      const world = lw.distributed.init();
      const before = threads();
      work();
      const all = world.allGather(threads() - before + 1).toArray();
      if (world.rank === 0) print([all, Math.max(1, availableParallelism() >> 1)]);`;
    for (const start of ["", "lw.arange(2 ** 24).sum().item();"]) {
      const [all, share] = JSON.parse(await onCpu.output(2, node(start + script), { LANEWISE_THREADS: undefined }));
      expect(all).toEqual([share, share]);
    }
  });
});

test("under a launcher, a missing MPI is an error that says how to get it", async () => {
  const { stdout } = await run(node("print(failure(() => lw.distributed.init()))"), {
    PMI_SIZE: "2",
    LANEWISE_MPI: "none",
  });
  expect(JSON.parse(stdout)).toMatch(/^DeviceError: .*apt install mpich/);
});
