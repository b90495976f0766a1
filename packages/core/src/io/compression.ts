import type * as Zlib from "node:zlib";
import { builtin, installed } from "@lanewise/native";
import type * as Minizlib from "minizlib";
import type { Origin, Source } from "./files.ts";

// Everything here is loaded on first use, since it would slow every start.

/** Deflate expands at most this many times. */
export const MOST_EXPANSION = 1032;

/** What is inflated at a time. Even at the greatest expansion it makes only 33 MB. */
const INPUT_BYTES = 2 ** 15;

/** Continues a CRC-32. Node has one of its own, ten times as fast, from 20.15 on. */
export function checksum(bytes: Uint8Array, before: number): number {
  const { crc32 } = builtin("zlib") as Partial<typeof Zlib>;
  return crc32 ? crc32(bytes, before) : installed()("crc-32").buf(bytes, before) >>> 0;
}

/** Deflated pieces end on a whole byte, so that they join into one stream. */
export function deflate(bytes: Uint8Array): Uint8Array {
  const zlib = builtin("zlib");
  return zlib.deflateRawSync(bytes, { finishFlush: zlib.constants.Z_SYNC_FLUSH, chunkSize: 2 ** 17 });
}

/** An empty last block, which ends such a stream. */
export const DEFLATE_END = Uint8Array.of(3, 0);

/** The `length` bytes that `input` is said to inflate to. Node's own streams cannot be driven synchronously. */
export function inflated(origin: Origin, input: Source, length: number): Source {
  const { InflateRaw } = installed()("minizlib") as typeof Minizlib;
  const stream = new InflateRaw({ chunkSize: 2 ** 17 } as Minizlib.ZlibOptions);
  const ready: Uint8Array[] = [];
  const room = Buffer.allocUnsafe(Math.min(input.length, INPUT_BYTES));
  let [unread, made] = [input.length, 0];
  let failure: Error | undefined;
  stream.on("error", (error) => {
    failure = error as Error;
  });
  stream.on("data", (bytes) => {
    ready.push(bytes);
    made += bytes.length;
  });

  function inflateMore(): void {
    if (unread === 0) throw origin.refusal(`is damaged: it has ${made} bytes, but the archive claims ${length}.`);
    const bytes = room.subarray(0, unread);
    input.fill(bytes);
    unread -= bytes.length;
    stream.write(bytes);
    if (failure) throw origin.refusal(`is damaged: ${failure.message}.`);
    if (made > length)
      throw origin.refusal(`is damaged: it has more than the ${length} bytes that the archive claims.`);
  }

  function fill(bytes: Uint8Array): void {
    for (let done = 0; done < bytes.length; ) {
      while (ready.length === 0) inflateMore();
      const taken = ready[0].subarray(0, bytes.length - done);
      bytes.set(taken, done);
      done += taken.length;
      if (taken.length === ready[0].length) ready.shift();
      else ready[0] = ready[0].subarray(taken.length);
    }
    if (made === length && ready.length === 0) stream.close();
  }
  return { length, isMember: true, isClaimed: true, fill };
}
