// A module's exports cannot be computed, and neither can their doc comments, so the table's are written out.
import { readFileSync, writeFileSync } from "node:fs";

const TABLE = new URL("../../packages/core/src/ops/elementwise.ts", import.meta.url);
const FUNCTIONS = new URL("../../packages/core/src/array/elementwise-functions.ts", import.meta.url);

const HEADER = `// The build writes this file from ops/elementwise.ts. Edit that.
import * as table from "../ops/elementwise.ts";
import { lift } from "./lift.ts";

`;

/** Gives each entry of the table of elementwise functions its public function. */
export function writeElementwiseFunctions() {
  const entries = readFileSync(TABLE, "utf8").matchAll(/^(\/\*\*(?:(?!\*\/).)*\*\/\n)?export const (\w+)/gms);
  const lines = [...entries].map(([, comment = "", name]) => `${comment}export const ${name} = lift(table.${name});\n`);
  const source = HEADER + lines.join("");
  if (source !== readFileSync(FUNCTIONS, "utf8")) writeFileSync(FUNCTIONS, source);
}
