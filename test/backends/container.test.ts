// The process sees a container's limits in a mount namespace of its own. Nothing enforces them, so its peak is measured.
import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { node, printed, worker } from "./harness.ts";

const LIMIT = 512 * 2 ** 20;
const SET_UP = `mount -t tmpfs none /sys/fs/cgroup && echo ${LIMIT} > /sys/fs/cgroup/memory.max &&
  echo 150000 100000 > /sys/fs/cgroup/cpu.max && exec "$@"`;
const CONTAINED = ["unshare", "--map-root-user", "--mount", "sh", "-c", SET_UP, "sh"];

const hasNamespaces = spawnSync(CONTAINED[0], [...CONTAINED.slice(1), "true"]).status === 0;
const contained = (script) =>
  printed([...CONTAINED, ...node(script)], { LANEWISE_DEVICE: "cpu", LANEWISE_THREADS: undefined });

const FILL = `const kept = [];
  const fill = () => failure(() => { for (;;) kept.push(lw.ones([2 ** 21]).add(kept.length).eval()); });`;
const IS_UNDER_LIMIT = `process.resourceUsage().maxRSS * 1024 < ${LIMIT}`;

test.runIf(hasNamespaces)("a core and a half make one thread", async () => {
  const script = `const { readdirSync } = await import("node:fs");
    const threads = () => readdirSync("/proc/self/task").length;
    lw.arange(4).sum().item();
    const before = threads();
    print([lw.arange(2 ** 24).sum().item(), threads() - before]);`;
  expect(await contained(script)).toEqual([2 ** 23 * (2 ** 24 - 1), 0]);
});

test.runIf(hasNamespaces)(
  "arrays get an OutOfMemoryError before the container's limit, beside the program's own memory",
  async () => {
    const script = `${FILL} const own = new Uint8Array(128 * 2 ** 20).fill(1);
    const message = fill();
    print([message, kept.length > 10, kept.at(-1).item(0) === kept.length, own[5], ${IS_UNDER_LIMIT}]);`;
    expect(await contained(script)).toEqual([expect.stringMatching(/^OutOfMemoryError/), true, true, 1, true]);
  },
);

test.runIf(hasNamespaces)("workers share the container's memory", async () => {
  const script = `${FILL} for (let i = 0; i < 12; i++) kept.push(lw.ones([2 ** 21]).add(i).eval());
    lw.synchronize();
    const other = ${worker(`${FILL} const message = fill(); lw.synchronize(); parentPort.postMessage(message);`)};
    other.once("message", (message) => print([message, kept.length, ${IS_UNDER_LIMIT}]));`;
  expect(await contained(script)).toEqual([expect.stringMatching(/^OutOfMemoryError/), 12, true]);
});

test.runIf(hasNamespaces)("dead and spare memory leave the program half of the container", async () => {
  const script = `const kept = [];
    let most = 0;
    for (let round = 0; round < 200; round++) {
      kept[round % 3] = lw.ones([2 ** 19 + 9973 * round]).add(round).eval();
      most = Math.max(most, lw.stats().liveBytes + lw.stats().pooledBytes);
    }
    print([kept[1].item(0), most < ${LIMIT / 2}]);`;
  expect(await contained(script)).toEqual([200, true]);
});
