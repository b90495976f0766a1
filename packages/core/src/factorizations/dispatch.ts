import type { Device } from "../device/device.ts";
import { hostSolver } from "../device/registry.ts";
import type { Routine, Solver, SolverArguments } from "../device/solver.ts";
import { record } from "../device/timeline.ts";
import { DeviceError, ShapeError, show } from "../errors.ts";
import { Value } from "../graph/value.ts";
import { sizeOf } from "../layout/shape.ts";
import { type Buffer, joinChecks } from "../memory/buffer.ts";
import { extended } from "../records.ts";
import { launchSmall } from "./small-kernels.ts";

/** The operands whose contents each routine needs, and those that it leaves as they are. It writes all the others. */
const USES: Record<Routine, { readonly reads: readonly string[]; readonly keeps?: readonly string[] }> = {
  potrf: { reads: ["a"] },
  getrf: { reads: ["a"] },
  getrs: { reads: ["a", "pivots", "b"], keeps: ["a", "pivots"] },
  trsm: { reads: ["a", "b"], keeps: ["a"] },
  geqrf: { reads: ["a"] },
  orgqr: { reads: ["a", "tau"], keeps: ["tau"] },
  syevd: { reads: ["a"] },
  gesvd: { reads: ["a"] },
  geev: { reads: ["a"] },
  gelsd: { reads: ["a", "b"] },
};

type Operands = readonly (readonly [name: string, buffer: Buffer])[];

/** The device's own routines. Loading them may take device memory. */
export const solverOf = ({ runtime }: Device): Solver<unknown> | undefined =>
  runtime.withRoom(() => runtime.driver.solver?.());

function onDevice({ runtime }: Device, routine: (call: never) => void, settings: object, operands: Operands): void {
  const borrowed: Buffer[] = [];
  const workspace = (bytes: number): unknown => {
    const buffer = runtime.allocate("uint8", Math.max(bytes, 1));
    borrowed.push(buffer);
    return buffer.memory;
  };
  const memories = Object.fromEntries(operands.map(([name, { memory }]) => [name, memory]));
  try {
    runtime.withRoom(() => routine(extended(settings, { ...memories, workspace }) as never));
  } finally {
    for (const buffer of borrowed) buffer.disown();
  }
}

function onHost(device: Device, name: Routine, settings: { dtype: string }, operands: Operands): void {
  const routine = hostSolver()[name];
  const { driver } = device.runtime;
  const { reads, keeps } = USES[name];
  const held: Uint8Array[] = [];
  // Memory from an ArrayBuffer of its own lies outside the heap, where the collector does not move it.
  const workspace = (bytes: number): Uint8Array => held[held.push(new Uint8Array(new ArrayBuffer(bytes))) - 1];
  const copies = Object.fromEntries(operands.map(([key, { bytes }]) => [key, workspace(bytes)]));
  for (const [key, { memory }] of operands) if (reads.includes(key)) driver.download(memory, 0, copies[key]);
  const start = performance.now();
  routine(extended(settings, { ...copies, workspace }) as never);
  record({ kind: "library", name: `${name} ${settings.dtype} in the host's LAPACK`, device: String(device), start });
  for (const [key, { memory }] of operands) if (!keeps?.includes(key)) driver.upload(memory, copies[key]);
}

/**
 * Runs a routine on the storages of its operands, which are laid out as the contract says. Those that it writes must
 * have no pending readers. It does nothing if one is empty.
 */
export function run<Name extends Routine>(operation: string, name: Name, args: SolverArguments<Value>[Name]): void {
  const { device, dtype, shape } = args.a;
  const values = Object.entries(args).filter((entry): entry is [string, Value] => entry[1] instanceof Value);
  if (values.some(([, { size }]) => size === 0)) return;
  const batches = sizeOf(shape.slice(0, -2));
  for (const [, x] of values) {
    if (x.size / batches < 2 ** 31) continue;
    throw new ShapeError(`${operation}: a matrix of ${show(x.shape.slice(-2))} is past LAPACK's 2^31 elements.`);
  }
  const operands = values.map(([key, { storage }]) => [key, storage.buffer()] as const);
  const settings = extended(args, { dtype, batches });
  try {
    if (!launchSmall(device, name, extended(settings, Object.fromEntries(operands)) as never)) {
      const solver = solverOf(device);
      const routine = solver?.[name];
      if (routine) onDevice(device, routine.bind(solver), settings, operands);
      else onHost(device, name, settings, operands);
    }
  } catch (cause) {
    throw cause instanceof DeviceError ? new DeviceError(`${operation}: ${cause.message}`, { cause }) : cause;
  }
  const checks = operands.map(([, buffer]) => buffer.checks).reduce(joinChecks);
  for (const [key, buffer] of operands) if (!USES[name].keeps?.includes(key)) buffer.checks = checks;
}
