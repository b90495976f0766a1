// What each tool is given. It prints, as JSON, what its functions give on the device and in plain JavaScript.
import * as lw from "lanewise";

const VALUES = [-3.5, -1, 0, 0.5, 2, 7, 27];

function escapeTime(c: number, limit = 20): number {
  let [re, im] = [0, 0];
  for (let step = 0; step < limit; step++) {
    if (re ** 2 + im ** 2 > 4) return step;
    [re, im] = [re * re - im * im + c / 8, 2 * re * im + 0.25];
  }
  return limit;
}

const FUNCTIONS: ((v: number) => number | boolean)[] = [
  (v) => (v > 0 ? v : 0.25 * v),
  (v) => v > 0 && v !== Infinity,
  escapeTime,
  (v) => {
    const square = (w: number) => w * w;
    function shifted(w: number, by?: number) {
      return square(w) + (by ?? 1);
    }
    return shifted(v) - shifted(v + 1, 3) + square(v);
  },
  (v) => {
    let kind: number;
    switch (Math.sign(v)) {
      case -1:
        kind = 10;
        break;
      case 0:
        return -1;
      default:
        kind = 20;
    }
    rows: for (let i = 0; i < 4; i++) {
      const weights = [1, 2, 4];
      for (const weight of weights) {
        if (weight * i > v) continue rows;
        weights[i % 3] += 1;
        kind += weight;
      }
    }
    return kind;
  },
  (v) => {
    const point = { x: v, y: 1 };
    while (point.x > 1) {
      point.x /= 2;
      point.y++;
    }
    const { x, y } = point;
    if (y > 100) throw new Error(`${v} is too large`);
    return x + y;
  },
];

type Floats = lw.KernelArray<"float64">;

const reverse = lw.kernel((t, from: Floats, to: Floats) => {
  const tile = t.shared("float64", 8);
  const i = t.local.x;
  if (i < from.length) tile[i] = from[i];
  t.barrier();
  if (i >= to.length) return;
  to[i] = tile[to.length - 1 - i];
});

const x = lw.array(VALUES, { dtype: "float64" });
const reversed = lw.zeros([VALUES.length], { dtype: "float64" });
reverse.launch({ threads: 8 }, x, reversed);
const step = (total: number, v: number) => total / 2 + v;

export const outcome = {
  found: FUNCTIONS.map((code): unknown => x.map(code).toArray()).concat([x.reduce(step, 0).item(), reversed.toArray()]),
  expected: FUNCTIONS.map((code): unknown => VALUES.map((v) => code(v))).concat([
    VALUES.reduce(step, 0),
    VALUES.slice().reverse(),
  ]),
  text: String(escapeTime) + String(FUNCTIONS[3]),
};
console.log(JSON.stringify(outcome));
