import type { Blas, BlasMatrix, BlasProduct, BlasRequest } from "@lanewise/core";
import type { MetalBuffer } from "./buffers.ts";
import { framework, type Id, made, type ObjectiveC } from "./objective-c.ts";
import type { Queue } from "./queue.ts";
import { MTL } from "./selectors.ts";

const ELEMENT_BYTES = 4;
/**
 * From 32,767 on, the products of MPSGraph read past their operands on M1 and M2, and before macOS 14.4 they go wrong for
 * longer sides and strides of any kind. These may share their kernels.
 */
const LONGEST_SIDE = 32_766;
/**
 * Where (m + 2k) n elements take 2^31 bytes, an offset overflows and rows of NaN come out on M1 and M2. That bound is a
 * fit to observations, so we keep to an eighth of it.
 */
const MOST_REACH = 2 ** 28;
/** The same overflow must not meet a matrix that lies far into its buffer. */
const FURTHEST_BYTE = 2 ** 31 - MOST_REACH;
/** Each matrix of a stack is a call of its own. */
const MOST_BATCHES = 8;

/** Whether MPS has the routine, and the size is clear of those at which it is known to fail. */
export function suitsMps({ routine, dtype, m, n, k, batches }: BlasRequest): boolean {
  if (dtype !== "float32" || routine === "syrk" || routine === "gemv") return false;
  const reach = (m + 2 * k) * n * ELEMENT_BYTES;
  return Math.max(m, n, k) <= LONGEST_SIDE && reach <= MOST_REACH && batches <= MOST_BATCHES;
}

/** A matrix as it lies in memory. */
interface Stored extends BlasMatrix<MetalBuffer> {
  readonly rows: number;
  readonly columns: number;
}

function matricesOf({ m, n, k, a, b, c }: BlasProduct<MetalBuffer>): Stored[] {
  const stored = (x: BlasMatrix<MetalBuffer>, rows: number, columns: number): Stored =>
    x.transposed ? { ...x, rows: columns, columns: rows } : { ...x, rows, columns };
  return [stored(a, m, k), stored(b, k, n), stored(c, m, n)];
}

/** Products by Metal Performance Shaders, in the queue's own command buffers. */
export class Mps implements Blas<MetalBuffer> {
  readonly name = "MPS";
  private readonly objc: ObjectiveC;
  private readonly device: Id;
  private readonly queue: Queue;

  static open(objc: ObjectiveC, device: Id, queue: Queue): Mps | null {
    const library = process.env.LANEWISE_MPS === "none" ? undefined : framework("MetalPerformanceShaders");
    const api = library?.bind({ MPSSupportsMTLDevice: "bool (void *)" });
    return api && objc.pooled(() => api.MPSSupportsMTLDevice(device)) ? new Mps(objc, device, queue) : null;
  }

  private constructor(objc: ObjectiveC, device: Id, queue: Queue) {
    this.objc = objc;
    this.device = device;
    this.queue = queue;
  }

  /** MPS defines a matrix as whole rows, for which the end of a sub-matrix may lack room, and it aborts on bad sizes. */
  accepts(call: BlasProduct<MetalBuffer>): boolean {
    return matricesOf(call).every(({ room, offset, batchStride, rows, leading }) => {
      const end = offset + (call.batches - 1) * batchStride + rows * leading;
      return leading <= LONGEST_SIDE && end <= Math.min(room, FURTHEST_BYTE / ELEMENT_BYTES);
    });
  }

  multiply(call: BlasProduct<MetalBuffer>): void {
    const { objc, queue } = this;
    const { send } = objc;
    const { m, n, k, a, b, c, alpha, beta } = call;
    const owned: Id[] = [];
    const make = (name: string, initialise: (allocated: Id) => Id | null): Id => {
      const object = made(initialise(made(send["+alloc"](objc.class(name)), `an ${name}`)), `an ${name}`);
      owned.push(object);
      return object;
    };
    const matrixOf = ({ memory, offset, batchStride, rows, columns, leading }: Stored, batch: number): Id => {
      const layout = [rows, columns, leading * ELEMENT_BYTES, MTL.MPSDataTypeFloat32];
      const describe = send["+matrixDescriptorWithRows:columns:rowBytes:dataType:"];
      const descriptor = made(describe(objc.class("MPSMatrixDescriptor"), ...layout), "an MPSMatrixDescriptor");
      const start = (offset + batch * batchStride) * ELEMENT_BYTES;
      return make("MPSMatrix", (matrix) =>
        send["initWithBuffer:offset:descriptor:"](matrix, memory.id, start, descriptor),
      );
    };
    objc.pooled(() => {
      try {
        // All is made before any is queued, or a second try would add some of the products twice.
        const stack = Array.from({ length: call.batches }, (_, at) => matricesOf(call).map((x) => matrixOf(x, at)));
        const initialise =
          send["initWithDevice:transposeLeft:transposeRight:resultRows:resultColumns:interiorColumns:alpha:beta:"];
        const product = make("MPSMatrixMultiplication", (kernel) =>
          initialise(kernel, this.device, a.transposed, b.transposed, m, n, k, alpha, beta),
        );
        const encode = send["encodeToCommandBuffer:leftMatrix:rightMatrix:resultMatrix:"];
        const number = queue.encode(undefined, (commands) => {
          for (const matrices of stack) encode(product, commands, ...matrices);
        });
        for (const { memory } of [a, b, c]) memory.lastUse = number;
      } finally {
        for (const object of owned) objc.release(object);
      }
    });
  }
}
