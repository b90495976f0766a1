// One rank of a measurement, whose figure the first rank prints.
import * as lw from "lanewise";

const world = lw.distributed.init();
const [task, argument] = process.argv.slice(2);

/** The median over some runs, after as many to warm up, of the slowest rank's milliseconds. */
function time(runs, work, repeats = 1) {
  const times = Array.from({ length: 2 * runs }, () => {
    world.barrier();
    const start = performance.now();
    for (let repeat = 0; repeat < repeats; repeat++) work();
    return (performance.now() - start) / repeats;
  });
  return world.allReduce(times.slice(runs), "max").median().item();
}

const TASKS = {
  /** The mean and the spread of an iterated function over four million points. */
  compute() {
    const share = 2 ** 22 / world.size;
    const x = world.shard(lw.arange(world.rank * share, (world.rank + 1) * share).multiply(1e-6)).eval();
    const iterate = (v) => {
      for (let round = 0; round < 40; round++) v = Math.sin(v) + Math.exp(-v * v);
      return v;
    };
    return time(3, () => x.map(iterate).std().item());
  },
  allReduce() {
    const x = lw.random
      .generator(world.rank)
      .uniform([Number(argument) / 8])
      .eval();
    return time(10, () => world.allReduce(x).eval(), Math.min(200, Math.ceil(2 ** 24 / Number(argument))));
  },
  memory() {
    const x = world.load(argument);
    for (const result of [x.mean(0), x.std(0), x.histogram().hist, x.T.mul(x)]) result.toArray();
    return world.allReduce(process.resourceUsage().maxRSS / 1024, "max").item();
  },
};

const figure = TASKS[task]();
if (world.rank === 0) console.log(String(figure));
