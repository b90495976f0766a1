import {
  type Blas,
  type BlasMatrix,
  type BlasProduct,
  type BlasRequest,
  bytesOf,
  columnMajorCall,
  DeviceError,
  OutOfMemoryError,
  UnrepeatableError,
} from "@lanewise/core";
import { type Bindings, findLibrary, type SharedLibrary, type Will } from "@lanewise/native";
import { SHIM_PROTOTYPES } from "./onemkl-library.ts";

export { findOneMkl, reportOneMkl } from "./onemkl-library.ts";

/** Level Zero handles, which stay ours and must outlive `OneMkl.release`. */
export interface NativeQueue {
  readonly driver: bigint;
  readonly device: bigint;
  readonly context: bigint;
  /** Our immediate command list, or 0 if it is not in order by itself, as the events of newer SYCL runtimes need. */
  readonly list: bigint;
  /** Waits for our list. */
  synchronize(): void;
  /** Throws if the device is lost. */
  checkDevice(): void;
}

/** oneMKL's own exceptions for this are no kind of `bad_alloc`, and SYCL passes some on as the runtime's codes. */
const NO_ROOM = /cannot allocate memory|OUT_OF_(HOST_|DEVICE_)?MEMORY/;

export const suitsOneMkl = ({ routine, dtype }: BlasRequest): boolean =>
  routine !== "syrk" && (dtype === "float32" || dtype === "float64");

/**
 * Products by oneMKL, through the shim. SYCL does not know of the work on our list, and may hold its own back or run
 * it elsewhere. So the host orders the two: we wait for our list before a product, and the shim for the product.
 */
export class OneMkl implements Blas<bigint> {
  readonly name = "oneMKL";
  private readonly api: Bindings<typeof SHIM_PROTOTYPES>;
  private readonly queue: NativeQueue;
  private readonly will: Will;
  private readonly session: bigint | undefined;

  constructor(library: SharedLibrary, queue: NativeQueue, will: Will) {
    // SYCL calls this without asking whether it is there, which ends the process.
    if (!findLibrary(["libze_loader.so.1"], (loader) => loader.has("zeDeviceGetRootDevice")))
      throw new DeviceError("oneMKL cannot start: it needs a newer Level Zero loader (libze1) than this machine's.");
    this.api = library.bind(SHIM_PROTOTYPES);
    this.queue = queue;
    this.will = will;
    this.session = will.create([library.addressOf("lanewise_onemkl_close")], (out) => {
      const failure = this.api.lanewise_onemkl_open(queue.driver, queue.device, queue.context, queue.list, out);
      if (failure !== null) throw new DeviceError(`oneMKL cannot start: ${failure}`);
      return true;
    });
  }

  multiply(product: BlasProduct<bigint>): void {
    this.queue.synchronize();
    const failure = this.run(product);
    if (failure === null) return;
    this.queue.checkDevice();
    const hasNoRoom = this.api.lanewise_onemkl_out_of_memory() || NO_ROOM.test(failure);
    // A second try would add again whatever part the first had added.
    const Shortage = product.beta === 0 ? OutOfMemoryError : UnrepeatableError;
    const Failure = hasNoRoom ? Shortage : DeviceError;
    throw new Failure(`A product failed in oneMKL: ${failure}. LANEWISE_ONEMKL=none does without oneMKL.`);
  }

  release(): void {
    this.will.revoke(this.session);
    this.api.lanewise_onemkl_close(this.session);
  }

  private run(product: BlasProduct<bigint>): string | null {
    const address = (x: BlasMatrix<bigint>): bigint => x.memory + BigInt(x.offset * bytesOf(product.dtype));
    const call = columnMajorCall(product);
    const head = [this.session, product.dtype === "float64", product.alpha, product.beta, call.a.transposed];
    if (call.routine === "gemv") {
      const { m, n, a, x, xStep, y, yStep } = call;
      return this.api.lanewise_onemkl_gemv(...head, m, n, address(a), a.leading, address(x), xStep, address(y), yStep);
    }
    const { m, n, k, batches, a, b, c } = call;
    const matrices = [a, b, c].flatMap((x) => [address(x), x.leading, x.batchStride]);
    return this.api.lanewise_onemkl_gemm(...head, b.transposed, m, n, k, batches, ...matrices);
  }
}
