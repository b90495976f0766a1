import { expect, test } from "vitest";
import { check, obtain } from "./harness/bindings.ts";
import { Session } from "./harness/session.ts";
import { useStandIn } from "./harness/suite.ts";

const { clean, faulty } = useStandIn();

/** Copies 1 and 2 to a second device, and overwrites the source at once. Gives what arrived. */
function copyAcross(source: Session, planted?: "no wait before" | "no wait after" | "swapped contexts"): number[] {
  const { driver } = source;
  const from = source.upload(Int32Array.of(1, 2));
  const target = new Session(driver, 1);
  const to = target.allocate(8);
  function follow(waiting: Session, other: Session): void {
    driver.cuCtxSetCurrent(other.context);
    const event = obtain(driver.cuEventCreate, 0);
    check(driver.cuEventRecord(event, other.stream));
    driver.cuCtxSetCurrent(waiting.context);
    check(driver.cuStreamWaitEvent(waiting.stream, event, 0));
    driver.cuCtxSetCurrent(other.context);
    driver.cuEventDestroy_v2(event);
  }

  if (planted !== "no wait before") follow(target, source);
  const [first, second] = planted === "swapped contexts" ? [source, target] : [target, source];
  driver.cuCtxSetCurrent(target.context);
  driver.cuMemcpyPeerAsync(to, first.context, from, second.context, 8, target.stream);
  if (planted !== "no wait after") follow(source, target);
  driver.cuCtxSetCurrent(source.context);
  driver.cuMemcpyHtoDAsync_v2(from, Int32Array.of(3, 4), 8, source.stream);
  source.wait();
  driver.cuCtxSetCurrent(target.context);
  const arrived = target.integers(to, 2);
  target.close();
  return arrived;
}

test("a copy between devices runs in order with both streams", async () => {
  expect(await clean((session) => copyAcross(session))).toEqual([1, 2]);
});

test("a copy that does not wait for its source is caught", () =>
  faulty(/cuMemcpyPeerAsync: .* has not waited .* cuMemcpyHtoDAsync/, (session) =>
    copyAcross(session, "no wait before"),
  ));

test("a source that does not wait for the copy is caught", () =>
  faulty(/cuMemcpyHtoDAsync.* has not waited .* cuMemcpyPeerAsync/, (session) => copyAcross(session, "no wait after")));

test("the contexts must be those of the memory", () =>
  faulty(/not in the context that is named/, (session) => copyAcross(session, "swapped contexts")));
