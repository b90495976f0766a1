// NIST's Statistical Reference Datasets, from the folder that LANEWISE_TEST_NIST names. Each file has its certified values.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as lw from "lanewise";
import { expect, test } from "vitest";
import { runPython } from "./harness/python.ts";
import { describeWithPython } from "./harness/with-python.ts";

const FOLDER = process.env.LANEWISE_TEST_NIST;

const univariate = (FOLDER ? readdirSync(FOLDER) : [])
  .map((name) => [name, readFileSync(join(FOLDER, name), "utf8")])
  .filter(([, text]) => /Sample Mean/.test(text));

/** Correct digits, up to the 15 that NIST certifies. */
const digitsOf = (found, certified) => Math.min(15, Math.floor(-Math.log10(Math.abs(found / certified - 1))));

describeWithPython("NIST's univariate sets", () => {
  test.skipIf(!FOLDER)("are there", () => expect(univariate.length).toBeGreaterThan(0));

  test.each(univariate)("%s has as many right digits as in NumPy", (_, text) => {
    const certified = [/Sample Mean.*?:\s*(\S+)/, /Sample Standard Deviation.*?:\s*(\S+)/, /r\(1\):\s*(\S+)/].map(
      (pattern) => Number(pattern.exec(text)[1]),
    );
    const values = text.split(/-{5,}/).at(-1).trim().split(/\s+/).map(Number);
    const x = lw.array(values, { device: "cpu" });
    const d = x.subtract(x.mean());
    const lagged = d.get("1:").multiply(d.get(":-1")).sum().divide(d.square().sum());
    const ours = [x.mean(), x.std({ correction: 1 }), lagged].map((each) => each.item());
    const script = `x = np.array(sys.argv[1].split(","), float); d = x - x.mean()
print(x.mean(), x.std(ddof=1), (d[1:] * d[:-1]).sum() / (d * d).sum())
from fractions import Fraction
f = [Fraction(v) for v in x]; centre = sum(f) / len(f); e = [v - centre for v in f]
print(float(sum(a * b for a, b in zip(e, e[1:])) / sum(a * a for a in e)))`;
    const [mean, std, correlation, exact] = runPython(script, values.join()).trim().split(/\s/).map(Number);
    const digits = (found, at) => digitsOf(found, certified[at]);
    expect(digits(ours[0], 0)).toBeGreaterThanOrEqual(digits(mean, 0));
    expect(digits(ours[1], 1)).toBeGreaterThanOrEqual(digits(std, 1));
    // On Mavro, NumPy's rounding errors happen to undo that of the data, and it beats exact arithmetic on the same doubles.
    expect(digits(ours[2], 2)).toBeGreaterThanOrEqual(Math.min(digits(correlation, 2), digits(exact, 2)));
  });
});
