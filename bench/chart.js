// Draws one suite of a report as bars, on a scale of doublings.

const [WIDTH, LABELS, LINE, TOP, MARGIN] = [720, 130, 20, 44, 150];
const COLOURS = { ahead: "#2a7f62", behind: "#b5482f", ink: "#222", grid: "#ccc" };

export function chartOf({ rows, means }, suite, rival) {
  const bars = rows.flatMap(({ name, suite: own, apart, ratios }) =>
    own === suite && !apart && ratios[rival] ? { name, ...ratios[rival] } : [],
  );
  const doublings = bars.map(({ ratio }) => Math.log2(ratio));
  const [least, most] = [Math.floor(Math.min(0, ...doublings)), Math.ceil(Math.max(1, ...doublings))];
  const x = (doubling) => (LABELS + ((doubling - least) / (most - least)) * (WIDTH - LABELS - MARGIN)).toFixed(1);
  const bottom = TOP + LINE * bars.length;
  const text = (left, base, words, anchor = "start") =>
    `<text x="${left}" y="${base}" text-anchor="${anchor}">${words}</text>`;

  const grid = Array.from({ length: most - least + 1 }, (_, at) => least + at).map(
    (doubling) =>
      `<path d="M${x(doubling)} ${TOP - 4}V${bottom}" stroke="${doubling === 0 ? COLOURS.ink : COLOURS.grid}"/>` +
      text(x(doubling), bottom + 16, `${2 ** doubling}×`, "middle"),
  );
  const drawn = bars.map(({ name, ratio, peer }, at) => {
    const [top, from, to] = [TOP + LINE * at, Math.min(0, doublings[at]), Math.max(0, doublings[at])];
    const bar = `<path d="M${x(from)} ${top + 7}H${x(to)}" stroke-width="14" stroke="${ratio < 1 ? COLOURS.behind : COLOURS.ahead}"/>`;
    return text(LABELS - 8, top + 11, name, "end") + bar + text(+x(to) + 6, top + 11, `${ratio.toFixed(2)}× ${peer}`);
  });
  const title = `Lanewise's speed against each row's ${rival}. Geometric mean: ${means[suite][rival].ratio.toFixed(2)}×`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 26}" font-family="sans-serif" font-size="12" fill="${COLOURS.ink}">`,
    `<title>${title}</title><rect width="100%" height="100%" fill="#fff"/>`,
    text(LABELS, 22, title),
    ...grid,
    ...drawn,
    "</svg>\n",
  ].join("\n");
}
