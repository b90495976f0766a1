import type { Compiler } from "@lanewise/compiler";
import { DeviceError, show } from "../errors.ts";
import type { Schedules } from "../schedules/schedules.ts";

/** What it takes to write code for a kind of device, without the device. */
export interface Target {
  readonly compiler: Compiler;
  /** Several, where devices of this kind differ in what their schedules choose. The first is typical. */
  readonly schedules: readonly Schedules[];
  /** Whether only the device's driver can make the code that is worth keeping, so that `precompile` cannot. */
  readonly needsDevice?: boolean;
}

/** Each backend's way to make a target for a model, or for a usual one. It throws a `DeviceError` if it cannot. */
export const targetMakers = new Map<string, (model: string | undefined) => Target>();

const made = new Map<string, Target>();

/** The target of a name such as `"cuda:sm_80"`. */
export function targetNamed(operation: string, name: unknown): Target {
  const [whole, kind, model] = (typeof name === "string" && /^([a-z]+)(?::(.+))?$/.exec(name)) || [];
  const make = targetMakers.get(kind);
  if (!whole || !make)
    throw new DeviceError(
      `${operation}: cannot compile for ${show(name)}. Name a processor such as "cpu", "cpu:x86-64-v3" or "cuda:sm_80".`,
    );
  try {
    if (!made.has(whole)) made.set(whole, make(model));
  } catch (error) {
    if (!(error instanceof DeviceError)) throw error;
    throw new DeviceError(`${operation}: cannot compile for ${show(name)}. ${error.message}`);
  }
  return made.get(whole) as Target;
}
