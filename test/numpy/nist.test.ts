// NIST's Statistical Reference Datasets, from the folder that LANEWISE_TEST_NIST names. Each file has its certified values.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as lw from "lanewise";
import { expect, test } from "vitest";
import { onEachDevice } from "../conformance/harness/devices.ts";
import { runPython } from "./harness/python.ts";
import { describeWithPython } from "./harness/with-python.ts";

const FOLDER = process.env.LANEWISE_TEST_NIST;

const files = (FOLDER ? readdirSync(FOLDER) : []).map((name) => [name, readFileSync(join(FOLDER, name), "utf8")]);
const univariate = files.filter(([, text]) => /Sample Mean/.test(text));
const regressions = files.filter(([, text]) => /Linear Least Squares Regression/.test(text));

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

/** The certified parameters, the responses, and a design matrix: powers of one predictor, or a constant and several. */
function regressionIn(text) {
  const certified = [...text.matchAll(/^\s*B\d+\s+(\S+)/gm)].map((match) => Number(match[1]));
  const lines = text
    .split(/^Data:.*$/m)
    .at(-1)
    .trim()
    .split(/\n/);
  const rows = lines.map((line) => line.trim().split(/\s+/).map(Number));
  const design = rows.map(([, ...x]) => (x.length > 1 ? [1, ...x] : certified.map((_, power) => x[0] ** power)));
  return { certified, y: rows.map(([y]) => y), design };
}

/** At the default cutoff, Filip's matrix counts as deficient in NumPy too, and no digit is right. */
const RCOND = 1e-20;

const FITS = {
  lstsq: [(a, y) => lw.linalg.lstsq(a, y, { rcond: RCOND }).x, `np.linalg.lstsq(a, y, rcond=${RCOND})[0]`],
  "lstsq at its default cutoff": [(a, y) => lw.linalg.lstsq(a, y).x, "np.linalg.lstsq(a, y)[0]"],
  qr: [
    (a, y) => {
      const { Q, R } = lw.linalg.qr(a);
      return lw.linalg.solveTriangular(R, Q.T.matmul(y));
    },
    "(lambda q, r: np.linalg.solve(r, q.T @ y))(*np.linalg.qr(a))",
  ],
};

describeWithPython("NIST's regressions", () => {
  test.skipIf(!FOLDER)("are there", () => expect(regressions.length).toBeGreaterThan(0));

  if (regressions.length === 0) return;
  onEachDevice(({ device, float }) => {
    const fits = regressions.flatMap(([name, text]) => Object.keys(FITS).map((method) => [name, method, text]));
    test.skipIf(float !== "float64").each(fits)("%s by %s has as many right digits as in NumPy", (_, method, text) => {
      const { certified, y, design } = regressionIn(text);
      const [estimate, inNumpy] = FITS[method];
      const script = `import json
a, y = (np.array(json.loads(each), float) for each in sys.argv[1:])
print(json.dumps((${inNumpy}).tolist()))`;
      const theirs = JSON.parse(runPython(script, JSON.stringify(design), JSON.stringify(y)));
      const ours = estimate(lw.array(design, { device }), lw.array(y, { device })).toArray();
      const digits = (found) => Math.min(...found.map((each, at) => digitsOf(each, certified[at])));
      expect(digits(ours)).toBeGreaterThanOrEqual(digits(theirs));
    });
  });
});
