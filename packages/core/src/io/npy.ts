import { realOf } from "@lanewise/compiler";
import type { Device } from "../device/device.ts";
import { lend } from "../device/lending.ts";
import { bytesOf, type DType } from "../dtypes.ts";
import { DTypeError, show } from "../errors.ts";
import { nodeOf } from "../graph/build.ts";
import { Storage, Value } from "../graph/value.ts";
import { write } from "../graph/write.ts";
import { isContiguous, rowMajor } from "../layout/layout.ts";
import { type Shape, sizeOf } from "../layout/shape.ts";
import { castNode } from "../ops/cast.ts";
import { array, PLACEMENT, type Placement, placementOf } from "../ops/creation.ts";
import { notEqual } from "../ops/elementwise.ts";
import { asValue } from "../ops/operand.ts";
import { checkOptions } from "../ops/options.ts";
import { transpose, withShape } from "../ops/views.ts";
import { checkPath, InputFile, type Origin, OutputFile, PIECE_BYTES, type Sink, type Source } from "./files.ts";
import { upload } from "./from-host.ts";
import { formatHeader, type NpyHeader, readHeader } from "./npy-header.ts";
import { downloadBytes } from "./to-host.ts";

/** A claimed size is believed, and allocated, once this share of it has been read. */
const CONVINCING_SHARE = 1 / 8;

/** With no copy to keep in the cache, fewer and larger calls to the system are faster. */
const LENT_PIECE_BYTES = 2 ** 24;

const SWAPS = { 2: "swap16", 4: "swap32", 8: "swap64" } as const;

const partOf = (flat: Value, start: number, count: number): Value =>
  flat.view({ shape: [count], strides: flat.strides, offset: flat.offset + start * flat.strides[0] });

/** The memory of a vector's next piece, where a file can be read into it or written from it with no copy between. */
function lentBytes(flat: Value, start: number): Uint8Array | undefined {
  const { driver, checks } = flat.device.runtime;
  if (!driver.addressOf || flat.storage.pending || !isContiguous(flat)) return undefined;
  const buffer = flat.storage.buffer();
  checks.require(buffer.checks);
  const itemBytes = bytesOf(flat.dtype);
  const length = Math.min((flat.size - start) * itemBytes, LENT_PIECE_BYTES);
  return lend(driver, buffer.memory, (flat.offset + start) * itemBytes, length);
}

export function load(path: unknown, given?: unknown): Value {
  const placement = placementOf("load", checkOptions("load", given, PLACEMENT));
  return InputFile.use("load", checkPath("load", path), (file) =>
    readNpy(file.origin, file.range(0, file.size), placement),
  );
}

export function save(givenPath: unknown, given: unknown, options?: unknown): void {
  const path = checkPath("save", givenPath);
  if (options !== undefined)
    throw new TypeError(`save: it takes a path and one array, not also ${show(options)}. For several, use saveNpz.`);
  const x = asValue("save", given);
  OutputFile.use("save", path, (file) => writeNpy(x, file.append));
}

/** Reads only the rows that `choose` picks, given the whole shape. */
export function loadRows(
  path: unknown,
  given: unknown,
  choose: (shape: Shape) => [first: number, count: number],
): Value {
  const placement = placementOf("load", checkOptions("load", given, PLACEMENT));
  return InputFile.use("load", checkPath("load", path), (file) => {
    const whole = file.range(0, file.size);
    const header = readHeader(file.origin, whole, placement.dtype);
    const [first, count] = choose(header.shape);
    const [rows, ...rest] = header.shape;
    // In Fortran's order each column has a stretch of the rows.
    const [stretches, width] = header.isFortran ? [sizeOf(rest), 1] : [1, sizeOf(rest)];
    const rowBytes = width * bytesOf(header.dtype);
    const source = file.stretches(whole.position() + first * rowBytes, count * rowBytes, rows * rowBytes, stretches);
    return readElements(file.origin, { ...header, shape: [count, ...rest] }, source, placement);
  });
}

export const readNpy = (origin: Origin, source: Source, placement: Placement): Value =>
  readElements(origin, readHeader(origin, source, placement.dtype), source, placement);

