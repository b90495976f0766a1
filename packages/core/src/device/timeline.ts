import type { Driver } from "./driver.ts";
import type { SolverCall } from "./solver.ts";

/** One thing that a device did, or that was done for it. Times are in milliseconds, as from `performance.now()`. */
export interface ProfileEvent {
  readonly kind: "kernel" | "library" | "copy" | "compile" | "cache";
  readonly name: string;
  readonly device: string;
  readonly start: number;
  readonly duration: number;
  /** Only for a copy. */
  readonly bytes?: number;
}

/** The events of each profile that is being taken. */
export const timelines = new Set<ProfileEvent[]>();

/** Records what began at `start`, and has just ended. */
export function record(event: Omit<ProfileEvent, "duration">): void {
  const duration = performance.now() - event.start;
  for (const timeline of timelines) timeline.push({ ...event, duration });
}

/** A driver that takes one piece of work at a time, and waits for it, so that the host's clock can time it. */
export function timedDriver(device: string, driver: Driver, nameOf: (code: unknown) => string): Driver {
  function timed(kind: ProfileEvent["kind"], name: string, work: () => void, size?: { bytes: number }): void {
    driver.synchronize();
    const start = performance.now();
    work();
    driver.synchronize();
    record({ kind, name, device, start, ...size });
  }

  const overrides: Partial<Driver> = {
    launch: (code, ...rest) => timed("kernel", nameOf(code), () => driver.launch(code, ...rest)),
    upload: (memory, data) => timed("copy", "upload", () => driver.upload(memory, data), { bytes: data.length }),
    download: (memory, offset, data) =>
      timed("copy", "download", () => driver.download(memory, offset, data), { bytes: data.length }),
    async downloadAsync(memory, data) {
      const start = performance.now();
      await driver.downloadAsync(memory, data);
      record({ kind: "copy", name: "download", device, start, bytes: data.length });
    },
    blasFor(request) {
      const blas = driver.blasFor(request);
      return (
        blas && {
          name: blas.name,
          accepts: blas.accepts?.bind(blas),
          multiply: (call) => timed("library", `${call.routine} ${call.dtype}`, () => blas.multiply(call)),
        }
      );
    },
    solver() {
      const solver = driver.solver?.();
      return (
        solver &&
        new Proxy(solver, {
          get: (_, name: keyof typeof solver) =>
            solver[name] &&
            ((call: SolverCall<unknown>) =>
              timed("library", `${name} ${call.dtype}`, () => solver[name]?.(call as never))),
        })
      );
    },
    fourier() {
      const library = driver.fourier?.();
      return (
        library && {
          plan(problem) {
            const plan = library.plan(problem);
            const name = `fft ${problem.kind} ${problem.precision}`;
            return plan && { workBytes: plan.workBytes, run: (call) => timed("library", name, () => plan.run(call)) };
          },
        }
      );
    },
  };
  return new Proxy(driver, {
    get(_, name: keyof Driver) {
      const member = overrides[name] ?? driver[name];
      return typeof member === "function" ? member.bind(driver) : member;
    },
  });
}
