// Multiplies matrices in tiles, which each group of threads loads into shared memory once and reads 16 times.
// This shows shared memory and barriers. For real work, a.mul(b) is faster.
// Usage: node examples/tiled-matmul.js [side]
import assert from "node:assert/strict";
import * as lw from "lanewise";

const tiledProduct = lw.kernel(function tiledProduct(t, a, b, c) {
  // The size of a group is a constant to the compiler, so it can size shared arrays.
  const tile = t.groupSize.x;
  const left = t.shared("float32", tile * tile);
  const right = t.shared("float32", tile * tile);
  const { x, y } = t.local;
  const { x: column, y: row } = t.global;
  const [rows, depth] = a.shape;
  const columns = b.shape[1];

  // Threads beyond the edge stay in the loop, because every thread of a group must reach each barrier.
  let sum = 0;
  for (let start = 0; start < depth; start += tile) {
    left[y * tile + x] = row < rows && start + x < depth ? a.get(row, start + x) : 0;
    right[y * tile + x] = column < columns && start + y < depth ? b.get(start + y, column) : 0;
    t.barrier();
    for (let k = 0; k < tile; k++) sum += left[y * tile + k] * right[k * tile + x];
    t.barrier();
  }
  if (row < rows && column < columns) c.set(row, column, sum);
});

const TILE = 16;
const side = Number(process.argv[2] ?? 300);
const [rows, depth, columns] = [side, side + 3, side + 7];
const a = Float32Array.from({ length: rows * depth }, (_, i) => Math.sin(i));
const b = Float32Array.from({ length: depth * columns }, (_, i) => Math.cos(i * i));

const c = lw.empty([rows, columns], { dtype: "float32" });
tiledProduct.launch(
  { groups: [Math.ceil(columns / TILE), Math.ceil(rows / TILE)], threads: [TILE, TILE] },
  lw.array(a, { shape: [rows, depth] }),
  lw.array(b, { shape: [depth, columns] }),
  c,
);

for (const [i, row] of c.toArray().entries()) {
  for (const [j, element] of row.entries()) {
    let sum = 0;
    for (let k = 0; k < depth; k++) sum += a[i * depth + k] * b[k * columns + j];
    assert.ok(Math.abs(element - sum) < 1e-6 * depth, `c[${i}, ${j}] is ${element}, not ${sum}.`);
  }
}
console.log(c);
console.log(`${c.size} elements on ${c.device.kind} agree with plain JavaScript.`);
