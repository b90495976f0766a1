/** Random numbers, drawn from a `random.generator(seed)`. */
export * as random from "./generator.ts";
