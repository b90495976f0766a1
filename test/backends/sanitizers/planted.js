// Misuses the addon, to show that the sanitizer is watching it.
import { createRequire } from "node:module";
import { setTimeout } from "node:timers/promises";

const addon = createRequire(import.meta.url)("#addon").create();
addon.start(2, () => {});
const bytes = 900_000;
const [a, b, c] = [1, 2, 3].map(() => addon.allocate(bytes));

if (process.argv[2] === "overflow") {
  addon.copy(a, b, bytes + 1);
} else {
  // A second queue writes what the first reads, with nothing to order them.
  const other = createRequire(import.meta.url)("#addon").create();
  other.start(2, () => {});
  addon.copy(a, b, bytes);
  other.copy(b, c, bytes);
}
await setTimeout(1000);
addon.drain();
