/** Usage: ranks.ts SCENARIO. It is rank 0 of two, and starts rank 1. It prints its four numbers as they end up. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { bindDriver, bindNccl, check } from "./bindings.ts";
import { Session } from "./session.ts";

const [INT32, FLOAT32, SUM] = [2, 7, 0];
const [scenario, invitation] = process.argv.slice(2);
const [rank, peer] = invitation ? [1, 0] : [0, 1];
const nccl = bindNccl("libnccl.so.2");
const session = new Session(bindDriver("libcuda.so.1"), scenario === "oneDevice" ? 0 : rank);
const id = invitation ? Buffer.from(invitation, "hex") : Buffer.alloc(128);
if (rank === 0) check(nccl.ncclGetUniqueId(id));
const command = [...process.execArgv, process.argv[1], scenario, id.toString("hex")];
const child = rank === 0 && spawn(process.execPath, command, { stdio: "inherit" });

const communicator = new BigUint64Array(1);
const hasJoined = nccl.ncclCommInitRank(communicator, 2, { bytes: id }, rank) === 0;
const queue = [communicator[0], session.stream];
const x = session.upload(Int32Array.of(1, 2, 3, 4).map((value) => value * 10 ** rank));
const sum = (count = 4, type = INT32) => nccl.ncclAllReduce(x, x, count, type, SUM, ...queue);

function swap(): void {
  nccl.ncclSend(x, 2, INT32, peer, ...queue);
  nccl.ncclRecv(x + 8n, 2, INT32, peer, ...queue);
}

const SCENARIOS: Record<string, () => unknown> = {
  /** Rank 1 does not wait for its stream until rank 0 has its results. */
  sound() {
    const flag = `${process.env.LD_LIBRARY_PATH?.split(":")[0]}/done`;
    sum();
    nccl.ncclGroupStart();
    swap();
    nccl.ncclGroupEnd();
    if (rank === 0) writeFileSync(flag, String(session.wait()));
    while (!existsSync(flag)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
  },
  counts: () => sum(4 - rank),
  types: () => sum(4, rank ? INT32 : FLOAT32),
  roots: () => nccl.ncclBroadcast(x, x, 4, INT32, rank, ...queue),
  misplaced: () => nccl.ncclAllGather(x + BigInt(8 * peer), x, 2, INT32, ...queue),
  death: () => (rank === 1 ? process.kill(process.pid, "SIGKILL") : sum()),
  ungrouped() {
    // Only now, since the other rank may be slow to start.
    process.env.STAND_IN_NCCL_SECONDS = "0.3";
    swap();
  },
};

if (hasJoined) {
  SCENARIOS[scenario]();
  if (session.wait() === 0 && rank === 0) console.log(JSON.stringify(session.integers(x, 4)));
  nccl.ncclCommDestroy(communicator[0]);
}
session.close();
if (child) await once(child, "exit");
