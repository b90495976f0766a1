import { execFileSync, spawn } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { ArgumentSlots, type Driver, encodingsOf } from "@lanewise/core";
import { encodeRuns } from "../../../packages/cpu/src/foreign-calls.ts";
import { hostCapabilities } from "../../../packages/cpu/src/host.ts";
import { HostBlas } from "../../../packages/cpu/src/host-blas.ts";

/** In the order of `runner.cc`. */
const COMMANDS = ["allocate", "release", "upload", "download", "load", "submit", "call"];

const words = (...values: number[]) => new Uint8Array(BigUint64Array.from(values, BigInt).buffer);

/** A driver whose memory and machine code are in an arm64 process under QEMU. */
export class EmulatedDriver implements Driver {
  readonly capabilities = hostCapabilities();
  readonly teardown = { stopQueue() {} };
  /** The names of the kernels that were loaded. */
  readonly kernels = new Set<string>();
  private readonly folder: string;
  private readonly cpuCompiler;
  private readonly requests: number;
  private readonly replies: number;
  private readonly blas: HostBlas;
  private isStopped = false;

  constructor(runner: string, model: string, compiler, parent: string) {
    this.folder = fs.mkdtempSync(join(parent, "run-"));
    this.cpuCompiler = compiler;
    // Named pipes, since a driver's calls block and Node's own pipes do not.
    const pipes = ["requests", "replies"].map((name) => join(this.folder, name));
    execFileSync("mkfifo", pipes);
    const command = 'exec qemu-aarch64 -L /usr/aarch64-linux-gnu -cpu "$0" "$1" <"$2" >"$3"';
    spawn("sh", ["-c", command, model, runner, ...pipes], { stdio: ["ignore", "ignore", "inherit"] });
    this.requests = fs.openSync(pipes[0], "w");
    this.replies = fs.openSync(pipes[1], "r");

    const library = { has: () => false, addressOf: (symbol) => this.lookUp(symbol, "") };
    const call = (runs) => {
      const job = encodeRuns(runs);
      this.send("call", words(runs.length), new Uint8Array(job.buffer, 0, job.byteLength));
    };
    this.blas = new HostBlas(library, { call });
  }

  /** The runner ends with its input. */
  stop(): void {
    this.isStopped = true;
    fs.closeSync(this.requests);
    fs.closeSync(this.replies);
  }

  allocate(bytes: number) {
    this.send("allocate", words(bytes));
    return this.receiveAddress() || undefined;
  }

  free(address: number): void {
    if (!this.isStopped) this.send("release", words(address));
  }

  upload(address: number, data: Uint8Array): void {
    this.send("upload", words(address), data);
  }

  download(address: number, byteOffset: number, data: Uint8Array): void {
    this.send("download", words(address + byteOffset, data.length));
    this.receive(data);
  }

  async downloadAsync(address: number, data: Uint8Array): Promise<void> {
    this.download(address, 0, data);
  }

  load(kernel) {
    this.kernels.add(kernel.name);
    const object = this.cpuCompiler.compile(this.cpuCompiler.source(kernel));
    return { address: this.link(object), encodings: encodingsOf(kernel) };
  }

  launch({ address, encodings }, args, groups: number): void {
    const slots = new ArrayBuffer(8 * encodings.length);
    new ArgumentSlots(slots).pack(0, encodings, args);
    this.send("submit", words(address, groups), new Uint8Array(slots));
  }

  /** Products of ten rows get generated code, so that both kinds run. */
  blasFor({ routine, dtype, k }) {
    return routine === "gemm" && dtype.startsWith("float") && k > 10 ? this.blas : undefined;
  }

  // The runner waits for its queue before it touches memory, and never unloads.
  unload(): void {}
  synchronize(): void {}

  isIdle(): boolean {
    return true;
  }

  private link(object: Uint8Array): number {
    const [symbol] = /[A-Za-z]\w*_[0-9a-f]{32}/.exec(Buffer.from(object).toString("latin1"));
    const [input, library] = [".o", ".so"].map((suffix) => join(this.folder, symbol + suffix));
    if (!fs.existsSync(library)) {
      fs.writeFileSync(input, object);
      execFileSync("aarch64-linux-gnu-ld", ["-shared", input, "-o", library]);
    }
    return this.lookUp(symbol, library);
  }

  private lookUp(symbol: string, library: string): number {
    this.send("load", Buffer.from(`${symbol}\0${library}\0`));
    const address = this.receiveAddress();
    if (!address) throw new Error(`The runner cannot load ${symbol}.`);
    return address;
  }

  private send(command: string, ...parts: Uint8Array[]): void {
    const payload = Buffer.concat(parts);
    fs.writeFileSync(this.requests, Buffer.concat([words(COMMANDS.indexOf(command), payload.length), payload]));
  }

  private receive(data: Uint8Array): void {
    for (let filled = 0; filled < data.length; ) {
      const count = fs.readSync(this.replies, data.subarray(filled));
      if (count === 0) throw new Error("The runner has ended.");
      filled += count;
    }
  }

  private receiveAddress(): number {
    const word = Buffer.alloc(8);
    this.receive(word);
    return Number(word.readBigUInt64LE());
  }
}
