import type { Device } from "../device/device.ts";
import { lend } from "../device/lending.ts";
import type { ByteRange } from "../device/transport.ts";
import { bytesOf } from "../dtypes.ts";
import { Storage, Value } from "../graph/value.ts";
import { upload } from "../io/from-host.ts";
import { rowMajorSource } from "../io/to-host.ts";
import type { Buffer } from "../memory/buffer.ts";
import { assemble } from "./assemble.ts";
import { along } from "./axis-views.ts";
import { withShape } from "./views.ts";

/** Bounds the host's memory on the way, and stays far from Node's limit on a typed array. */
const PIECE_BYTES = 2 ** 28;

/** Where a contiguous array's elements are. It must stay referenced for as long as the range is used. */
export function rangeOf({ storage, offset, size, dtype }: Value): ByteRange<unknown> {
  return { memory: storage.buffer().memory, byteOffset: offset * bytesOf(dtype), bytes: size * bytesOf(dtype) };
}

/** Fills a buffer with no copy in between, if the two devices have a way. */
function fillsDirectly(target: Buffer, device: Device, source: Value): boolean {
  const [to, from] = [device.runtime.driver, source.device.runtime.driver];
  const range = rangeOf(source);
  if (from.peer && to.peer?.copyFrom(from.peer, range, target.memory)) return true;
  for (let done = 0; done < range.bytes; done += PIECE_BYTES) {
    // The last piece ends at the end, and is as long as the others.
    const length = Math.min(PIECE_BYTES, range.bytes);
    const start = Math.min(done, range.bytes - length);
    const room = lend(to, target.memory, start, length);
    if (!room) return false;
    from.download(range.memory, range.byteOffset + start, room);
  }
  return true;
}

function throughHost(source: Value, device: Device): Value {
  const { driver } = source.device.runtime;
  const { dtype, size } = source;
  const { memory, byteOffset, bytes } = rangeOf(source);
  if (bytes <= PIECE_BYTES) {
    const lent = lend(driver, memory, byteOffset, bytes);
    const data = lent ?? new Uint8Array(bytes);
    if (!lent) driver.download(memory, byteOffset, data);
    return upload(device, dtype, source.shape, data);
  }
  const [flat, step] = [withShape(source, [size]), PIECE_BYTES / bytesOf(dtype)];
  const joined = assemble(device, dtype, [size], undefined, (whole, place) => {
    for (let done = 0; done < size; done += step) {
      const piece = throughHost(along(flat, 0, done, Math.min(step, size - done)), device);
      place(along(whole, 0, done, piece.size), piece);
      piece.storage.replace(undefined);
    }
  });
  return withShape(joined, source.shape);
}

/** A copy on another device. */
export function transfer(x: Value, device: Device, operation = "to"): Value {
  const dtype = device.require(operation, x.dtype);
  const source = x.size > 0 ? rowMajorSource(x) : undefined;
  const target = device.runtime.allocate(dtype, x.size);
  let result = new Value(new Storage(device, target), x.shape);
  if (source && !fillsDirectly(target, device, source)) {
    result.storage.replace(undefined);
    result = throughHost(source, device);
  }
  if (source !== x) source?.storage.replace(undefined);
  return result;
}
