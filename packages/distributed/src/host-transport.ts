import { type ByteRange, bytesOf, type Driver, type Message, type SumType, type Transport } from "@lanewise/core";
import type { Mpi, Request } from "./mpi.ts";
import { startsOf } from "./rows.ts";

/** MPI counts in 32 bits, so longer transfers go in pieces. */
export const PIECE_BYTES = 2 ** 30;
const TYPES = { int32: "MPI_INT32_T", int64: "MPI_INT64_T", float32: "MPI_FLOAT", float64: "MPI_DOUBLE" } as const;
const EXCHANGE_TAG = 0;

/** MPI, straight on the memory of a device that is the host's. Each call has finished when it returns. */
export class HostTransport implements Transport<unknown> {
  private readonly mpi: Mpi;
  private readonly driver: Driver;

  constructor(mpi: Mpi, driver: Driver) {
    this.mpi = mpi;
    this.driver = driver;
  }

  allSum(type: SumType, from: ByteRange<unknown>, to: ByteRange<unknown>): void {
    const { raw, constants, world } = this.mpi;
    const apart = from.memory === to.memory ? 0 : this.addressOf(from) - this.addressOf(to);
    for (const [address, bytes] of this.piecesOf(to)) {
      const source = apart === 0 ? constants.MPI_IN_PLACE : address + apart;
      raw.MPI_Allreduce(source, address, bytes / bytesOf(type), constants[TYPES[type]], constants.MPI_SUM, world);
    }
  }

  /** `from` must be of one piece. */
  scatterSum(type: SumType, from: ByteRange<unknown>, to: ByteRange<unknown>): void {
    const { raw, constants, world } = this.mpi;
    const count = to.bytes / bytesOf(type);
    raw.MPI_Reduce_scatter_block(
      this.addressOf(from),
      this.addressOf(to),
      count,
      constants[TYPES[type]],
      constants.MPI_SUM,
      world,
    );
  }

  broadcast(range: ByteRange<unknown>, root: number): void {
    const { raw, constants, world } = this.mpi;
    for (const [address, bytes] of this.piecesOf(range)) raw.MPI_Bcast(address, bytes, constants.MPI_BYTE, root, world);
  }

  allGather(memory: unknown, bytesOfRanks: readonly number[]): void {
    const { raw, constants, world, size } = this.mpi;
    const starts = startsOf(bytesOfRanks);
    if (starts[size] > PIECE_BYTES) {
      for (const [root, bytes] of bytesOfRanks.entries())
        this.broadcast({ memory, byteOffset: starts[root], bytes }, root);
      return;
    }
    const { MPI_IN_PLACE, MPI_BYTE } = constants;
    const address = this.addressOf({ memory, byteOffset: 0 });
    raw.MPI_Allgatherv(
      MPI_IN_PLACE,
      0,
      MPI_BYTE,
      address,
      Int32Array.from(bytesOfRanks),
      Int32Array.from(starts),
      MPI_BYTE,
      world,
    );
  }

  exchange(sends: readonly Message<unknown>[], receives: readonly Message<unknown>[]): void {
    const requests = [
      ...receives.flatMap((message) => this.start("MPI_Irecv", message, EXCHANGE_TAG)),
      ...sends.flatMap((message) => this.start("MPI_Isend", message, EXCHANGE_TAG)),
    ];
    for (const request of requests) this.mpi.wait(request);
  }

  start(name: "MPI_Isend" | "MPI_Irecv", message: Message<unknown>, tag: number, held?: unknown): Request[] {
    return this.piecesOf(message).map(([address, bytes]) =>
      this.mpi.start(name, address, bytes, message.peer, tag, held),
    );
  }

  private piecesOf(range: ByteRange<unknown>): [address: number, bytes: number][] {
    return Array.from({ length: Math.ceil(range.bytes / PIECE_BYTES) }, (_, piece) => [
      this.addressOf(range) + piece * PIECE_BYTES,
      Math.min(PIECE_BYTES, range.bytes - piece * PIECE_BYTES),
    ]);
  }

  /** It waits for the device's queue. */
  private addressOf({ memory, byteOffset }: Omit<ByteRange<unknown>, "bytes">): number {
    return (this.driver.addressOf?.(memory) as number) + byteOffset;
  }
}