function readElements(origin: Origin, header: NpyHeader, source: Source, { device, dtype: wanted }: Placement): Value {
  const dtype = wanted ?? header.dtype;
  if (!device.has(dtype)) {
    throw new DTypeError(
      `${origin} holds ${dtype}, which ${device} does not have. Pass { dtype: "${device.narrow(dtype)}" }, or another device.`,
    );
  }
  const size = sizeOf(header.shape);
  const itemBytes = bytesOf(header.dtype);
  const room = Buffer.allocUnsafeSlow(Math.min(size * itemBytes, PIECE_BYTES));
  const allocate = (): Value => new Value(new Storage(device, device.runtime.allocate(dtype, size)), [size]);
  let flat = source.isClaimed && size > 0 ? undefined : allocate();
  const waiting: [start: number, piece: Value][] = [];
  const isVerbatim = dtype === header.dtype && dtype !== "bool" && !header.isBigEndian;
  for (let done = 0; done < size; ) {
    const lent = flat && isVerbatim ? lentBytes(flat, done) : undefined;
    const bytes = room.subarray(0, (size - done) * itemBytes);
    source.fill(lent ?? bytes);
    if (!lent) waiting.push([done, uploadPiece(origin, bytes, header, device, dtype)]);
    done += (lent ?? bytes).length / itemBytes;
    if (done >= size * CONVINCING_SHARE) flat ??= allocate();
    if (flat) for (const [start, piece] of waiting.splice(0)) moveInto(partOf(flat, start, piece.size), piece);
  }
  const stored = (flat as Value).view(rowMajor(header.isFortran ? header.shape.toReversed() : header.shape));
  return header.isFortran ? transpose(stored) : stored;
}

/** Elements of a file, on the device, in some dtype from which they convert to `dtype`. */
function uploadPiece(origin: Origin, bytes: Buffer, header: NpyHeader, device: Device, dtype: DType): Value {
  const swap = SWAPS[bytesOf(realOf(header.dtype)) as keyof typeof SWAPS];
  if (header.isBigEndian && swap) bytes[swap]();
  const shape = [bytes.length / bytesOf(header.dtype)];
  if (header.dtype === "bool") {
    // Any non-zero byte is true, but a bool is stored as 0 or 1.
    const raw = upload(device, "uint8", shape, bytes);
    const truths = notEqual.of(raw, 0);
    raw.storage.replace(undefined);
    return truths;
  }
  if (device.has(header.dtype)) return upload(device, header.dtype, shape, bytes);
  const doubles = new Float64Array(bytes.buffer, 0, bytes.length / 8);
  if (header.dtype === "complex128") return upload(device, "complex64", shape, new Float32Array(doubles));
  return array(origin.operation, doubles, { dtype, device });
}

function moveInto(target: Value, piece: Value): void {
  write(target, castNode(target.device, nodeOf(piece), target.dtype));
  piece.storage.replace(undefined);
}

export function writeNpy(x: Value, sink: Sink): void {
  // NumPy has no bfloat16, and float32 holds each of its values exactly.
  const dtype = x.dtype === "bfloat16" ? "float32" : x.dtype;
  const reversed = transpose(x);
  const isFortran = x.size > 0 && !isContiguous(x) && isContiguous(reversed);
  sink(formatHeader(dtype, x.shape, isFortran));
  const flat = withShape(isFortran ? reversed : x, [x.size]);
  const itemBytes = bytesOf(dtype);
  const room = Buffer.allocUnsafeSlow(Math.min(x.size * itemBytes, PIECE_BYTES));
  for (let done = 0; done < x.size; ) {
    const lent = dtype === x.dtype ? lentBytes(flat, done) : undefined;
    const bytes = lent ?? room.subarray(0, (x.size - done) * itemBytes);
    if (!lent) downloadBytes(partOf(flat, done, bytes.length / itemBytes), bytes, dtype);
    sink(bytes);
    done += bytes.length / itemBytes;
  }
  if (flat.storage !== x.storage) flat.storage.replace(undefined);
}
