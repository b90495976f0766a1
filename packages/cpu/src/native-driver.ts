import { type HostCode, type HostCompiler, type Kernel, type Literal, TYPES } from "@lanewise/compiler";
import { type Blas, type BlasRequest, cachedCode, type Driver, type Encoding, encodingsOf } from "@lanewise/core";
import { addon, ffi } from "@lanewise/native";
import { findCblas } from "./cblas.ts";
import { hostCapabilities } from "./host.ts";
import { HostBlas, suitsHostBlas } from "./host-blas.ts";
import { queuedSolver } from "./lapack.ts";
import { hostQueue } from "./queue.ts";

/** What a kernel may take of the smallest stack that it could run on, which is a Node worker's 4 MB. */
const STACK_BYTES = 2 ** 20;

interface Code extends HostCode {
  readonly encodings: readonly Encoding[];
}

/** Runs machine code from LLVM on a pool of threads. Memory is an address. */
export class NativeDriver implements Driver<number, Code> {
  readonly capabilities = hostCapabilities();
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
    return this.native.allocate(bytes) || undefined;
  }

  free(address: number): void {
    this.native.release(address);
  }

  upload(address: number, data: Uint8Array): void {
    this.native.copy(address, this.native.addressOf(data), data.length);
    this.native.drain(data);
  }

  download(address: number, byteOffset: number, data: Uint8Array): void {
    this.native.copy(this.native.addressOf(data), address + byteOffset, data.length);
    this.native.drain(data);
  }

  async downloadAsync(address: number, data: Uint8Array): Promise<void> {
    this.native.copy(this.native.addressOf(data), address, data.length);
    await this.queue.finished(data);
  }

  lend(address: number, byteOffset: number, length: number): Uint8Array {
    this.native.drain();
    return new Uint8Array(ffi().view(BigInt(address + byteOffset), length));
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
    return this.native.isIdle();
  }

  synchronize(): void {
    this.native.drain();
  }
}
