import { LibrarySettingError } from "@lanewise/native";
import { DeviceError, show } from "../errors.ts";
import { LostDeviceError } from "./loss.ts";

/** A setting from the environment that is a whole number from 1 to `most`, if it is set. */
export function countSetting(name: string, most = Number.MAX_SAFE_INTEGER): number | undefined {
  const text = process.env[name];
  if (!text) return undefined;
  const count = Number(text);
  if (Number.isInteger(count) && count >= 1 && count <= most) return count;
  throw new DeviceError(`${name} is ${show(text)}, but must be a whole number from 1 to ${most}.`);
}

/** Looks for a library. A setting that names an unusable one is a `DeviceError`. */
export function configuredLibrary<Library>(find: () => Library): Library {
  try {
    return find();
  } catch (error) {
    throw error instanceof LibrarySettingError ? new DeviceError(error.message) : error;
  }
}

/** A vendor's library, opened. One that will not start costs only speed, so it is a warning. */
export function orFallback<Library>(fallback: string, open: () => Library): Library | null {
  try {
    return open();
  } catch (error) {
    if (!(error instanceof DeviceError) || error instanceof LostDeviceError) throw error;
    process.emitWarning(`${fallback}, since ${error.message}`, "LanewiseWarning");
    return null;
  }
}

export const orGeneratedProducts = <Library>(open: () => Library): Library | null =>
  orFallback("Products will use generated code", open);
