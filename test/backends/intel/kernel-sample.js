// Runs kernels for each operation, dtype and schedule on the oneAPI stand-in, which leaves their modules in the folder
// STAND_IN_MODULES. Prints the case that made each module. Takes the elementwise functions' arities, as JSON.
import { readdirSync } from "node:fs";
import * as lw from "../../../dist/index.js";

const ARITIES = JSON.parse(process.argv[2]);
const IS_FULL = process.env.LANEWISE_TEST_FULL === "1";

lw.setDefaultDevice("oneapi");
const FLOATS = process.env.STAND_IN_FLOAT64 === "0" ? ["float32"] : ["float32", "float64"];
const NON_FLOATS = ["bool", ...[8, 16, 32, 64].flatMap((bits) => [`int${bits}`, `uint${bits}`])];
const DTYPES = [...FLOATS, ...NON_FLOATS];
const ATOMIC_INTEGERS = ["int32", "uint32", "int64", "uint64"];

/** An array in memory, which a constant would not be. */
const ones = (shape, dtype = "float32") => lw.array(Array(shape.reduce((a, b) => a * b, 1)).fill(1), { shape, dtype });
const indices = () => lw.array([2, 0, -1], { dtype: "int32" });
const inTurn = (items, turn, count) =>
  Array.from({ length: count }, (_, at) => items[(turn * count + at) % items.length]);
const cases = (items, make) => items.map((item) => [String(item), () => make(...[item].flat())]);
const pairs = (rows, columnsOf) => rows.flatMap((row, turn) => columnsOf(row, turn).map((column) => [row, column]));

const apply = (name, dtype) =>
  Reflect.get(lw, name)(...Array.from({ length: ARITIES[name] }, () => ones([100], dtype)));

function dtypesFor(name, turn) {
  const isDefined = (dtype) => {
    try {
      return Boolean(apply(name, dtype));
    } catch (error) {
      if (error instanceof lw.DTypeError) return false;
      throw error;
    }
  };
  return [...FLOATS.filter(isDefined), ...inTurn(NON_FLOATS.filter(isDefined), turn, 2)];
}

const AXES = [[0], [1], [2], [0, 1], [0, 2], [1, 2], [0, 1, 2]];
const spreads = (shape, dtype) =>
  pairs(["mean", "var", "std"], () => AXES).map(([name, axis]) => [
    `${name} of ${dtype} [${shape}] along [${axis}]`,
    () => ones(shape, dtype)[name]({ axis }),
  ]);

function launch(body, shape, ...args) {
  lw.kernel(body).launch(shape, ...args);
  return args[0];
}
const GROUPS = { groups: 2, threads: 64 };

function shared(t, x) {
  const parts = t.shared("float32", t.groupSize.x);
  parts[t.local.x] = x[t.global.x];
  for (let half = t.groupSize.x >> 1; half > 0; half >>= 1) {
    t.barrier();
    if (t.local.x < half) parts[t.local.x] += parts[t.local.x + half];
  }
  if (t.local.x === 0) t.atomicAdd(parts, 1, parts[0]);
  t.barrier();
  x[t.global.x] = parts[1];
}

function atomics(t, x) {
  const v = x[8 + t.global.x];
  t.atomicAdd(x, 0, t.atomicSub(x, 1, v));
  t.atomicMin(x, 2, t.atomicMax(x, 3, v));
  t.atomicExchange(x, 4, v);
}

function bitwiseAtomics(t, x) {
  const v = x[8 + t.global.x];
  t.atomicAnd(x, 0, t.atomicOr(x, 1, v));
  t.atomicXor(x, 2, t.atomicCompareExchange(x, 3, v, 2));
}

function subgroups(t, x) {
  const v = x[t.global.x];
  const moved = t.shuffle(v, 3) + t.shuffleUp(v, 1) + t.shuffleDown(v, 2) + t.shuffleXor(v, 4);
  const votes = (t.subgroupAny(v > t.lane) ? 1 : 0) + (t.subgroupAll(v > 0) ? 1 : 0);
  x[t.global.x] = moved + votes + t.subgroupSum(v) + t.subgroupMin(v) + t.subgroupMax(v);
}

function printsAndChecks(t, x) {
  const recent = new Float32Array(8);
  for (let i = 0; i < x.length; i++) recent[i % 8] += x[i];
  if (recent[t.global.x % 8] < 0) t.print("negative", t.global.x, recent[0]);
  if (x[t.global.x] > 5) throw new Error(`too large: ${x[t.global.x]}`);
  x[t.global.x] = recent[1] > 1000 ? 2 : x[t.global.x];
}

