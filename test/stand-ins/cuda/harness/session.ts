import koffi from "koffi";
import { check, type Driver, obtain } from "./bindings.ts";

export interface Shape {
  grid?: number[];
  block?: number[];
  sharedBytes?: number;
}

/**
 * A module whose kernel `main` takes two pointers, `%out` and `%in`.
 * `%thread` and `%block` are set, and `%outAt` and `%inAt` point at the thread's own 32-bit word.
 */
export function ptx(body: string, { declarations = "", directives = "", parameters = "" } = {}): string {
  return `.version 8.0
    .target sm_90
    .address_size 64
    ${declarations}
    .visible .entry main(.param .u64 .ptr .global .align 4 first, .param .u64 second${parameters}) ${directives} {
      .reg .pred %p<8>; .reg .b16 %h<8>; .reg .b32 %r<8>, %thread, %block; .reg .b64 %d<8>, %out, %in, %outAt, %inAt;
      ld.param.u64 %out, [first]; ld.param.u64 %in, [second];
      mov.u32 %thread, %tid.x; mov.u32 %block, %ctaid.x; mov.u32 %r0, %ntid.x;
      mad.lo.u32 %r0, %block, %r0, %thread;
      mad.wide.u32 %outAt, %r0, 4, %out; mad.wide.u32 %inAt, %r0, 4, %in;
      ${body}
      ret;
    }`;
}

/** A context and a stream that are used correctly, for a test to plant one fault in. */
export class Session {
  readonly context: bigint;
  readonly stream: bigint;
  readonly allocations: bigint[] = [];
  readonly modules: bigint[] = [];

  constructor(
    readonly driver: Driver,
    readonly device = 0,
  ) {
    check(driver.cuInit(0));
    this.context = obtain(driver.cuDevicePrimaryCtxRetain, device);
    check(driver.cuCtxSetCurrent(this.context));
    this.stream = obtain(driver.cuStreamCreate, 1);
  }

  allocate(bytes: number): bigint {
    const address = obtain(this.driver.cuMemAlloc_v2, bytes);
    this.allocations.push(address);
    return address;
  }

  upload(data: ArrayBufferView): bigint {
    const address = this.allocate(data.byteLength);
    check(this.driver.cuMemcpyHtoDAsync_v2(address, data, data.byteLength, this.stream));
    return address;
  }

  download(address: bigint, bytes: number): ArrayBuffer {
    const buffer = new ArrayBuffer(bytes);
    check(this.driver.cuMemcpyDtoHAsync_v2(buffer, address, bytes, this.stream));
    check(this.wait());
    return buffer;
  }

  doubles(address: bigint, count: number): number[] {
    return Array.from(new Float64Array(this.download(address, 8 * count)));
  }

  integers(address: bigint, count: number): number[] {
    return Array.from(new Int32Array(this.download(address, 4 * count)));
  }

  wait(): number {
    return this.driver.cuStreamSynchronize(this.stream);
  }

  load(source: string): bigint {
    const module = obtain(this.driver.cuModuleLoadDataEx, source, 0, null, null);
    this.modules.push(module);
    return obtain(this.driver.cuModuleGetFunction, module, "main");
  }

  launch(kernel: bigint, values: bigint[], { grid = [], block = [], sharedBytes = 0 }: Shape = {}): number {
    // Room to spare, for a last parameter that is an array.
    const words = new BigUint64Array(1024);
    words.set(values);
    const pointers = BigUint64Array.from(values, (_, index) => koffi.address(words) + BigInt(8 * index));
    const sizes = [grid, block].flatMap((size) => [...size, 1, 1, 1].slice(0, 3));
    const result = this.driver.cuLaunchKernel(kernel, ...sizes, sharedBytes, this.stream, pointers, null);
    words.fill(0n); // The driver must have taken its own copy.
    return result;
  }

  /** Runs a kernel whose output starts as zeros, and returns that output. */
  run(source: string, outputWords: number, shape: Shape = {}, input: ArrayBufferView = new Uint32Array(1)): number[] {
    const output = this.upload(new Uint32Array(outputWords));
    check(this.launch(this.load(source), [output, this.upload(input)], shape));
    return Array.from(new Uint32Array(this.download(output, 4 * outputWords)));
  }

  /** Results are ignored, since a planted fault may have made them errors. Mistakes still show as violations. */
  close(): void {
    const { driver } = this;
    driver.cuCtxSetCurrent(this.context);
    this.wait();
    for (const module of this.modules) driver.cuModuleUnload(module);
    for (const address of this.allocations) driver.cuMemFree_v2(address);
    driver.cuStreamDestroy_v2(this.stream);
    driver.cuDevicePrimaryCtxRelease_v2(this.device);
  }
}
