import { bytesOf } from "@lanewise/core";
import { rangeOf, type Value } from "@lanewise/core/values";
import { blankLabel, type Label, readLabel, writeLabel } from "./labels.ts";
import type { Mpi } from "./mpi.ts";
import type { Route, Routes } from "./routes.ts";
import type { Waiting } from "./waiting.ts";

const [LABEL_TAG, DATA_TAG] = [2, 3];
/** Roughly what a copy through the host costs, which is how long a sender waits for the quicker way. */
const HOST_COPY = { ms: 1, bytesPerMs: 2 ** 21 };

/** Arrays from one rank to another. A send never waits for its receive, so ranks may send to each other first. */
export class Messages {
  private readonly mpi: Mpi;
  private readonly waiting: Waiting;
  private readonly routes: Routes;

  constructor(mpi: Mpi, waiting: Waiting, routes: Routes) {
    this.mpi = mpi;
    this.waiting = waiting;
    this.routes = routes;
  }

  send(x: Value, peer: number): void {
    const { mpi, waiting } = this;
    const route = this.routes.of(x.device);
    // NCCL's send holds up the stream until its receive, so it is used only for a receiver that is known to be there.
    const mayGoDirectly = route.name === "NCCL" && x.size > 0;
    const source = mayGoDirectly ? route.outgoing(x) : x;
    const patienceMs = mayGoDirectly ? HOST_COPY.ms + (x.size * bytesOf(x.dtype)) / HOST_COPY.bytesPerMs : 0;
    const isAsked = waiting.isAskedBy(peer, patienceMs);
    const isDirect = mayGoDirectly && isAsked;
    const host = this.routes.throughHost(x.device);
    const data = isDirect ? source : isAsked ? host.outgoing(source) : host.snapshot(source);

    waiting.sent[peer]++;
    const label = mpi.startWith("MPI_Isend", writeLabel(x, isDirect), peer, LABEL_TAG);
    const message = x.size > 0 && { ...rangeOf(data), peer };
    const requests = [
      label,
      ...(message && !isDirect ? host.transport.start("MPI_Isend", message, DATA_TAG, data) : []),
    ];
    if (!isAsked) waiting.leave(requests);
    else for (const request of requests) mpi.wait(request);
    if (message && isDirect) this.orAbort(() => route.transport.exchange([message], []));
  }

  receive(peer: number): Value {
    const { mpi, routes } = this;
    const { dtype, shape, isDirect, device } = this.awaitLabel(peer);
    const [route, room] = this.orAbort(() => {
      const host = isDirect ? undefined : routes.throughHost(device());
      const route = host ?? (routes.directRoute as Route);
      const room = route.incoming("receive", dtype, shape);
      const message = { ...rangeOf(room), peer };
      if (host) for (const request of host.transport.start("MPI_Irecv", message, DATA_TAG)) mpi.wait(request);
      else route.transport.exchange([], [message]);
      return [route, room] as const;
    });
    return route.arrived(room);
  }

  /** How many more arrays this rank has sent than it has received. Over all ranks that must come to nothing. */
  get surplus(): number {
    const { sent, asked } = this.waiting;
    return sent.reduce((sum, count, peer) => sum + count - asked[peer], 0);
  }

  private awaitLabel(peer: number): Label {
    const numbers = blankLabel();
    this.waiting.ask(peer);
    this.waiting.until(this.mpi.startWith("MPI_Irecv", numbers, peer, LABEL_TAG), "receive", peer);
    return readLabel("receive", numbers);
  }

  /** For the steps at which the other rank may be inside a transfer, where no error would reach it. */
  private orAbort<Result>(step: () => Result): Result {
    try {
      return step();
    } catch (error) {
      return this.mpi.abort(String(error));
    }
  }
}
