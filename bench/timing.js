/** The median of the times that `sample` returns in about `seconds`: of three at least, unless it is very slow. */
export async function medianTime(seconds, sample) {
  const times = [];
  const start = performance.now();
  do times.push(await sample());
  while (performance.now() - start < 1000 * seconds * (times.length < 3 ? 5 : 1));
  return times.sort((a, b) => a - b)[(times.length - 1) >> 1];
}
