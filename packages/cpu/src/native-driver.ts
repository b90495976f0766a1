import { type HostCode, type HostCompiler, type Kernel, type Literal, TYPES } from "@lanewise/compiler";
import { type Blas, type BlasRequest, cachedCode, type Driver, type Encoding, encodingsOf } from "@lanewise/core";
import { addon } from "@lanewise/native";
import { findCblas } from "./cblas.ts";
import { HostRoom, hostCapabilities } from "./host.ts";
import { HostBlas, suitsHostBlas } from "./host-blas.ts";
import { queuedSolver } from "./lapack.ts";
import { hostQueue } from "./queue.ts";

/** What a kernel may take of the smallest stack that it could run on, which is a Node worker's 4 MB. */
const STACK_BYTES = 2 ** 20;

const MOST_STAGED_BYTES = 256 * 2 ** 20;

interface Code extends HostCode {
  readonly encodings: readonly Encoding[];
}

/** Runs machine code from LLVM on a pool of threads. Memory is an address. */
export class NativeDriver implements Driver<number, Code> {
  private readonly room = new HostRoom();
  readonly capabilities = hostCapabilities(this.room);
  readonly teardown = { stopQueue: () => this.native.stop() };
  private readonly native = addon();
  private readonly queue = hostQueue();
  readonly solver = queuedSolver;
  readonly compiler: HostCompiler;
  private blas: HostBlas | null | undefined;

  constructor(compiler: HostCompiler) {
    this.compiler = compiler;
  }

  allocate(bytes: number): number | undefined {
    return (this.room.hasSpaceFor(bytes) && this.native.allocate(bytes)) || undefined;
  }

  free(address: number): void {
    this.native.release(address);
  }

  upload(address: number, data: Uint8Array): void {
    const { native } = this;
    const from = native.addressOf(data);
    // Waiting for the queue would hold up the event loop for as long as another caller's work takes.
    const isStaged =
      !native.isIdle() &&
      this.room.hasSpaceFor(data.length) &&
      native.stage(address, from, data.length, MOST_STAGED_BYTES);
    if (!isStaged) this.copy(address, from, data);
  }

  download(address: number, byteOffset: number, data: Uint8Array): void {
    this.copy(this.native.addressOf(data), address + byteOffset, data);
  }

  async downloadAsync(address: number, data: Uint8Array): Promise<void> {
    this.native.copy(this.native.addressOf(data), address, data.length);
    await this.queue.finished(data);
  }

  addressOf(address: number): number {
    this.queue.wait();
    return address;
  }

  load(kernel: Kernel): Code {
    const bytes = kernel.memories.reduce(
      (sum, each) => sum + (each.space === "private" ? each.length * TYPES[each.type].bytes : 0),
      0,
    );
    if (bytes > STACK_BYTES)
      throw new Error(
        `its local arrays need ${bytes} bytes, past the limit of ${STACK_BYTES}. Use shorter ones, or fewer threads in a group.`,
      );
    const { compiler } = this;
    const source = compiler.source(kernel);
    return { ...compiler.load(source, cachedCode(compiler, source)), encodings: encodingsOf(kernel) };
  }

  unload(code: Code): void {
    code.unload();
  }

  launch({ address, encodings }: Code, args: readonly Literal[], groups: number, work: number): void {
    this.queue.submit(address, encodings, args, groups, work);
  }

  blasFor(request: BlasRequest): Blas<number> | undefined {
    if (!suitsHostBlas(request)) return undefined;
    if (this.blas === undefined) {
      const library = findCblas();
      this.blas = library && new HostBlas(library, this.queue);
    }
    return this.blas ?? undefined;
  }

  isIdle(): boolean {
    // With one thread, work that nobody waits for would never end.
    this.native.delegate();
    return this.native.isIdle();
  }

  synchronize(): void {
    this.queue.wait();
  }

  /** The long wait comes first, so that nothing can interrupt this thread while the queue holds a typed array's address. */
  private copy(to: number, from: number, data: Uint8Array): void {
    this.queue.wait();
    this.native.copy(to, from, data.length);
    this.native.drain(data);
  }
}