const REDUCTIONS = ["sum", "prod", "min", "max", "argmin", "argmax", "any", "all", "mean", "var", "std"];

/** Each group of cases, and how many of them the short sample takes. */
const SAMPLE = {
  elementwise: [cases(pairs(Object.keys(ARITIES), dtypesFor), apply), 4],
  where: [cases(DTYPES, (dtype) => lw.where(ones([99], "bool"), ones([99], dtype), ones([99], dtype).flip())), 0],
  cast: [
    cases(
      pairs(DTYPES, (from, turn) => [...FLOATS, ...inTurn(NON_FLOATS, turn, 1)].filter((to) => to !== from)),
      (from, to) => ones([100], from).astype(to),
    ),
    1,
  ],
  range: [cases([...FLOATS, "int32", "int64"], (dtype) => lw.arange(100, { dtype })), 0],
  transpose: [cases(DTYPES, (dtype) => ones([70, 90], dtype).T.copy()), 1],
  gather: [cases(DTYPES, (dtype) => ones([5, 7], dtype).get(indices())), 1],
  scatter: [cases(DTYPES, (dtype) => ones([5, 7], dtype).set(indices(), ones([3, 7], dtype))), 1],
  reduce: [
    cases(
      pairs(REDUCTIONS, (_, turn) => [...FLOATS, ...inTurn(NON_FLOATS, turn, 2)]).map((pair, turn) => [
        ...pair,
        turn % 2,
      ]),
      (name, dtype, axis) => ones([300, 70], dtype)[name](axis),
    ),
    2,
  ],
  "small spread": [[...FLOATS, "int64"].flatMap((dtype) => spreads([10, 1, 2], dtype)), 4],
  "large spread": [FLOATS.flatMap((dtype) => spreads([40, 50, 300], dtype)), 1],
  product: [cases(DTYPES, (dtype) => ones([70, 20], dtype).matmul(ones([20, 90], dtype))), 1],
  "batched product": [cases(FLOATS, (dtype) => ones([3, 20, 30], dtype).matmul(ones([3, 30, 20], dtype))), 0],
  "split product": [cases(FLOATS, (dtype) => ones([5000, 20], dtype).T.matmul(ones([5000, 20], dtype))), 0],
  scan: [cases([...FLOATS, "int32"], (dtype) => ones([9, 40], dtype).scan((s, v) => s / 2 + v, 0, { axis: 1 })), 1],
  "fold in order": [cases([...FLOATS, "int32"], (dtype) => ones([40], dtype).reduce((s, v) => s / 2 + v, 0)), 0],
  "parallel fold": [cases([...FLOATS, "int32"], (dtype) => ones([4000], dtype).reduce((s, v) => s + v * v, 0)), 0],
  "shared memory": [cases(["float32"], (dtype) => launch(shared, GROUPS, ones([128], dtype))), 1],
  atomics: [cases([...FLOATS, ...ATOMIC_INTEGERS], (dtype) => launch(atomics, { size: 9 }, ones([17], dtype))), 1],
  "bitwise atomics": [cases(ATOMIC_INTEGERS, (dtype) => launch(bitwiseAtomics, { size: 9 }, ones([17], dtype))), 0],
  subgroups: [cases([...FLOATS, "int32", "uint8"], (dtype) => launch(subgroups, GROUPS, ones([128], dtype))), 1],
  "partial subgroup": [
    cases(["float32"], (dtype) => launch(subgroups, { groups: 1, threads: 40 }, ones([40], dtype))),
    0,
  ],
  "print and checks": [cases(FLOATS, (dtype) => launch(printsAndChecks, { size: 16 }, ones([16], dtype))), 1],
};

const spread = (all, count) =>
  Array.from({ length: count }, (_, at) => all[Math.floor(((at + 0.5) * all.length) / count)]);

const modules = {};
for (const [group, [all, count]] of Object.entries(SAMPLE)) {
  for (const [name, compute] of IS_FULL ? all : spread(all, count)) {
    compute().eval();
    lw.synchronize();
    const files = readdirSync(process.env.STAND_IN_MODULES).filter((file) => file.endsWith(".spv"));
    for (const file of files) modules[file] ??= `${group}: ${name}`;
  }
}
console.log(JSON.stringify(modules));
