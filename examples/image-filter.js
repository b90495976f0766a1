// Blurs a picture and finds its edges. ndarray-pixels decodes and encodes it, and Lanewise takes and gives its arrays.
// The sample is the GIMP project's mascot, Wilber, from the vega-datasets package.
// Usage: node examples/image-filter.js [PNG or JPEG file]
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as lw from "lanewise";
import { getPixels } from "ndarray-pixels";
import { fire, savePicture } from "./picture.js";

const BELL = [1, 4, 6, 4, 1].map((weight) => weight / 16);
const SLOPE = [-1, -2, 0, 2, 1].map((weight) => weight / 8);

/** Weighs each pixel's neighbours down the columns, and then along the rows. Each pass is one kernel. */
function filter(image, down, along) {
  const pass = (x, weights) => {
    const [length, reach] = [x.shape[0], weights.length >> 1];
    const padded = x.get(lw.arange(-reach, length + reach).clip(0, length - 1));
    return weights.map((weight, at) => padded.get(`${at}:${at + length}`).multiply(weight)).reduce((a, b) => a.add(b));
  };
  return pass(pass(image, down).swapaxes(0, 1), along).swapaxes(0, 1);
}

const file = process.argv[2] ?? new URL("../data/gimp.png", import.meta.resolve("vega-datasets"));
const pixels = await getPixels(readFileSync(file), /\.jpe?g$/i.test(file) ? "image/jpeg" : "image/png");

// An ndarray goes in as it is, with any strides. This one is [width, height, 4], and is laid on white.
const rgba = lw.array(pixels, { dtype: "float32" }).transpose([1, 0, 2]);
const image = rgba.get("...", ":3").subtract(255).multiply(rgba.get("...", "3:").divide(255)).add(255);

const blurred = filter(image, BELL, BELL);
const grey = image.mean(2);
const edges = lw.hypot(filter(grey, SLOPE, BELL), filter(grey, BELL, SLOPE));

const panels = lw.concat([image, blurred, fire(edges.divide(edges.max().maximum(1)))], 1);
const zoom = Math.ceil(400 / image.shape[0]);
await savePicture("image-filter", panels.repeat(zoom, 0).repeat(zoom, 1));

// The same blur as one sum over each pixel's square, straight from the ndarray.
const [width, height] = pixels.shape;
const result = blurred.toNdarray();
for (let at = 0; at < width * height; at++) {
  const [x, y, channel] = [at % width, Math.floor(at / width), at % 3];
  let sum = 255;
  for (let k = 0; k < 25; k++) {
    const [i, j] = [k % 5, Math.floor(k / 5)];
    const near = [Math.min(Math.max(x + i - 2, 0), width - 1), Math.min(Math.max(y + j - 2, 0), height - 1)];
    sum += (BELL[i] * BELL[j] * (pixels.get(...near, channel) - 255) * pixels.get(...near, 3)) / 255;
  }
  assert.ok(Math.abs(result.get(y, x, channel) - sum) < 1e-3, `The pixel at ${x}, ${y} should be ${sum}.`);
}
console.log(`${width * height} pixels on ${image.device.kind} agree with plain JavaScript.`);
