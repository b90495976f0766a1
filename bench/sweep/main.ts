import { writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { setTimeout } from "node:timers/promises";
import { program } from "commander";
import * as lw from "lanewise";
import { type Arguments, type Case, casesOf, TOPICS } from "../../test/numpy/harness/case.ts";
import { NO_PYTHON, PYTHON, startNumpy } from "../../test/numpy/harness/python.ts";
import { Sized } from "../../test/numpy/harness/sized.ts";
import { type Cost, type Effort, forgetInputs, measureNumpy, measureOurs } from "./measure.ts";
import { LARGE, printReport, type Row, type Setting, speedOf } from "./report.ts";

function positive(text: string): number {
  return Number(text) > 0 ? Number(text) : program.error(`Expected a positive number, not "${text}".`);
}

program
  .name("bench:sweep")
  .description("Times every function beside NumPy, on the cases of test/numpy.")
  .argument("[names...]", "functions, by the start of their names, or topics (default: all)")
  .option("--device <device>", "where Lanewise runs", "cpu")
  .option("--sizes <counts>", "numbers of elements; s marks strided inputs", "100,1e4,1e4s,1e6,1e6s,1e7")
  .option("--seconds <seconds>", "how long each side repeats each call", positive, 0.008)
  .option("--json <file>", "also write the report to a file")
  .parse();

const options = program.opts();
const settings: Setting[] = options.sizes
  .split(",")
  .map((size: string) => ({ elements: positive(size.replace(/s$/, "")), isStrided: size.endsWith("s") }));
if (!PYTHON) program.error(NO_PYTHON);
lw.setDefaultDevice(options.device);

const wishes = program.args;
const topics = wishes.length > 0 && wishes.every((wish) => TOPICS.includes(wish)) ? wishes : TOPICS;
const timeable = (
  await Promise.all(topics.map(async (topic) => (await casesOf(topic)).map((each) => ({ ...each, topic }))))
)
  .flat()
  .filter(({ timed }) => timed);
const matches = ({ name, topic }: (typeof timeable)[number], wish: string) =>
  topic === wish || name.startsWith(wish) || name.includes(`.${wish}`);
const unknown = wishes.find((wish) => !timeable.some((subject) => matches(subject, wish)));
if (unknown) program.error(`No function's name starts with "${unknown}". The topics are: ${TOPICS.join(", ")}.`);
const subjects = timeable.filter((subject) => wishes.length === 0 || wishes.some((wish) => matches(subject, wish)));

const numpy = startNumpy();
const rows: Row[] = subjects.map(({ name }) => ({ name, points: [] }));

/** What `measure` gives for each of the rows, unless it fails. */
async function measureEach(
  chosen: Row[],
  sized: Sized,
  measure: (subject: Case, drawn: Arguments) => Cost | Promise<Cost>,
) {
  const costs = new Map<Row, Cost>();
  for (const row of chosen) {
    const subject = subjects[rows.indexOf(row)];
    try {
      costs.set(row, await measure(subject, subject.timed?.(sized.next()) ?? {}));
    } catch (error) {
      row.error = String(error).trim().split("\n").at(-1);
      process.exitCode = 1;
    }
  }
  // The threads of a BLAS spin for a while after a call, and would take a core from the other side.
  await setTimeout(200);
  return costs;
}

/** One side for all the rows, and then the other. */
async function measureBoth(chosen: Row[], sized: Sized, effort: (subject: Case) => Effort) {
  const ours = await measureEach(chosen, sized, (subject, drawn) => measureOurs(subject, drawn, effort(subject)));
  const theirs = await measureEach([...ours.keys()], sized, (subject, drawn) =>
    measureNumpy(numpy, subject, drawn, effort(subject)),
  );
  return new Map([...theirs].map(([row, numpy]) => [row, { lanewise: ours.get(row) as Cost, numpy }]));
}

const better = (first: Cost, second = first): Cost => ({ ...first, seconds: Math.min(first.seconds, second.seconds) });

for (const setting of settings) {
  const { elements, isStrided } = setting;
  console.error(`${Math.round(process.uptime())} s: ${elements} elements${isStrided ? ", strided" : ""}…`);
  const sized = new Sized(elements, isStrided, lw.zeros([]).dtype === "float64");
  const chosen = rows.filter(({ error }, at) => !error && elements <= (subjects[at].largest ?? Infinity));
  const first = await measureBoth(chosen, sized, ({ largest = Infinity }) => ({
    seconds: options.seconds,
    memory: !isStrided && !settings.some((other) => other.elements > elements && other.elements <= largest),
  }));
  // A short run may end before V8 and the memory pool have settled, so a bad result gets a longer one, on both sides.
  const doubtful = [...first].flatMap(([row, costs]) => (elements >= LARGE && speedOf(costs) < 0.8 ? [row] : []));
  const second = await measureBoth(doubtful, sized, () => ({ seconds: 10 * options.seconds, memory: false }));
  for (const [row, { lanewise, numpy }] of first) {
    const again = second.get(row);
    row.points.push({ ...setting, lanewise: better(lanewise, again?.lanewise), numpy: better(numpy, again?.numpy) });
  }
  forgetInputs();
}

const machine = `${cpus()[0].model}, ${availableParallelism()} threads, Node ${process.versions.node}`;
const about = { machine, device: options.device, numpy: await numpy.ask("version", {}) };
numpy.stop();
console.log(`\n${machine}; Lanewise on ${about.device}, NumPy ${about.numpy}; ${Math.round(process.uptime())} s`);
printReport(rows, settings);
if (options.json) writeFileSync(options.json, `${JSON.stringify({ ...about, rows }, null, 2)}\n`);
