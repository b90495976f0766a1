import { agree } from "./digest.js";
import { sizeOf, TYPED_ARRAYS } from "./inputs.js";

/** Checks each row's results against each other, and sets our time beside the peers'. A ratio over 1 means we lead. */
export function compare(workloads, peers, outcomes) {
  const rivals = rivalsAmong(peers);
  const rows = workloads.map((workload) => compareRow(workload, outcomes, rivals));
  const means = {};
  for (const suite of new Set(rows.map((row) => row.suite))) {
    means[suite] = {};
    for (const title of Object.keys(rivals)) {
      const ratios = rows.flatMap((row) => (row.suite === suite && !row.apart && row.ratios[title]?.ratio) || []);
      if (ratios.length > 0) means[suite][title] = { ratio: geometricMean(ratios), rows: ratios.length };
    }
  }
  return { rivals: Object.keys(rivals), rows, means };
}

/** The sets of peers whose best we are compared with: the first alone, all those in Python, and each group. */
function rivalsAmong(peers) {
  if (peers.length === 0) return {};
  const rivals = { [peers[0].name]: [peers[0].name] };
  if (peers.length === 1) return rivals;
  // The JavaScript libraries have a target of their own.
  rivals["best peer"] = peers.filter(({ group }) => group !== "JavaScript").map(({ name }) => name);
  for (const { name, group } of peers) if (group) rivals[`best ${group}`] = [...(rivals[`best ${group}`] ?? []), name];
  return rivals;
}

function compareRow(workload, outcomes, rivals) {
  const { name, suite, inputs, streams, apart, against } = workload;
  const results = Object.entries(outcomes).map(([side, { rows }]) => [side, rows[name] ?? {}]);
  const [checkedAgainst, reference] = results.find(([side, { digest }]) => side !== "lanewise" && digest) ?? [];
  const sides = Object.fromEntries(
    results.map(([side, { digest, ...result }]) => {
      const differs = digest && reference && !agree(digest, reference.digest, workload);
      return [side, differs ? { ...result, error: `its result differs from ${checkedAgainst}'s` } : result];
    }),
  );

  const timeOf = (side) => (sides[side].error ? undefined : sides[side].milliseconds);
  const ours = timeOf("lanewise");
  const ratios = {};
  for (const [title, members] of Object.entries(rivals)) {
    const [best] = members.filter(timeOf).sort((a, b) => timeOf(a) - timeOf(b));
    if (ours && best) ratios[title] = { peer: best, ratio: timeOf(best) / ours };
  }
  const bytes = ours && streams ? bytesMoved(inputs, outcomes.lanewise.rows[name].digest.size) : undefined;
  const gigabytesPerSecond = bytes && bytes / ours / 1e6;
  const total = against?.reduce((sum, other) => sum + outcomes.lanewise.rows[other]?.milliseconds, 0);
  const own = total && ours ? { against, ratio: total / ours } : undefined;
  return {
    name,
    suite,
    inputs: inputs.map(({ shape, dtype, view }) => ({ shape, dtype, view })),
    apart,
    own,
    checkedAgainst,
    sides,
    ratios,
    gigabytesPerSecond,
  };
}

function bytesMoved(inputs, outputSize) {
  const elements = inputs.reduce((sum, { shape }) => sum + sizeOf(shape), outputSize);
  return elements * TYPED_ARRAYS[inputs[0].dtype].BYTES_PER_ELEMENT;
}

function geometricMean(values) {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}
