import type { Device } from "../device/device.ts";
import { bytesOf, type DType } from "../dtypes.ts";
import { type Layout, rowMajorStrides } from "../layout/layout.ts";
import { type Shape, sizeOf } from "../layout/shape.ts";
import type { Buffer } from "../memory/buffer.ts";
import { computeDeferred } from "./deferred.ts";
import { store } from "./evaluate.ts";
import { type Pending, releaseOperands } from "./nodes.ts";

/** From this size on, a young collection is worth its time to find out that nothing reads a buffer any more. */
export const WORTH_COLLECTING_BYTES = 2 ** 20;

/** The row-major elements that an array and its views share: a buffer, or an expression that will fill one. */
export class Storage {
  readonly device: Device;
  readonly dtype: DType;
  readonly size: number;
  /** The users' arrays that view it and have not been disposed of. */
  arrays = 0;
  private contents: Buffer | undefined;
  private expression: Pending | undefined;

  constructor(device: Device, buffer: Buffer | undefined, expression?: Pending) {
    const { dtype, size } = (buffer ?? expression) as Buffer | Pending;
    this.device = device;
    this.dtype = dtype;
    this.size = size;
    this.contents = buffer;
    this.expression = expression;
    if (expression) expression.isOwned = true;
  }

  /** The expression, unless it has been computed. */
  get pending(): Pending | undefined {
    if (this.expression?.stored) {
      this.contents = this.expression.stored.buffer;
      this.expression = undefined;
    }
    return this.expression;
  }

  /** The buffer, whose computation is queued now if it was pending. */
  buffer(): Buffer {
    if (this.expression) {
      this.contents = store(this.device, this.expression).buffer;
      this.expression = undefined;
      computeDeferred();
    }
    return this.contents as Buffer;
  }

  /** Takes other contents, or none. Expressions that use the old ones keep them. */
  replace(buffer: Buffer | undefined): void {
    const { pending, contents } = this;
    this.contents = buffer;
    this.expression = undefined;
    contents?.disown();
    if (!pending) return;
    pending.isOwned = false;
    if (pending.users === 0) releaseOperands(pending);
  }

  /** One array is disposed of. The last takes the contents with it. */
  release(): void {
    if (--this.arrays > 0) return;
    if (!this.pending) computeDeferred();
    if (!this.pending && this.buffer().bytes >= WORTH_COLLECTING_BYTES) this.buffer().dropDeadReads(false);
    this.replace(undefined);
  }
}

/** An array as operations see it: a layout in a storage. Transposes, slices and broadcasts are only other layouts. */
export class Value implements Layout {
  readonly storage: Storage;
  /** The storage's, except in a reinterpreting view, whose layout counts its own elements. */
  readonly dtype: DType;
  readonly shape: Shape;
  readonly strides: readonly number[];
  readonly offset: number;

  constructor(storage: Storage, shape: Shape, strides = rowMajorStrides(shape), offset = 0, dtype = storage.dtype) {
    this.storage = storage;
    this.dtype = dtype;
    this.shape = shape;
    this.strides = strides;
    this.offset = offset;
  }

  get device(): Device {
    return this.storage.device;
  }

  get size(): number {
    return sizeOf(this.shape);
  }

  /** Whether it has as many bytes as its storage. */
  get isWhole(): boolean {
    return this.size * bytesOf(this.dtype) >= this.storage.size * bytesOf(this.storage.dtype);
  }

  view({ shape, strides, offset }: Layout, dtype = this.dtype): Value {
    return new Value(this.storage, shape, strides, offset, dtype);
  }
}
