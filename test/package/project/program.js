import { CpuArray } from "lanewise";

const x = new CpuArray([1, 2, 3, 4], { shape: [2, 2] });
const product = x.transpose().mul(x);

let errorName;
try {
  x.add([1, 2, 3]);
} catch (error) {
  errorName = error.name;
}

const corner = product.toNdarray().get(1, 1);
console.log(JSON.stringify({ product, corner, className: product.constructor.name, errorName }));
