import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const docs = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"));
export const PAGES = ["README.md", "CONTRIBUTING.md", "CHANGELOG.md", ...docs.map((name) => `docs/${name}`)];

export const textOf = (page: string) => readFileSync(join(ROOT, page), "utf8");

export const BLOCKS = PAGES.flatMap((page) => {
  const text = textOf(page);
  return [...text.matchAll(/^ *```(\w*)\n(.*?)^ *```$/gms)].map(({ 1: language, 2: code, index }) => {
    const line = text.slice(0, index).split("\n").length;
    return { page, language, code, name: `${page.replace(/^docs\/|\.md$/g, "")}-${line}` };
  });
});

/** The blocks that a user could run, each as a module. Those of CONTRIBUTING.md go into the sources instead. */
export const PROGRAMS = BLOCKS.filter(
  ({ page, language }) => /^[jt]s$/.test(language) && page !== "CONTRIBUTING.md",
).map((block) => ({
  ...block,
  code: block.code.includes("import * as lw ") ? block.code : `import * as lw from "lanewise";\n${block.code}`,
}));
