// Several GPUs: copies between those of one process, and the binding of NCCL, which test/distributed runs between ranks.
import { join } from "node:path";
import { describe, expect } from "vitest";
import { NCCL_LIBRARY } from "../../packages/cuda/src/nccl-library.ts";
import { Injection } from "../stand-ins/common/injection.ts";
import { inFolder, PLAN, standIn, worker } from "./harness.ts";

const { test, onStandIn, traced } = standIn("cuda", { LANEWISE_DEVICE: "cuda", STAND_IN_DEVICE_COUNT: "4" });

const named = (calls, pattern) => calls.map((call) => call.split(" ")[0]).filter((name) => pattern.test(name));

const withPlan = (script) =>
  inFolder((folder) => onStandIn(PLAN + script, { STAND_IN_FAULTS: Injection.create(join(folder, "plan")).path }));

describe("to() between GPUs", () => {
  test("moves views and pending arrays with no wait, whatever then becomes of the source", async () => {
    const { result, calls } = await traced(`const x = lw.arange(6).reshape([2, 3]).eval();
      const moved = [x.get(1).to("cuda:1"), x.T.to("cuda:1"), x.add(10).get(0).to("cuda:2"), x.get(":0").to("cuda:1")];
      const dropped = x.add(20).eval();
      moved.push(dropped.to("cuda:1").to("cuda:2").to("cuda"), x.to("cuda:1"));
      dropped.dispose();
      x.add(30).eval();
      x.assign(-1).eval();
      lw.zeros([1], { device: "cuda:3" });
      lw.synchronize();
      print(moved.map((each) => [String(each.device), each.toArray().flat()]));`);
    expect(result).toEqual([
      ["cuda:1", [3, 4, 5]],
      ["cuda:1", [0, 3, 1, 4, 2, 5]],
      ["cuda:2", [10, 11, 12]],
      ["cuda:1", []],
      ["cuda", [20, 21, 22, 23, 24, 25]],
      ["cuda:1", [0, 1, 2, 3, 4, 5]],
    ]);
    // Opening the last GPU marks the place.
    const before = calls.slice(0, calls.indexOf("cuDevicePrimaryCtxRetain device=3"));
    expect(named(before, /Memcpy|Synchronize/)).toEqual(Array(7).fill("cuMemcpyPeerAsync"));
    // Of the stand-in's GPUs, only the first two of these are linked.
    expect(named(calls, /EnablePeerAccess/)).toHaveLength(2);
  });

  const BOTH_WAYS = `for (const [from, to] of [["cuda", "cuda:1"], ["cuda:1", "cuda"]])
    lw.array(Int32Array.of(1, 2), { device: from }).to(to);`;

  test("may still be queued when a worker ends or is terminated, or the process does", async () => {
    // It is stopped at the worst moment: the copy is queued, and its source, whose will goes first, does not wait for it.
    const endless = `lw.zeros([1]);
      const x = lw.array(Int32Array.of(1, 2), { device: "cuda:1" });
      x.device.runtime.driver.peer.follow = () => { parentPort.postMessage(0); for (;;); };
      x.to("cuda");`;
    const script = `const { once } = await import("node:events");
      const mine = lw.array(Int32Array.of(1, 2)).to("cuda:1");
      const [code] = await once(${worker(BOTH_WAYS)}, "exit");
      const busy = ${worker(endless)};
      await once(busy, "message");
      await busy.terminate();
      print([code, mine.toArray()]);
      ${BOTH_WAYS}`;
    expect(await onStandIn(script)).toEqual([0, [1, 2]]);
  });

  test("leaves both GPUs sound, whichever of its calls fails", async () => {
    const result = await withPlan(`const seen = new Set(), failed = new Set();
      const fresh = () => lw.array(Int32Array.of(1, 2));
      const attempt = (arrange) => {
        const x = fresh();
        arrange();
        failed.add(failure(() => x.to("cuda:1"))?.match(/cu[A-Z]\\w+/)[0]);
        plan.stop();
        x.dispose();
        seen.add(String(fresh().to("cuda:1").toArray()));
      };
      lw.zeros([1], { device: "cuda:1" });
      for (const name of ["cuCtxEnablePeerAccess", "cuEventRecord", "cuMemcpyPeerAsync"]) attempt(() => plan.failNext(name, 1));
      // The last call of a copy makes the source wait for it.
      const counted = fresh(), start = plan.calls;
      counted.to("cuda:1");
      const length = plan.calls - start;
      attempt(() => plan.fail(length, "once"));
      print([[...seen], [...failed]]);`);
    expect(result).toEqual([
      ["1,2"],
      ["cuCtxEnablePeerAccess", "cuEventRecord", "cuMemcpyPeerAsync", "cuStreamWaitEvent"],
    ]);
  });

  test("gives no values from a GPU that was lost before the copy ran", async () => {
    const result = await withPlan(`const arrived = lw.array(Int32Array.of(3)).to("cuda:3");
      arrived.item();
      const x = lw.array(Int32Array.of(1, 2));
      const twice = x.to("cuda:1").to("cuda:2");
      lw.array(Int32Array.of(0));
      plan.fail(1, "loss");
      print([failure(() => x.item(0)), failure(() => twice.item(0)), failure(() => x.to("cuda:3")), arrived.item()]);`);
    const lost = expect.stringMatching(/^DeviceError: cuda is lost/);
    expect(result).toEqual([lost, expect.stringMatching(/^DeviceError: cuda:2 is lost.*copying from/), lost, 3]);
  });
});

