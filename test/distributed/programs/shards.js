// Every rank also has the whole array, and works out the one-process answer from it.
import { join } from "node:path";
import * as lw from "lanewise";
import { isSampled, ranks, refused, report, same, world } from "./checking.js";

const { rank, size } = world;
const ROWS = 1003;
const EXACTLY = { exactly: true };

/** Where the shards begin: evenly; unevenly, with the first empty and one of a single row; and all in the middle. */
const CUTS = [
  ranks.map((owner) => Math.floor((owner * ROWS) / size)),
  [0, 0, 1, 700].slice(0, size),
  ranks.map((owner) => (owner > size >> 1 ? ROWS : 0)),
];
const shardOf = (whole, cuts) => world.shard(whole.get(`${cuts[rank]}:${cuts[rank + 1] ?? ROWS}`).copy());

const random = lw.random.generator(1);
const whole = random.normal([ROWS, 5]).add(lw.arange(5)).eval();
const weights = random.uniform([ROWS]).eval();

function checkReductions(x, all, names, optionSets) {
  for (const name of names)
    for (const options of optionSets)
      same(`${name} ${all.dtype} ${JSON.stringify(options)}`, x[name](options), all[name](options));
}

for (const cuts of isSampled ? [CUTS[1]] : CUTS) {
  const [x, w] = [whole, weights].map((each) => shardOf(each, cuts));
  same("its shape", [x.shape, x.size, x.offset, x.dtype], [[ROWS, 5], 5 * ROWS, cuts[rank], whole.dtype]);
  same("gather", x, whole, EXACTLY);
  same("gather on one rank", x.gather({ root: size - 1 }), rank === size - 1 ? whole : undefined, EXACTLY);
  same("reshard", x.reshard().local, lw.arraySplit(whole, size)[rank], EXACTLY);

  const column = weights.get(":", null);
  same(
    "elementwise",
    x.multiply(w.get(":", null)).add([1, 2, 3, 4, 5]).sin(),
    whole.multiply(column).add([1, 2, 3, 4, 5]).sin(),
    EXACTLY,
  );
  same("with a whole array", x.subtract(column), whole.subtract(column), EXACTLY);
  same(
    "with a whole list",
    x.astype("float32").add(column.toArray()),
    whole.astype("float32").add(column.toArray()),
    EXACTLY,
  );
  same("where", x.greater(1).where(x, 0).clip(null, 3), whole.greater(1).where(whole, 0).clip(null, 3), EXACTLY);
  const both = (v, { scale }, shift) => [v * scale + shift, v > 0];
  const mapped = x.map(both, { scale: x }, 0.5);
  for (const [at, expected] of whole.map(both, { scale: whole }, 0.5).entries())
    same("map", mapped[at], expected, EXACTLY);
  same("a write", x.copy().addAssign(x), whole.add(whole), EXACTLY);
  same("standardising", x.subtract(x.mean(0)).divide(x.std(0)), whole.subtract(whole.mean(0)).divide(whole.std(0)));

  const axes = isSampled ? [{ axis: 0 }] : [{}, { axis: 0 }, { axis: -1 }, { axis: [0, 1], keepDims: true }];
  checkReductions(x, whole, ["sum", "mean", "var", "std", "min", "max", "argmin", "argmax"], axes);
  same("a correction", x.var(0, { correction: 1 }), whole.var(0, { correction: 1 }));
  same("a mask", x.mean({ where: x.greater(3) }), whole.mean({ where: whole.greater(3) }));
  same(
    "booleans",
    [x.greater(6).any(), x.greater(-9).all(), x.greater(0).all()],
    [whole.greater(6).any(), true, false],
  );

  same("cov", x.cov(), lw.cov(whole, { rowVar: false }));
  same("corrcoef", x.corrcoef(), lw.corrcoef(whole, { rowVar: false }));
  same("histogram", x.histogram(7).hist, lw.histogram(whole, 7).hist);
  same("Gram matrix", x.transpose().mul(x), whole.T.mul(whole));
  same("with a vector", x.T.mul(w), whole.T.mul(weights));
  same("with a whole matrix", x.mul(whole.get(":5", ":3")), whole.mul(whole.get(":5", ":3")));

  for (const [width, options] of [[1], [3, { constantValues: 7 }], [2, { mode: "edge" }], [2, { mode: "wrap" }]]) {
    const padded = lw.pad(
      whole,
      [
        [width, width],
        [0, 0],
      ],
      options,
    );
    same(
      `halos ${JSON.stringify(options)}`,
      x.withHalos(width, options),
      padded.get(`${x.offset}:${x.offset + x.local.shape[0] + 2 * width}`),
      EXACTLY,
    );
  }
  if (isSampled) continue;

  same("weighted cov", x.cov({ aWeights: w }), lw.cov(whole, { rowVar: false, aWeights: weights }));
  same("cov of a vector", w.cov(), lw.cov(weights));
  for (const options of [
    { bins: [0, 0.1, 0.7], density: true },
    { range: [0, 0.5], weights },
  ]) {
    for (const part of ["hist", "binEdges"])
      same(part, w.histogram(options)[part], lw.histogram(weights, options)[part]);
  }
  same("an inner product", w.T.mul(weights), weights.T.mul(weights));
  for (const dtype of ["int8", "uint64", "float16", "complex64", "bool"]) {
    const all = whole.abs().astype(dtype);
    const names = dtype === "complex64" ? ["sum", "var"] : ["sum", "mean", "std", "max", "argmin"];
    checkReductions(x.abs().astype(dtype), all, names, [{ axis: 0 }]);
    same(
      `products of ${dtype}`,
      x.abs().astype(dtype).T.mul(w.greater(0.5).astype(dtype)),
      all.T.mul(weights.greater(0.5).astype(dtype)),
    );
  }
  // The variance of 10000 + [0, 0.25, 0.5, 0.75] is 0.078125, which float32 loses if shards' means are rounded.
  const offset = lw.arange(ROWS).remainder(4).astype("float32").multiply(0.25).add(10_000);
  same("no cancellation", shardOf(offset, cuts).var(), offset.astype("float64").var().astype("float32"));
  const marked = lw.arange(ROWS, { dtype: "float32" }).set([650, 900], Number.NaN);
  same("the first NaN", [shardOf(marked, cuts).argmax().item(), shardOf(marked, cuts).min().item()], [650, Number.NaN]);
  // So many results that each rank merges only a share of them.
  const wide = random.normal([ROWS, 3001], { dtype: "float32" }).eval();
  checkReductions(shardOf(wide, cuts), wide, ["var", "argmax"], [{ axis: 0 }]);
}

