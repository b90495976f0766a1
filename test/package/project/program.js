// Uses each dependency that the library loads on first use.
import { writeFileSync } from "node:fs";
import { CpuArray, loadCsv, loadNpz, saveNpz } from "lanewise";

const x = new CpuArray([1, 2, 3, 4], { shape: [2, 2] });
const product = x.transpose().mul(x);
const flat = (array) => [...array.toTypedArray()];

let errorName;
try {
  x.add([1, 2, 3]);
} catch (error) {
  errorName = error.name;
}

saveNpz("x.npz", { x }, { compressed: true });
writeFileSync("x.csv", "5,6\n7,8\n");

console.log(
  JSON.stringify({
    product,
    corner: product.toNdarray().get(1, 1),
    mapped: flat(x.map((value) => (value > 2 ? value * 10 : value))),
    fromNpz: flat(loadNpz("x.npz").x),
    fromCsv: flat(loadCsv("x.csv").data),
    className: product.constructor.name,
    errorName,
  }),
);
