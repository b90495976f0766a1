// An HTTP service on loopback. Its handlers await their results, so the event loop stays free while the device works.
// Usage: node examples/service.js [port]
//   curl localhost:8080/statistics -d '[[1, 2], [3, 5], [4, 9]]'
//   curl 'localhost:8080/price?paths=1000000'
//   curl localhost:8080/health
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import * as lw from "lanewise";

const MOST_BODY_BYTES = 2 ** 20;
const MOST_PATHS = 10_000_000;
const DAYS = 252;
const PATHS_AT_ONCE = 20_000;

/** Describes each column of a table. Every read is queued before the first is awaited. */
async function statistics(rows) {
  const x = lw.array(rows);
  if (x.ndim !== 2) throw new RangeError("Send a list of rows.");
  const results = [x.mean(0), x.std(0), x.min(0), x.max(0), lw.corrcoef(x, { rowVar: false })];
  const [mean, std, min, max, correlation] = await Promise.all(results.map((result) => result.readArray()));
  return { mean, std, min, max, correlation };
}

/** Prices a one-year call at the money by Monte Carlo, a day at a time. Black and Scholes give 10.45. */
async function price(paths) {
  if (!Number.isInteger(paths) || paths < 1 || paths > MOST_PATHS)
    throw new RangeError(`Ask for 1 to ${MOST_PATHS} paths.`);
  const [spot, rate, volatility] = [100, 0.05, 0.2];
  const random = lw.random.generator(1);
  let total = lw.zeros([]);
  for (let done = 0; done < paths; done += PATHS_AT_ONCE) {
    const shocks = random.normal([Math.min(PATHS_AT_ONCE, paths - done), DAYS]).sum(1);
    const growth = shocks
      .multiply(volatility / Math.sqrt(DAYS))
      .add(rate - volatility ** 2 / 2)
      .exp();
    total = total.add(growth.subtract(1).maximum(0).sum()).eval();
  }
  return { price: await total.multiply((spot * Math.exp(-rate)) / paths).readArray() };
}

async function answer(request) {
  const { pathname, searchParams } = new URL(request.url, "http://localhost");
  if (pathname === "/health") return { residentBytes: process.memoryUsage.rss(), ...lw.stats() };
  if (pathname === "/price") return price(Number(searchParams.get("paths") ?? 100_000));
  if (pathname !== "/statistics") throw new RangeError("The paths are /statistics, /price and /health.");
  if (!(request.headers["content-length"] <= MOST_BODY_BYTES)) throw new RangeError("Send a body of up to 1 MB.");
  return statistics(await json(request));
}

const server = createServer(async (request, response) => {
  response.setHeader("content-type", "application/json");
  try {
    response.end(JSON.stringify(await answer(request)));
  } catch (error) {
    response.statusCode = error instanceof lw.DeviceError || error instanceof lw.OutOfMemoryError ? 503 : 400;
    response.end(JSON.stringify({ error: error.message }));
  }
});

// Compiling a kernel holds up the event loop for some milliseconds, so the usual ones are made before the first request.
await Promise.all([statistics(lw.random.generator(0).normal([50, 4])), price(2 * PATHS_AT_ONCE)]);
server.listen(Number(process.argv[2] ?? 8080), "127.0.0.1", () =>
  console.log(`Listening on http://127.0.0.1:${server.address().port}`),
);
