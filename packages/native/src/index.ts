export { type Addon, addon, MANNER } from "./addon.ts";
export { builtin } from "./builtin.ts";
export * from "./library.ts";
export { bytesAt, type ForeignFunction, textIn } from "./prototypes.ts";
export { type Begun, Will } from "./will.ts";
