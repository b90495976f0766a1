import { readFileSync } from "node:fs";
import * as lw from "lanewise";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Case, Draw } from "./harness/case.ts";
import { compare } from "./harness/compare.ts";
import { type Numpy, startNumpy } from "./harness/python.ts";
import { describeWithPython } from "./harness/with-python.ts";

const page = readFileSync(new URL("../../docs/porting.md", import.meta.url), "utf8");
const rows = [...page.matchAll(/^\| `([^`]+)` +\| `[^`]+` +\| `([^`]+)` +\|$/gm)].map(([, python, ours]) => ({
  python,
  ours,
}));

function variables(draw: Draw) {
  const array = (...shape: number[]) => draw.array({ shape, dtype: "float64", range: [-3, 3], view: "contiguous" });
  return { A: array(3, 3), B: array(3, 3), v: array(3), w: array(3) };
}

function caseOf({ python, ours }: (typeof rows)[number]): Case {
  const writes = / \+?= /.test(python);
  const run = new Function("lw", "{ A, B, v, w }", writes ? `${ours}; return A;` : `return ${ours};`);
  const numpy = writes ? `${python}\nA` : python;
  return { name: ours, draw: variables, ours: (args) => run(lw, args), numpy, writes, ulps: 8, scale: 10 };
}

test("every translation in docs/porting.md is found", () => {
  const translations = page.split(/^## /m).find((section) => section.startsWith("Translations"));
  expect(rows.length).toBe(translations?.match(/^\| `/gm)?.length);
});

describeWithPython("docs/porting.md", () => {
  let numpy: Numpy;
  beforeAll(() => {
    lw.setDefaultDevice("cpu");
    numpy = startNumpy();
  });
  afterAll(() => numpy.stop());

  test.each(rows)("$ours", async (row) => {
    expect(await compare(numpy, caseOf(row), 0)).toEqual({});
  });
});