describe("NCCL", () => {
  const DRIVER = "const driverOf = (device) => lw.zeros([1], { device }).device.runtime.driver;";
  const JOINED = `${DRIVER} const driver = driverOf("cuda"), library = driver.transportLibrary();
    const transport = library.join(library.invite(), 0, 1);
    const range = { memory: driver.allocate(8), byteOffset: 0, bytes: 4 }, message = { ...range, peer: 0 };
    driver.upload(range.memory, Uint8Array.of(1, 2, 3, 4, 0, 0, 0, 0));
    const swap = () => transport.exchange([message], [{ ...message, byteOffset: 4 }]);
    function finish() {
      const bytes = new Uint8Array(4);
      driver.download(range.memory, 4, bytes);
      driver.free(range.memory);
      return [...bytes];
    }`;

  test("tells GPUs apart, and is optional", async () => {
    const script = `${DRIVER} print(new Set([0, 1, 2, 3].map((at) => driverOf("cuda:" + at).transportLibrary()?.deviceId ?? null)).size)`;
    expect(await onStandIn(script)).toBe(4);
    const without = `${DRIVER} print(driverOf("cuda").transportLibrary() ?? null)`;
    expect(await onStandIn(without, { LANEWISE_NCCL: "none" })).toBe(null);
  });

  test("gets no call for nothing, and its communicator is destroyed before the stream", async () => {
    const { result, calls } = await traced(
      `${JOINED} transport.exchange([], []); transport.allGather(range.memory, [0]); swap(); print(finish());`,
    );
    expect(result).toEqual([1, 2, 3, 4]);
    expect(named(calls, /^nccl|StreamDestroy/).join(" ")).toBe(
      "ncclGetUniqueId ncclCommInitRank ncclGroupStart ncclSend ncclRecv ncclGroupEnd ncclCommDestroy cuStreamDestroy_v2",
    );
  });

  test("a failure names the way out, and leaves no group open", async () => {
    expect(
      await withPlan(`${JOINED} plan.failNext("ncclRecv", 1); print([failure(swap), (swap(), finish())]);`),
    ).toEqual([
      "DeviceError: ncclRecv failed with ncclUnhandledCudaError. LANEWISE_NCCL=none does without NCCL.",
      [1, 2, 3, 4],
    ]);
  });

  test("its version is read in both of its forms", () => {
    expect([2708, 22703].map((code) => NCCL_LIBRARY.versionOf?.(code).join("."))).toEqual(["2.7.8", "2.27.3"]);
  });
});
