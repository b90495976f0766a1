import { describe, expect, test } from "vitest";
import { launcherFor } from "../common/harness.ts";
import { bindNccl, check, type Nccl, obtain } from "./harness/bindings.ts";
import { Session } from "./harness/session.ts";
import { useStandIn } from "./harness/suite.ts";

const { clean, faulty } = useStandIn((folder) => bindNccl(`${folder}/libnccl.so.2`));
const [INT32, SUM] = [2, 0];

describe("with one rank", () => {
  type Sum = (from: bigint, to: bigint, count: number) => number;
  function join(nccl: Nccl): bigint {
    const id = new Uint8Array(128);
    check(nccl.ncclGetUniqueId(id));
    return obtain(nccl.ncclCommInitRank, 1, { bytes: id }, 0);
  }
  const alone = (scenario: (session: Session, sum: Sum, nccl: Nccl) => unknown) => (session: Session, nccl: Nccl) => {
    const communicator = join(nccl);
    scenario(session, (...args) => nccl.ncclAllReduce(...args, INT32, SUM, communicator, session.stream), nccl);
    session.wait();
    nccl.ncclCommDestroy(communicator);
  };

  test("a call runs in the stream's order", () =>
    clean(
      alone((session, sum) => {
        const [from, to] = [session.upload(Int32Array.of(1, 2)), session.allocate(8)];
        check(sum(from, to, 2));
        check(session.driver.cuMemcpyHtoDAsync_v2(from, Int32Array.of(3, 4), 8, session.stream));
        expect(session.integers(to, 2)).toEqual([1, 2]);
      }),
    ));

  test("a buffer must hold the count", () =>
    faulty(
      /recvbuff .* out of bounds/,
      alone((session, sum) => sum(session.allocate(8), session.allocate(7), 2)),
    ));

  test("a buffer may not be freed before the call has run", () =>
    faulty(
      /queued work still uses/,
      alone((session, sum) => {
        const x = session.allocate(8);
        sum(x, x, 2);
        session.driver.cuMemFree_v2(x);
      }),
    ));

  test("the communicator's device must be current", () =>
    faulty(
      /communicator .* but device 1 is current/,
      alone((session, sum) => {
        const x = session.allocate(8);
        const other = new Session(session.driver, 1);
        sum(x, x, 2);
        other.close();
        session.driver.cuCtxSetCurrent(session.context);
      }),
    ));

  test("a group cannot end without a start", () =>
    faulty(/no group has been started/, (_, nccl) => nccl.ncclGroupEnd()));

  test("a group must end", () =>
    faulty(/started and not ended/, (session, nccl) => {
      alone(() => nccl.ncclGroupStart())(session, nccl);
      nccl.ncclGroupEnd();
    }));

  test("a communicator may not be leaked", () => faulty(/1 leaked: communicator/, (_, nccl) => join(nccl)));
});

describe("between two processes", () => {
  const run = (scenario: string) =>
    launcherFor("cuda")([process.execPath, "--import", "tsx", "test/stand-ins/cuda/harness/ranks.ts", scenario]);

  test("sums and grouped messages arrive, even from a rank that is not waiting for its stream", async () => {
    expect(await run("sound")).toEqual({ status: 0, stdout: "[11,22,11,22]", stderr: "" });
  });

  test.each([
    ["oneDevice", /ranks 0 and 1 are both on device 0/],
    ["counts", /count=4 .* but rank 1 has ncclAllReduce count=3/],
    ["types", /type=7 .* but rank 1 has ncclAllReduce count=4 type=2/],
    ["roots", /root=0, but rank 1 has ncclBroadcast .* root=1/],
    ["misplaced", /ncclAllGather: the buffers overlap/],
    ["ungrouped", /deadlock: waited .* to match ncclSend/],
    ["death", /waits for rank 1, which has gone/],
  ])("the planted fault %s is caught", async (scenario, message) => {
    expect(await run(scenario)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
  });
});
