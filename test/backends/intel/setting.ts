import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

export const FULL = process.env.LANEWISE_TEST_FULL === "1";

export function whyNoIntelDriver() {
  const { stdout } = spawnSync("/sbin/ldconfig", ["-p"], { encoding: "utf8" });
  const missing = ["libze_loader.so.1", "libze_intel_gpu.so.1"].find((name) => !stdout?.includes(name));
  return missing && `${missing} is missing; run .ci/install-libraries`;
}

/** Gives a maker of empty folders, which are removed after the file's tests. */
export function temporaryFolders() {
  let root: string | undefined;
  afterAll(() => root && rmSync(root, { recursive: true, force: true }));
  return () => {
    root ??= mkdtempSync(join(tmpdir(), "lanewise-intel-"));
    return mkdtempSync(join(root, "folder-"));
  };
}

/** Starts a command in `folder`, which is also its home, with a time limit and nothing of a stand-in's environment. */
export const isolated = (folder: string, settings: Record<string, string> = {}, seconds = 100) => [
  ...["timeout", "--signal=KILL", String(seconds)],
  ...["env", "--ignore-environment", `--chdir=${folder}`],
  ...Object.entries({ PATH: process.env.PATH, HOME: folder, ...settings }).map((setting) => setting.join("=")),
];

/** Has Intel's driver present a GPU, compile for it and record its commands. Nothing is computed. */
export const withoutHardware = (model: string) => ({
  NEOReadDebugKeys: "1",
  SetCommandStreamReceiver: "1",
  ProductFamilyOverride: model,
  // The record would come to gigabytes.
  AUBDumpCaptureFileName: "/dev/null",
  ZE_ENABLE_VALIDATION_LAYER: "1",
  ZE_ENABLE_PARAMETER_VALIDATION: "1",
});
