import koffi from "koffi";
import { check, type Loader, obtain, STRUCTURE, structure } from "./bindings.ts";

export const FOR_EVER = 2n ** 64n - 1n;
export const LARGE_BUFFERS = "-ze-opt-greater-than-4GB-buffer-required";
const [IN_ORDER, ASYNCHRONOUS, HOST_VISIBLE, HOST_SCOPE, POOL_SIZE] = [2, 2, 1, 4, 16];

/** A context, a list and an event that are used correctly, for a test to plant one fault in. */
export class Session {
  readonly driver: bigint;
  readonly devices: bigint[];
  readonly device: bigint;
  readonly context: bigint;
  readonly pool: bigint;
  list: bigint;
  private readonly done: bigint;
  private eventCount = 0;
  private readonly releases: (() => void)[] = [];
  private readonly keptAlive: ArrayBufferView[] = [];

  constructor(
    readonly ze: Loader,
    { inOrder = true } = {},
  ) {
    check(ze.zeInit(1));
    this.driver = obtain(ze.zeDriverGet, Uint32Array.of(1));
    const [count, devices] = [Uint32Array.of(8), new BigUint64Array(8)];
    check(ze.zeDeviceGet(this.driver, count, devices));
    this.devices = [...devices.subarray(0, count[0])];
    this.device = devices[0];
    this.context = this.own(obtain(ze.zeContextCreate, this.driver, structure(STRUCTURE.context)), ze.zeContextDestroy);
    const pool = structure(STRUCTURE.eventPool, HOST_VISIBLE, POOL_SIZE);
    this.pool = this.own(obtain(ze.zeEventPoolCreate, this.context, pool, 0, null), ze.zeEventPoolDestroy);
    this.done = this.event();
    this.list = this.newList(inOrder);
  }

  /** Has `close` release a handle. */
  own(handle: bigint, release: (handle: bigint) => void): bigint {
    this.releases.push(() => release(handle));
    return handle;
  }

  addressOf(data: ArrayBufferView): bigint {
    this.keptAlive.push(data);
    return koffi.address(data.buffer) + BigInt(data.byteOffset);
  }

  newList(inOrder: boolean): bigint {
    const description = structure(STRUCTURE.queue, 0, 0, inOrder ? IN_ORDER : 0, ASYNCHRONOUS);
    const list = obtain(this.ze.zeCommandListCreateImmediate, this.context, this.device, description);
    return this.own(list, this.ze.zeCommandListDestroy);
  }

  event(scope = HOST_SCOPE): bigint {
    const description = structure(STRUCTURE.event, this.eventCount++, scope, scope);
    return this.own(obtain(this.ze.zeEventCreate, this.pool, description), this.ze.zeEventDestroy);
  }

  /** Device memory that is neither resident nor freed by `close`. */
  allocateBare(bytes: number, { device = this.device, relaxed = false } = {}) {
    const [description, address] = [structure(STRUCTURE.deviceMemory), new BigUint64Array(1)];
    if (relaxed) description.writeBigUInt64LE(this.addressOf(structure(STRUCTURE.relaxedLimits, 1)), 8);
    const result = this.ze.zeMemAllocDevice(this.context, description, bytes, 0, device, address);
    return { result, address: address[0] };
  }

  allocate(bytes: number, { device = this.device, relaxed = false, resident = true } = {}): bigint {
    const { result, address } = this.allocateBare(bytes, { device, relaxed });
    check(result);
    if (resident) check(this.ze.zeContextMakeMemoryResident(this.context, device, address, bytes));
    return this.own(address, () => this.free(address));
  }

  free(address: bigint): number {
    return this.ze.zeMemFree(this.context, address);
  }

  copy(to: bigint | ArrayBufferView, from: bigint | ArrayBufferView, bytes: number, signal = 0n): number {
    const [destination, source] = [to, from].map((end) => (typeof end === "bigint" ? end : this.addressOf(end)));
    return this.ze.zeCommandListAppendMemoryCopy(this.list, destination, source, bytes, signal, 0, null);
  }

  barrier(signal = 0n): number {
    return this.ze.zeCommandListAppendBarrier(this.list, signal, 0, null);
  }

  wait(): number {
    const result = this.barrier(this.done) || this.ze.zeEventHostSynchronize(this.done, FOR_EVER);
    this.ze.zeEventHostReset(this.done);
    return result;
  }

  upload(data: ArrayBufferView): bigint {
    const address = this.allocate(data.byteLength);
    check(this.copy(address, data, data.byteLength));
    return address;
  }

  download(address: bigint, words: number): Uint32Array {
    const data = new Uint32Array(words);
    check(this.copy(data, address, data.byteLength));
    check(this.wait());
    return data;
  }

  build(code: Buffer, { flags = "", native = false } = {}) {
    const { ze } = this;
    const fields = [BigInt(code.length), this.addressOf(code), this.addressOf(Buffer.from(`${flags}\0`))];
    const description = structure(STRUCTURE.module, Number(native), ...fields);
    const [module, log] = [new BigUint64Array(1), new BigUint64Array(1)];
    const result = ze.zeModuleCreate(this.context, this.device, description, module, log);
    const text = readBytes(ze.zeModuleBuildLogGetString, log[0]).toString().slice(0, -1);
    check(ze.zeModuleBuildLogDestroy(log[0]));
    if (result === 0) this.own(module[0], ze.zeModuleDestroy);
    return { result, module: module[0], log: text };
  }

  nativeBinary(module: bigint): Buffer {
    return readBytes(this.ze.zeModuleGetNativeBinary, module);
  }

  kernelOf(module: bigint): bigint {
    const description = structure(STRUCTURE.kernel, 0, this.addressOf(Buffer.from("main_kernel\0")));
    return this.own(obtain(this.ze.zeKernelCreate, module, description), this.ze.zeKernelDestroy);
  }

  load(code: Buffer, options: { flags?: string; native?: boolean } = {}): bigint {
    const { result, module, log } = this.build(code, options);
    if (result !== 0) throw new Error(log);
    return this.kernelOf(module);
  }

  launch(kernel: bigint, addresses: bigint[], { groupSize = 1, groups = 1 } = {}): number {
    check(this.ze.zeKernelSetGroupSize(kernel, groupSize, 1, 1));
    for (const [index, address] of addresses.entries()) {
      check(this.ze.zeKernelSetArgumentValue(kernel, index, 8, BigUint64Array.of(address)));
    }
    return this.ze.zeCommandListAppendLaunchKernel(this.list, kernel, Uint32Array.of(groups, 1, 1), 0, 0, null);
  }

  /** Runs a kernel whose output starts as zeros, and returns that output, or the error of a kernel that failed. */
  run(code: Buffer, words: number, shape = {}, input: ArrayBufferView = new Uint32Array(1)): number[] | number {
    const output = this.upload(new Uint32Array(words));
    check(this.launch(this.load(code), [output, this.upload(input)], shape));
    return this.wait() || Array.from(this.download(output, words));
  }

  /** Results are ignored, since a planted fault may have made them errors. Mistakes still show as violations. */
  close(): void {
    this.wait();
    for (const release of this.releases.reverse()) release();
  }
}

function readBytes(entryPoint: Loader["zeModuleGetNativeBinary"], handle: bigint): Buffer {
  const size = new BigUint64Array(1);
  check(entryPoint(handle, size, null));
  const bytes = Buffer.alloc(Number(size[0]));
  check(entryPoint(handle, size, bytes));
  return bytes;
}
