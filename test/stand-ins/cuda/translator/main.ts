/** Usage: main INPUT.ptx OUTPUT.c. The driver runs this for each module that it has not seen before. */
import { readFileSync, writeFileSync } from "node:fs";
import { emitModule } from "./emitter.ts";
import { parse } from "./parser.ts";
import { Unsupported } from "./syntax.ts";

const [input, output] = process.argv.slice(2);
try {
  writeFileSync(output, emitModule(parse(readFileSync(input, "utf8"))));
} catch (error) {
  if (!(error instanceof Unsupported)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
