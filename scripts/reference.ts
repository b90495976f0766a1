// Writes docs/reference.md from the doc comments.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, readEntries } from "./reference/entries.ts";
import { pageOf } from "./reference/page.ts";

writeFileSync(join(ROOT, "docs/reference.md"), pageOf(readEntries()));
