// The share of each loop's time that goes to the collections which Lanewise forces, beside a JavaScript heap of 500 MB.
// Usage: node --expose-gc bench/applications/large-heap.js [NAME]
const SECONDS = 12;

// Lanewise uses the global collector if there is one, so this sees each of its collections.
let collectingMs = 0;
const collect = globalThis.gc;
globalThis.gc = (...options) => {
  const start = performance.now();
  collect(...options);
  collectingMs += performance.now() - start;
};
const lw = await import("lanewise");

const heap = [];
while (process.memoryUsage().heapUsed < 500e6)
  for (let id = 0; id < 1e5; id++) heap.push({ id, name: `n${id}`, tags: [id] });

const zeros = (...shape) => lw.zeros(shape).eval();

function successors(length) {
  let x = zeros(length);
  return () => (x = x.add(1).eval());
}

/** These arrays outlive young collections. */
function keepingLast(count, length) {
  const [x, kept] = [zeros(length), []];
  return (round) => (kept[round % count] = x.add(round).eval());
}

const LOOPS = {
  "x = x + 1, 128 B": () => successors(16),
  "x = x + 1, 1 MB": () => successors(2 ** 17),
  "x = x + 1, 64 MB": () => successors(2 ** 23),
  standardising() {
    const data = new Float64Array(80_000);
    return () => {
      const x = lw.array(data, { shape: [-1, 8] });
      x.subtract(x.mean(0)).divide(x.std(0)).sum().item();
    };
  },
  "filling rows"() {
    const table = zeros(5000, 1000);
    return (round) => table.set((round % 4999) + 1, table.get(round % 4999).add(1));
  },
  "a stencil"() {
    const u = zeros(1024, 1024);
    return () => u.set("1:-1", u.get(":-2").add(u.get("2:")).multiply(0.5));
  },
  "keeping the last 4 of 64 MB": () => keepingLast(4, 2 ** 23),
  "keeping the last 64 of 8 MB": () => keepingLast(64, 2 ** 20),
  "keeping the last 20,000 of 128 B": () => keepingLast(20_000, 16),
};

for (const [name, start] of Object.entries(LOOPS).filter(([name]) => name.includes(process.argv[2] ?? ""))) {
  const step = start();
  step(0);
  collect();
  collectingMs = 0;
  const begun = performance.now();
  let mostBytes = 0;
  for (let round = 1; performance.now() - begun < 1000 * SECONDS; round++) {
    step(round);
    if (round % 16 > 0) continue;
    lw.synchronize();
    mostBytes = Math.max(mostBytes, lw.stats().liveBytes);
  }
  const percent = (100 * collectingMs) / (performance.now() - begun);
  console.log(`${name.padEnd(34)} ${percent.toFixed(1).padStart(5)}%  at most ${Math.round(mostBytes / 2 ** 20)} MB`);
}
console.log(`The heap had ${heap.length} records.`);
