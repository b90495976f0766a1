import { freemem } from "node:os";
import * as lw from "lanewise";
import type { TestContext } from "vitest";
import type { DeviceName } from "./devices.ts";

const PATIENCE_SECONDS = 60;
const PROBE_ELEMENTS = 2 ** 22;

function secondsPerElement(device: DeviceName): number {
  const x = lw.array(new Float32Array(PROBE_ELEMENTS), { device });
  const pass = () => x.add(1).eval().max().item();
  pass();
  const start = performance.now();
  pass();
  return (performance.now() - start) / 1000 / (2 * PROBE_ELEMENTS);
}

/** Skips a huge workload where it would exhaust the host's memory, or run for minutes. */
export function skipUnlessFeasible(
  context: TestContext,
  device: DeviceName,
  work: { elements: number; bytes: number },
) {
  context.skip(freemem() < work.bytes, `needs ${work.bytes} free bytes`);
  const seconds = Math.round(work.elements * secondsPerElement(device));
  context.skip(seconds > PATIENCE_SECONDS, `would take about ${seconds} s on ${device}`);
}
