import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readEntries } from "../scripts/reference/entries.ts";
import { pageOf } from "../scripts/reference/page.ts";

const entries = readEntries();

test("every export has a doc comment, or members that have one", () => {
  const bare = entries.filter(({ kind, members }) => kind !== "type" || !members.some(({ comment }) => comment));
  const inNamespaces = entries.flatMap(({ kind, members }) => (kind === "namespace" ? members : []));
  expect([...bare, ...inNamespaces].filter(({ comment }) => !comment).map(({ name }) => name)).toEqual([]);
});

test("docs/reference.md is what `pnpm reference` writes", () => {
  expect(readFileSync(new URL("../docs/reference.md", import.meta.url), "utf8")).toBe(pageOf(entries));
});
