export * as random from "./generator.ts";
