import { realOf } from "@lanewise/compiler";
import { withPrecompilation } from "../cache/precompile.ts";
import type { DType } from "../dtypes.ts";
import { DeviceError, DTypeError } from "../errors.ts";
import type { Schedules } from "../schedules/schedules.ts";
import type { Driver } from "./driver.ts";
import { ignoringFailure } from "./guarded-driver.ts";
import type { DeviceLoss } from "./loss.ts";
import { openRuntimes, Runtime } from "./runtime.ts";

/** A device that a backend has found. Opening it is left until an array needs it. */
export interface DeviceOffer {
  readonly name: string;
  open(): { readonly driver: Driver; readonly schedules: Schedules };
}

/** A place where arrays live. */
export interface DeviceInfo {
  /** `"cpu"`, `"cuda"`, `"metal"`, `"oneapi"` or `"reference"`. */
  readonly kind: string;
  /** Its number among the devices of its kind. */
  readonly index: number;
  /** The processor's model. */
  readonly name: string;
  /** Its name in options, such as `"cuda:1"`. */
  toString(): string;
}

const opened: Device[] = [];
/** Those that `synchronize` has found lost. It says so once, and then serves the others. */
const reportedLost = new Set<Device>();

export class Device implements DeviceInfo {
  readonly kind: string;
  readonly index: number;
  readonly name: string;
  readonly #offer: DeviceOffer;
  readonly #isUsual: () => boolean;
  #runtime: Runtime | undefined;
  #schedules: Schedules | undefined;
  #isClosed = false;
  /** A lost device's runtime is kept only for teardown, so that every other use goes through `open`, and throws. */
  #lost: { readonly runtime: Runtime; readonly loss: DeviceLoss } | undefined;

  constructor(kind: string, index: number, offer: DeviceOffer, isUsual: () => boolean) {
    this.kind = kind;
    this.index = index;
    this.name = offer.name;
    this.#offer = offer;
    this.#isUsual = isUsual;
  }

  /** Whether its kind's bare name means it. */
  get isUsual(): boolean {
    return this.#isUsual();
  }

  get runtime(): Runtime {
    return this.#runtime ?? this.open();
  }

  get schedules(): Schedules {
    if (!this.#runtime) this.open();
    return this.#schedules as Schedules;
  }

  get isLost(): boolean {
    return this.#lost !== undefined;
  }

  /** For work that is only noted for now, and so would not find out that the device is lost. */
  requireWorking(): void {
    this.#lost?.loss.check();
  }

  has(dtype: DType): boolean {
    return realOf(dtype) !== "float64" || this.runtime.driver.capabilities.float64;
  }

  /** The dtype that stands in for one that promotion has reached. */
  narrow(dtype: DType): DType {
    return this.has(dtype) ? dtype : dtype === "float64" ? "float32" : "complex64";
  }

  /** A dtype that was asked for outright, which the device must have. */
  require(operation: string, dtype: DType): DType {
    if (this.has(dtype)) return dtype;
    const narrow = this.narrow(dtype);
    throw new DTypeError(
      `${operation}: ${this} has no ${dtype}. Use ${narrow}, as in lw.array(data, { dtype: "${narrow}" }) or ` +
        `x.astype("${narrow}"), or another device.`,
    );
  }

  toString(): string {
    return this.isUsual ? this.kind : `${this.kind}:${this.index}`;
  }

  open(): Runtime {
    if (this.#runtime) return this.#runtime;
    this.requireWorking();
    if (this.#isClosed) throw new DeviceError(`${this} has been shut down, since the process is exiting.`);
    const { driver, schedules } = this.#offer.open();
    this.#schedules = withPrecompilation(schedules);
    const runtime = new Runtime(String(this), driver);
    this.#runtime = runtime;
    const { loss } = driver;
    loss?.watch(String(this), () => {
      this.#runtime = undefined;
      if (openRuntimes.delete(runtime)) this.#lost = { runtime, loss };
    });
    if (opened.push(this) === 1) closeOnExit();
    return runtime;
  }

  close(): void {
    const runtime = this.#runtime ?? this.#lost?.runtime;
    this.#runtime = undefined;
    this.#lost = undefined;
    this.#isClosed = true;
    runtime?.close();
  }
}

export function requireSameDevice(operation: string, a: Device, b: Device): void {
  if (a === b) return;
  throw new DeviceError(`${operation}: the arrays are on different devices, ${a} and ${b}. Move one with .to("${a}").`);
}

/** Marks the listener of every copy of the library, or two would take turns at going last for ever. */
const TEARDOWN = Symbol.for("lanewise.teardown");

/** Closes the devices after every other `exit` listener, which may therefore still use arrays. */
function closeOnExit(): void {
  const close = (): void => {
    // One that was added just before `process.exit` is still behind ours. The system then tears down what is left.
    const listeners = process.listeners("exit");
    const isLast = listeners.slice(listeners.indexOf(close)).every((listener) => TEARDOWN in listener);
    for (const device of opened) isLast ? device.close() : ignoringFailure(() => device.runtime.driver.synchronize());
  };
  process.on("exit", Object.assign(close, { [TEARDOWN]: true })).on("newListener", (event, listener) => {
    if (event === "exit" && !(TEARDOWN in listener)) queueMicrotask(() => process.off("exit", close).on("exit", close));
  });
}

/**
 * Waits for all queued work, on every device. Throws what a kernel has found wrong, unless a read already did, and
 * throws once for each device that is lost.
 */
export function synchronize(): void {
  const devices = opened.filter((device) => !reportedLost.has(device));
  for (const device of devices) {
    try {
      device.runtime.driver.synchronize();
    } catch (error) {
      if (!device.isLost) throw error;
    }
  }
  for (const device of devices) {
    try {
      device.runtime.checks.report();
    } finally {
      if (device.isLost) reportedLost.add(device);
    }
  }
}
