import { freemem } from "node:os";
import * as lw from "lanewise";
import type { TestContext } from "vitest";
import type { DeviceName } from "./devices.ts";

/** Skips a huge workload where it would exhaust the host's memory, or take a scalar device many minutes. */
export function skipUnlessFeasible(context: TestContext, device: DeviceName, work: { bytes: number }) {
  // What earlier tests left is reclaimed when it is needed.
  const { liveBytes, pooledBytes } = lw.stats();
  context.skip(freemem() + liveBytes + pooledBytes < work.bytes, `needs ${work.bytes} free bytes`);
  const { name } = lw.zeros([1], { device }).device;
  context.skip(device === "reference" || name.includes("stand-in"), `too slow on ${name}`);
}
