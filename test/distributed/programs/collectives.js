// Every rank can work out what every other gives, so the expected values need no communication.
import * as lw from "lanewise";
import { isSampled, ranks, refused, report, same, world } from "./checking.js";

const { rank, size } = world;
const [last, next, previous] = [size - 1, (rank + 1) % size, (rank + size - 1) % size];
const total = (values) => values.reduce((sum, value) => sum + value, 0);

same("numbers", world.allReduce(rank + 1), total(ranks) + size);
same("lists", world.allReduce([rank, 1 - rank], "max"), [last, 1]);
same("an option", world.allReduce([rank + 1], { op: "mean" }), [(size + 1) / 2]);
same("NaN wins", world.allReduce([rank === last ? Number.NaN : 1, rank], "min"), [Number.NaN, 0]);
same("unsigned", world.allReduce(Uint32Array.of(rank === last ? 2 ** 32 - 1 : 1), "max"), [2 ** 32 - 1]);
same("bytes wrap", world.allReduce(Uint8Array.of(200)), [(200 * size) % 256]);
same("nothing", world.allReduce(lw.zeros([0, 2])), lw.zeros([0, 2]));

const DTYPES = ["float32", "int64", "float16", "complex128", "bool", "int8", "uint32", "uint64", "bfloat16", "float64"];
const partOf = (owner, length, dtype) =>
  lw
    .arange(2 * length)
    .add(owner)
    .remainder(3 + owner)
    .reshape([2, length])
    .astype(dtype).T;

// The longer arrays are shared out to be merged.
for (const length of [12, 20_001]) {
  for (const dtype of isSampled ? DTYPES.slice(0, 3) : DTYPES) {
    const x = partOf(rank, length, dtype);
    const stack = lw.stack(ranks.map((owner) => partOf(owner, length, dtype)));
    const operations = dtype.startsWith("complex") || isSampled ? ["sum", "prod"] : ["sum", "prod", "min", "any"];
    for (const op of operations) {
      const expected = stack[op](0, op === "sum" || op === "prod" ? { dtype } : {});
      same(`allReduce ${op} ${dtype}`, world.allReduce(x, op), expected, { exactly: true });
      same(`reduceScatter ${op} ${dtype}`, world.reduceScatter(x, op), lw.arraySplit(expected, size)[rank], {
        exactly: true,
      });
    }
    same(`broadcast ${dtype}`, world.broadcast(rank === last ? x : null, last), stack.get(last), { exactly: true });
    same(`allGather ${dtype}`, world.allGather(x), stack.reshape([-1, 2]), { exactly: true });
    world.send(x, next);
    same(`a ring of ${dtype}`, world.receive(previous), stack.get(previous), { exactly: true });
    same("the input is as it was", x, stack.get(rank), { exactly: true });
  }
}

const ramp = lw.arange(2 ** 20 + 1).astype("float64");
same("a long sum", world.allReduce(ramp.add(rank)), ramp.multiply(size).add(total(ranks)), { exactly: true });
same("fewer rows than ranks", world.reduceScatter([[1, 2]]), rank === 0 ? [[size, 2 * size]] : []);
const rowsOf = (owner) => Array.from({ length: owner % 3 }, () => [owner, 7]);
same("uneven and empty rows", world.allGather(rowsOf(rank)), ranks.flatMap(rowsOf));
same("one number each", world.allGather(rank), ranks);
same("a 0-d array", world.broadcast(lw.array(rank + 5)), 5);
same("the root's device", world.broadcast(lw.array([1], { device: "cpu" })).device.kind, "cpu");

const changing = lw.arange(100_000).eval();
for (let round = 0; round < 3; round++) {
  world.send(changing, next);
  changing.addAssign(1);
}
world.send(lw.zeros([3, 0]), next);
world.barrier();
for (let round = 0; round < 3; round++)
  same("sends are copies, in order", world.receive(previous).item(-1), 99_999 + round);
same("an empty message", world.receive(previous).shape, [3, 0]);

// Here the receiver is waiting already.
if (rank === 0 && size > 1) {
  await new Promise((resume) => setTimeout(resume, 300));
  world.send(changing.get("::2"), last);
}
if (rank === last && size > 1) same("an awaited message", world.receive(0), changing.get("::2"));

refused(() => world.send([1], size), "RangeError", /is not a rank/);
refused(() => world.send([1], next, 7), "TypeError", /no tags/);
refused(() => world.receive(rank), "LanewiseError", /has sent itself nothing/);
refused(() => world.allReduce([1], "median"), "TypeError", /"median"/);
if (size > 1) {
  const isOdd = rank === last;
  const oddOne = new RegExp(`rank ${last}`);
  refused(
    () => world.allReduce(lw.zeros([isOdd ? 3 : 2])),
    "ShapeError",
    /rank 0 has the shape \[2\], but rank \d has the shape \[3\]/,
  );
  refused(() => world.allReduce(lw.zeros([2], { dtype: isOdd ? "int8" : "float32" })), "DTypeError", oddOne);
  refused(() => world.allReduce([1], isOdd ? "min" : "max"), "LanewiseError", /"max".*"min"/);
  refused(() => world.broadcast([1], rank), "LanewiseError", /the root 0.*the root 1/);
  refused(() => world.shard(lw.zeros([2, isOdd ? 3 : 4])), "ShapeError", /\[…, 4\].*\[…, 3\]/);
  refused(() => world.shard(lw.zeros([2], { dtype: isOdd ? "int8" : "float32" })), "DTypeError", oddOne);
  refused(() => world.shard(isOdd ? [[1], [2, 3]] : [[1]]), "ShapeError", /./);
  refused(() => (isOdd ? world.barrier() : world.allReduce(1)), "LanewiseError", /same calls, in the same order/);
  refused(() => world.allReduce(lw.arange(3).get(lw.array([isOdd ? 9 : 0]))), "IndexError", /9/);
  refused(() => world.allGather(lw.zeros([isOdd ? 2 ** 45 : 1])), "OutOfMemoryError", /Cannot allocate/);
}
same("the world still works", world.allReduce(1), size);
report();
