/** The same job as careful plain JavaScript: three passes over a row-major typed array, and half of the products. */
export function plainCovariance(table, width) {
  const count = table.length / width;

  const means = new Float64Array(width);
  for (let row = 0; row < table.length; row += width) {
    for (let i = 0; i < width; i++) means[i] += table[row + i];
  }
  for (let i = 0; i < width; i++) means[i] /= count;

  const scales = new Float64Array(width);
  for (let row = 0; row < table.length; row += width) {
    for (let i = 0; i < width; i++) {
      const deviation = table[row + i] - means[i];
      scales[i] += deviation * deviation;
    }
  }
  for (let i = 0; i < width; i++) scales[i] = Math.sqrt(count / scales[i]);

  const sums = new Float64Array(width * width);
  const z = new Float64Array(width);
  for (let row = 0; row < table.length; row += width) {
    for (let i = 0; i < width; i++) {
      z[i] = (table[row + i] - means[i]) * scales[i];
      for (let j = 0; j <= i; j++) sums[i * width + j] += z[i] * z[j];
    }
  }
  for (let i = 0; i < width; i++) {
    for (let j = 0; j < i; j++) sums[j * width + i] = sums[i * width + j];
  }
  return sums.map((sum) => sum / count);
}
