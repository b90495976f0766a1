import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readEntries } from "../scripts/reference/entries.ts";
import { pageOf } from "../scripts/reference/page.ts";

const entries = readEntries();

test("every export has a doc comment", () => {
  const inNamespaces = entries.flatMap(({ kind, members }) => (kind === "namespace" ? members : []));
  expect([...entries, ...inNamespaces].filter(({ comment }) => !comment).map(({ name }) => name)).toEqual([]);
});

test("docs/reference.md is what `pnpm reference` writes: a stale one is rewritten, and in CI is a failure", () => {
  const [file, page] = [new URL("../docs/reference.md", import.meta.url), pageOf(entries)];
  if (!process.env.CI && readFileSync(file, "utf8") !== page) writeFileSync(file, page);
  expect(readFileSync(file, "utf8")).toBe(page);
});
