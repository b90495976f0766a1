export { type Addon, addon } from "./addon.ts";
export { builtin } from "./builtin.ts";
export * from "./library.ts";
