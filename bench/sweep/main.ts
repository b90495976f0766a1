import { writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { setTimeout } from "node:timers/promises";
import { program } from "commander";
import * as lw from "lanewise";
import { type Arguments, type Case, casesOf, TOPICS } from "../../test/numpy/harness/case.ts";
import { NO_PYTHON, PYTHON, startNumpy } from "../../test/numpy/harness/python.ts";
import { Sized } from "../../test/numpy/harness/sized.ts";
import { type Cost, forgetInputs, measureNumpy, measureOurs } from "./measure.ts";
import { printReport, type Row, type Setting } from "./report.ts";

function positive(text: string): number {
  return Number(text) > 0 ? Number(text) : program.error(`Expected a positive number, not "${text}".`);
}

program
  .name("bench:sweep")
  .description("Times every function beside NumPy, on the cases of test/numpy.")
  .argument("[names...]", "functions, by the start of their names, or topics (default: all)")
  .option("--device <device>", "where Lanewise runs", "cpu")
  .option("--sizes <counts>", "numbers of elements; s marks strided inputs", "100,1e4,1e4s,1e6,1e6s,1e7")
  .option("--seconds <seconds>", "how long each side repeats each call", positive, 0.01)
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

/** What `measure` gives for each function that takes this size, and has not failed. */
async function measureEach(sized: Sized, measure: (subject: Case, drawn: Arguments) => Cost | Promise<Cost>) {
  const costs: (Cost | undefined)[] = [];
  for (const [at, subject] of subjects.entries()) {
    if (rows[at].error || sized.n > (subject.largest ?? Infinity)) continue;
    try {
      costs[at] = await measure(subject, subject.timed?.(sized.next()) ?? {});
    } catch (error) {
      rows[at].error = String(error).trim().split("\n").at(-1);
      process.exitCode = 1;
    }
  }
  // The threads of a BLAS spin for a while after a call, and would take a core from the other side.
  await setTimeout(200);
  return costs;
}

for (const setting of settings) {
  const { elements, isStrided } = setting;
  console.error(`${Math.round(process.uptime())} s: ${elements} elements${isStrided ? ", strided" : ""}…`);
  const sized = new Sized(elements, isStrided, lw.zeros([]).dtype === "float64");
  const effort = ({ largest = Infinity }: Case) => ({
    seconds: options.seconds,
    memory: !isStrided && !settings.some((other) => other.elements > elements && other.elements <= largest),
  });
  const ours = await measureEach(sized, (subject, drawn) => measureOurs(subject, drawn, effort(subject)));
  const theirs = await measureEach(sized, (subject, drawn) => measureNumpy(numpy, subject, drawn, effort(subject)));
  for (const [at, { points }] of rows.entries())
    if (ours[at] && theirs[at]) points.push({ ...setting, lanewise: ours[at], numpy: theirs[at] });
  forgetInputs();
}

const machine = `${cpus()[0].model}, ${availableParallelism()} threads, Node ${process.versions.node}`;
const about = { machine, device: options.device, numpy: await numpy.ask("version", {}) };
numpy.stop();
console.log(`\n${machine}; Lanewise on ${about.device}, NumPy ${about.numpy}; ${Math.round(process.uptime())} s`);
printReport(rows, settings);
if (options.json) writeFileSync(options.json, `${JSON.stringify({ ...about, rows }, null, 2)}\n`);
