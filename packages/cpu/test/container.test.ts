// The files are laid out as in the kernel's admin guides to cgroups, versions 1 and 2.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { allowedBytes, allowedCores } from "../src/container.ts";

function limitsOf(groups, files) {
  const root = mkdtempSync(join(tmpdir(), "lanewise-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const all = Object.entries(files).map(([path, text]) => [`sys/fs/cgroup/${path}`, text]);
  for (const [path, text] of groups ? [["proc/self/cgroup", groups], ...all] : all) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), `${text}\n`);
  }
  return [allowedCores(root), allowedBytes(root)];
}

test("a container with its own view of version 2", () => {
  expect(limitsOf("0::/", { "cpu.max": "150000 100000", "memory.max": "536870912" })).toEqual([1.5, 2 ** 29]);
});

test("an outer group's limit binds too", () => {
  const files = {
    "job/cpu.max": "400000 100000",
    "job/memory.max": "1000000000",
    "job/step/cpu.max": "max 100000",
    "job/step/memory.max": "max",
  };
  expect(limitsOf("0::/job/step", files)).toEqual([4, 1e9]);
});

test("a container on version 1, whose group is mounted as the root", () => {
  const groups = "5:cpuset:/docker/1f\n4:memory:/docker/1f\n3:cpu,cpuacct:/docker/1f\n0::/system.slice";
  const files = {
    "cpu/cpu.cfs_quota_us": "50000",
    "cpu/cpu.cfs_period_us": "100000",
    "memory/memory.limit_in_bytes": "268435456",
  };
  expect(limitsOf(groups, files)).toEqual([0.5, 2 ** 28]);
});

test("no quota, and no cgroups, are no limit", () => {
  const unlimited = { "cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000" };
  expect([limitsOf("1:cpu:/", unlimited), limitsOf(undefined, {})].flat()).toEqual(Array(4).fill(Infinity));
});