const none = world.shard(lw.zeros([0, 3]));
same(
  "no rows at all",
  [none.sum(0).toArray(), none.mean().item(), none.gather().shape],
  [[0, 0, 0], Number.NaN, [0, 3]],
);
refused(() => none.max(), "ShapeError", /nothing to reduce/);
same("an empty list as a shard", world.shard(rank === size - 1 ? [[1, 2]] : []), [[1, 2]]);

const x = shardOf(whole, CUTS[0]);
refused(() => x.add(lw.zeros([ROWS - 1, 5])), "ShapeError", /\[1002, 5\]/);
refused(() => x.add(x.sum(1)), "ShapeError", /\[1003\]/);
refused(() => x.get(0), "ShapeError", /begin with ":"/);
refused(() => x.mul(x), "ShapeError", /transpose\(\)\.mul\(\)/);
refused(() => x.cov({ rowVar: true }), "TypeError", /rowVar/);
refused(() => x.sum({ axsi: 0 }), "TypeError", /axsi/);
refused(() => x > 0, "TypeError", /gather/);
refused(() => x[0], "TypeError", /Brackets/);
refused(() => whole.add(x), "TypeError", /ShardedArray/);
if (size > 1) {
  const other = shardOf(whole, CUTS[1]);
  refused(() => x.add(other), "ShapeError", /reshard/);
  refused(() => x.T.mul(other), "ShapeError", /reshard/);
  const isOdd = rank === size - 1;
  const turned = x.withLocal(lw.ones([x.local.shape[0], ...(isOdd ? [2, 3] : [3, 2])]));
  refused(() => turned.sum(0), "ShapeError", /\[1003, 3, 2\].*\[1003, 2, 3\]/);
  refused(() => x.var({ correction: Number(isOdd) }), "LanewiseError", /correction: 0.*correction: 1/);
  refused(() => x.histogram({ bins: 2, range: [0, isOdd ? 100 : 10] }), "LanewiseError", /^histogram: .*must match/);
  refused(() => x.halos(isOdd ? -1 : 1), "RangeError", /width/);
  const doomed = x.copy();
  if (isOdd) doomed.dispose();
  refused(() => doomed.sum(), "LanewiseError", /disposed/);
  same("after reshard", x.add(other.reshard(x.counts)), whole.add(whole), EXACTLY);
}

const folder = process.argv[2];
const cube = lw.arange(7 * 3 * 2, { dtype: "int16" }).reshape([7, 3, 2]);
const files = { rows: whole, fortran: cube.T.copy().T, short: cube.get(":2"), empty: cube.get(":0") };
if (rank === 0) for (const [name, x] of Object.entries(files)) lw.save(join(folder, `${name}.npy`), x);
world.barrier();
for (const [name, x] of Object.entries(files))
  same(`load ${name}`, world.load(join(folder, `${name}.npy`)).local, lw.arraySplit(x, size)[rank], EXACTLY);
same(
  "load as another dtype",
  world.load(join(folder, "fortran.npy"), { dtype: "float32" }),
  cube.astype("float32"),
  EXACTLY,
);
if (size > 1)
  refused(() => world.load(join(folder, rank === 0 ? "rows.npy" : "short.npy")), "DTypeError", /must match/);
report();
