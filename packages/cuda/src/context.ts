import { DeviceLoss } from "@lanewise/core";
import { type Bindings, type SharedLibrary, Will } from "@lanewise/native";
import { CU, type DriverApi, type DriverFunction, type Handle } from "./driver-api.ts";

/** With less than this free, a library that cannot start is taken to be short of memory. */
const SCARCE_BYTES = 512 * 2 ** 20;

/** The driver, or one of the libraries. */
interface Lender<Name extends string> {
  readonly file: SharedLibrary;
  readonly raw: Bindings<Record<Name, string>>;
}

/** A GPU's primary context, which every thread of the process shares, and a stream of our own in it. */
export class Context {
  readonly api: DriverApi;
  readonly loss = new DeviceLoss();
  readonly stream: Handle;
  readonly device: number;
  readonly handle: Handle;
  private readonly will = new Will();

  constructor(api: DriverApi, device: number) {
    this.api = api;
    this.device = device;
    const retain = (out: bigint): boolean => {
      api.call("cuDevicePrimaryCtxRetain", out, device);
      return true;
    };
    this.handle = this.will.create([api.file.addressOf("cuDevicePrimaryCtxRelease_v2"), device], retain) as bigint;
    this.will.first("current", api.file.addressOf("cuCtxSetCurrent"), this.handle);
    try {
      api.call("cuCtxSetCurrent", this.handle);
      this.stream = this.own(api, "cuStreamDestroy_v2", (out) =>
        api.call("cuStreamCreate", out, CU.CU_STREAM_NON_BLOCKING),
      );
    } catch (error) {
      this.leave();
      throw error;
    }
    this.will.first("drain", api.file.addressOf("cuStreamSynchronize"), this.stream);
  }

  /** Before every call, since another device, or another library in this process, may have changed the thread's context. */
  makeCurrent(): void {
    this.requireSound("cuCtxSetCurrent", this.api.raw.cuCtxSetCurrent(this.handle));
  }

  call(name: DriverFunction, ...args: unknown[]): void {
    // An awaited download that was waiting for its turn must queue nothing now.
    this.loss.check();
    this.makeCurrent();
    this.check(name, this.api.raw[name](...args));
  }

  /** Calls a function whose first parameter is its result. */
  get<Result>(name: DriverFunction, ...args: unknown[]): Result {
    const result = [null];
    this.call(name, result, ...args);
    return result[0] as Result;
  }

  /** As `get`, for a result that the function `end` releases. */
  create(name: DriverFunction, end: DriverFunction, ...args: unknown[]): bigint {
    return this.own(this.api, end, (out) => this.call(name, out, ...args));
  }

  /** What `make` writes through `out`. It is released even if this thread is a worker, and is terminated. */
  own<Name extends string>(lender: Lender<Name>, end: Name, make: (out: bigint) => void): bigint {
    const succeed = (out: bigint): boolean => {
      make(out);
      return true;
    };
    return this.will.create([lender.file.addressOf(end)], succeed, (resource) => `${end} ${resource}`) as bigint;
  }

  /** Waits for a stream or an event, or asks after it. Returns whether its work is done. */
  observe(name: DriverFunction & `${string}${"Synchronize" | "Query"}`, handle: Handle): boolean {
    this.loss.check();
    this.makeCurrent();
    const status = this.api.raw[name](handle);
    if (status !== CU.CUDA_ERROR_NOT_READY) this.requireSound(name, status);
    return status === CU.CUDA_SUCCESS;
  }

  check(name: string, status: number, details?: string): void {
    if (status === CU.CUDA_SUCCESS) return;
    this.detectLoss();
    throw this.api.errorOf(name, status, details);
  }

  /**
   * Throws if a failure has spoilt the context. Any call may report one of earlier work, a library's under a status of
   * its own, and each release of CUDA adds to the errors that stick. So the stream is asked, in place of keeping a list.
   */
  detectLoss(): void {
    this.observe("cuStreamQuery", this.stream);
  }

  isShortOfMemory(): boolean {
    const [free, total] = [[0], [0]];
    this.call("cuMemGetInfo_v2", free, total);
    return free[0] < SCARCE_BYTES;
  }

  /** Waits for the queued work, and leaves a failure for the next call to find. */
  drain(): void {
    this.api.raw.cuCtxSetCurrent(this.handle);
    this.api.raw.cuStreamSynchronize(this.stream);
  }

  /**
   * Gives something back, once the queue has finished with it. That fails only if the context is lost, and it with it.
   * `end` is the function that `own` was given, and `instead` is called in its place.
   */
  release<Name extends string>(lender: Lender<Name>, end: Name, resource: Handle | number, instead?: Name): void {
    this.api.raw.cuCtxSetCurrent(this.handle);
    this.will.revoke(`${end} ${resource}`);
    lender.raw[instead ?? end](resource);
  }

  close(): void {
    this.will.revoke("drain");
    this.release(this.api, "cuStreamDestroy_v2", this.stream);
    this.leave();
  }

  private leave(): void {
    this.will.revokeAll();
    this.api.raw.cuDevicePrimaryCtxRelease_v2(this.device);
  }

  /** For the calls of which `cuda.h` names no failure that passes. */
  private requireSound(name: string, status: number): void {
    if (status === CU.CUDA_SUCCESS) return;
    // Memory is freed without a wait from now on. A spoilt context does not wait here, but this one may still be running.
    this.drain();
    throw this.loss.declare(this.api.errorOf(name, status).message);
  }
}
