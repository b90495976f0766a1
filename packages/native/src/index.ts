export { type Addon, addon, MANNER } from "./addon.ts";
export { builtin } from "./builtin.ts";
export { installed, PLATFORM_PACKAGE } from "./installed.ts";
export * from "./library.ts";
export { bytesAt, type ForeignFunction, textIn } from "./prototypes.ts";
export { type Begun, Will } from "./will.ts";
