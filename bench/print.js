const figure = (value) => (value >= 100 ? value.toFixed(0) : value.toPrecision(3));

const describe = (input) => input && [input.shape.join("×"), input.dtype, input.view].filter(Boolean).join(" ");

export function printReport(report) {
  console.log(`\n${report.machine}; ${report.size} sizes, seed ${report.seed}`);
  for (const [name, { version, missing }] of Object.entries(report.sides)) {
    console.log(`  ${name} ${missing ? `is missing: ${missing}` : version}`);
  }
  for (const [suite, means] of Object.entries(report.means)) {
    const rows = report.rows.filter((row) => row.suite === suite);
    printTimes({ ...report, suite, rows });
    printRatios({ ...report, rows, means });
  }
  printNotes(report);
}

function printTimes({ sides, suite, rows }) {
  const present = Object.keys(sides).filter((name) => rows.some((row) => Object.keys(row.sides[name]).length > 0));
  const cell = ({ milliseconds, error }) => {
    if (error) return "failed";
    if (milliseconds === undefined) return "";
    return milliseconds < 0.1 ? `${figure(milliseconds * 1000)} µs` : figure(milliseconds);
  };
  printTable([
    [`${suite}: median, ms`, "first input", ...present],
    ...rows.map((row) => [row.name, describe(row.inputs[0]), ...present.map((name) => cell(row.sides[name]))]),
  ]);
}

function printRatios({ rivals, rows, means }) {
  const cell = (title, { ratio, peer }) => `${title === peer ? "" : `${peer} `}${ratio.toFixed(2).padStart(6)}×`;
  printTable([
    ["Our speed", "launches", "GB/s", ...rivals.map((title) => `to ${title}`)],
    ...rows.map(({ name, sides, gigabytesPerSecond, ratios }) => [
      name,
      sides.lanewise.launches?.toString(),
      gigabytesPerSecond && figure(gigabytesPerSecond),
      ...rivals.map((title) => ratios[title] && cell(title, ratios[title])),
    ]),
    ["geometric mean", "", "", ...rivals.map((title) => means[title] && `${means[title].ratio.toFixed(2)}×`)],
  ]);
}

function printNotes({ rows, bareNodeMilliseconds, compilations }) {
  const names = (isWanted) => rows.flatMap((row) => (isWanted(row) ? row.name : [])).join(", ");
  const [apart, unchecked] = [names((row) => row.apart), names((row) => !row.checkedAgainst)];
  console.log();
  if (apart) console.log(`Not in the means: ${apart}.`);
  for (const { name, own } of rows) {
    if (own) console.log(`${name} runs at ${own.ratio.toFixed(2)}× the speed of our ${own.against.join(" + ")}.`);
  }
  if (bareNodeMilliseconds) console.log(`Bare Node starts in ${figure(bareNodeMilliseconds)} ms.`);
  if (compilations) {
    const { calls, first, second } = compilations;
    console.log(
      `Kernels compiled for ${calls} maps of an inline function: ${first}, and ${second} in a second process.`,
    );
  }
  console.log(unchecked ? `No peer's result to check against: ${unchecked}.` : "Every row was checked against a peer.");
  for (const { name, sides } of rows) {
    for (const [side, { error }] of Object.entries(sides)) if (error) console.log(`${side} failed ${name}: ${error}`);
  }
}

export function printTable(lines) {
  const widths = lines[0].map((_, column) => Math.max(...lines.map((line) => (line[column] ?? "").length)));
  const pad = (text = "", column) => (column === 0 ? text.padEnd(widths[0]) : text.padStart(widths[column]));
  console.log(`\n${lines.map((line) => line.map(pad).join("  ").trimEnd()).join("\n")}`);
}
