import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** A file's lines, split at spaces or as told. There are none where Linux does not have the file. */
function fieldsIn(path: string, separator = " "): string[][] {
  try {
    return readFileSync(path, "utf8")
      .trim()
      .split("\n")
      .map((line) => line.split(separator));
  } catch {
    return [];
  }
}

/** The folders of this process's group and of those above it, in both versions of cgroups. Each one's limit binds. */
function groupFolders(root: string, controller: string): string[] {
  return fieldsIn(join(root, "proc/self/cgroup"), ":").flatMap(([, controllers, ...path]) => {
    if (controllers !== "" && !controllers.split(",").includes(controller)) return [];
    const mount = join(root, "sys/fs/cgroup", controllers === "" ? "" : controller);
    // A container may see its own group as the mount, under a path that is the host's.
    const groups = [join("/", path.join(":"))];
    while (groups[0] !== "/") groups.unshift(dirname(groups[0]));
    return groups.map((group) => join(mount, group));
  });
}

/** "max" and −1 both mean no limit. */
const leastOf = (limits: number[]): number => Math.min(...limits.filter((limit) => limit > 0));
const numbersIn = (folder: string, file: string): number[] => (fieldsIn(join(folder, file))[0] ?? []).map(Number);

/** The cores' worth of time that a container allows. Node 20 does not read it. */
export function allowedCores(root = "/"): number {
  const shareIn = (folder: string): number => {
    const [quota, period] = ["cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"].flatMap((file) =>
      numbersIn(folder, file),
    );
    return quota / period;
  };
  return leastOf(groupFolders(root, "cpu").map(shareIn));
}

/** The memory that a container allows. Node reads only the innermost group's, and Slurm and systemd limit outer ones. */
export function allowedBytes(root = "/"): number {
  const limitsIn = (folder: string): number[] =>
    ["memory.max", "memory.limit_in_bytes"].flatMap((file) => numbersIn(folder, file));
  return leastOf(groupFolders(root, "memory").flatMap(limitsIn));
}
