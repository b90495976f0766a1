import { DeviceError, OutOfMemoryError, show } from "../errors.ts";
import { Device, type DeviceInfo, type DeviceOffer } from "./device.ts";
import type { HostSolver } from "./solver.ts";
import { type Target, targetMakers } from "./targets.ts";

/** A kind of device. */
export interface Backend {
  readonly kind: string;
  /** Whether its first device may become the default. Backends are tried in the order of their registration. */
  readonly mayBeDefault: boolean;
  /** One device at least, or a `DeviceError` that says what is missing. */
  discover(): DeviceOffer[];
  /** How to compile for a model, or for a usual one, without having it. If it cannot, a `DeviceError` says why. */
  readonly target?: (model: string | undefined) => Target;
  /** The factorizations that serve every device with none of its own, or a `DeviceError` that says what is missing. */
  readonly hostSolver?: () => HostSolver;
}

/** A device, or its name: `"cpu"`, `"cuda"`, `"cuda:1"`, `"metal"`, `"oneapi"` or `"reference"`. */
export type DeviceLike = DeviceInfo | "cpu" | "cuda" | "metal" | "oneapi" | "reference" | (string & {});

const backends = new Map<string, { readonly backend: Backend; found?: Device[] | DeviceError }>();
let chosenDefault: Device | undefined;
let foundDefault: Device | undefined;
let localRank = 0;

export function registerBackend(backend: Backend): void {
  backends.set(backend.kind, { backend });
  if (backend.target) targetMakers.set(backend.kind, backend.target);
}

export function hostSolver(): HostSolver {
  for (const { backend } of backends.values()) if (backend.hostSolver) return backend.hostSolver();
  throw new DeviceError("it needs the host's LAPACK, which no backend offers.");
}

/** The devices of a kind, or why there are none. */
export function devicesOfKind(kind: string): Device[] | DeviceError {
  const entry = backends.get(kind);
  if (!entry)
    return new DeviceError(`Lanewise has no backend of that name. It has ${[...backends.keys()].join(", ")}.`);
  try {
    entry.found ??= entry.backend
      .discover()
      .map((offer, index, { length }) => new Device(kind, index, offer, () => index === localRank % length));
  } catch (error) {
    // A driver with no room to start in must not keep the other kinds from working, and may have room next time.
    if (error instanceof OutOfMemoryError) return new DeviceError(error.message, { cause: error });
    if (!(error instanceof DeviceError)) throw error;
    entry.found = error;
  }
  return entry.found;
}

/** Every device that this machine offers. */
export function devices(): DeviceInfo[] {
  return [...backends.keys()].flatMap((kind) => {
    const found = devicesOfKind(kind);
    return Array.isArray(found) ? found : [];
  });
}

/** The device, opened, so that one that cannot work fails now and not at the first read. */
export function resolveDevice(operation: string, given: unknown): Device {
  const device = findDevice(operation, given);
  device.open();
  return device;
}

function findDevice(operation: string, given: unknown): Device {
  if (given instanceof Device) return given;
  const [, kind, number] = (typeof given === "string" && /^([a-z]+)(?::(\d+))?$/.exec(given)) || [];
  if (!kind) throw new DeviceError(`${operation}: ${show(given)} is not a device. Name one such as "cpu" or "cuda:1".`);
  const found = devicesOfKind(kind);
  const device = Array.isArray(found) && (number ? found[Number(number)] : found.find((each) => each.isUsual));
  if (device) return device;
  const reason = Array.isArray(found)
    ? `This machine has ${found.map((device) => show(String(device))).join(", ")}.`
    : found.message;
  throw new DeviceError(
    `${operation}: the device ${show(given)} is not available. ${reason} ` +
      "lw.array(data) uses the best device that there is.",
  );
}

/** Sets the device of the arrays that are made without one. */
export function setDefaultDevice(device: DeviceLike): void {
  chosenDefault = resolveDevice("setDefaultDevice", device);
}

export function defaultDevice(): Device {
  return chosenDefault ?? foundDefault ?? findDefault();
}

function findDefault(): Device {
  const { LANEWISE_DEVICE } = process.env;
  foundDefault = LANEWISE_DEVICE ? resolveDevice("LANEWISE_DEVICE", LANEWISE_DEVICE) : firstWorkingDevice();
  return foundDefault;
}

/** For one of several processes on a machine: a kind's bare name, as `"cuda"`, then means this process's own device. */
export function setLocalRank(rank: number): void {
  const wasByKind = chosenDefault?.isUsual;
  localRank = rank;
  foundDefault = undefined;
  if (wasByKind) setDefaultDevice(chosenDefault?.kind as string);
}

function firstWorkingDevice(): Device {
  let failure: unknown;
  for (const { backend } of backends.values()) {
    const found = backend.mayBeDefault ? devicesOfKind(backend.kind) : [];
    if (!Array.isArray(found)) failure = found;
    for (const device of Array.isArray(found) ? found.toSorted((a, b) => +b.isUsual - +a.isUsual) : []) {
      try {
        device.open();
        return device;
      } catch (error) {
        failure = error;
      }
    }
  }
  throw failure;
}
