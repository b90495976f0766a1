// The zip libraries that work synchronously hold the whole archive in one buffer or cannot write ZIP64, so they stop
// at 4 GB. This file therefore has the container's records, as far as NumPy uses them, and no more.
import { checksum, DEFLATE_END, deflate, inflated, MOST_EXPANSION } from "./compression.ts";
import { type InputFile, Origin, type OutputFile, type Sink, type Source } from "./files.ts";

const SIGNATURE = { local: 0x04034b50, entry: 0x02014b50, end: 0x06054b50, end64: 0x06064b50, locator: 0x07064b50 };
const BYTES = { local: 30, entry: 46, end: 22, end64: 56, locator: 20 };
const [STORED, DEFLATED] = [0, 8];
const [ENCRYPTED, UTF8_NAME] = [0x1, 0x800];
/** A field with this value has its real one in the ZIP64 extension. */
const IN_EXTENSION = 0xffffffff;
const EXTENSION_ID = 1;
const VERSION = 45;
/** 1 January 1980, so that the same arrays always make the same file. */
const DATE = 0x21;
const MOST_DIRECTORY_BYTES = 2 ** 27;

export interface Member {
  readonly name: string;
  readonly flags: number;
  readonly method: number;
  readonly checksum: number;
  readonly size: number;
  readonly packedSize: number;
  /** Where its local header is. */
  readonly start: number;
}

const long = (bytes: Buffer, at: number): number => Number(bytes.readBigUInt64LE(at));

/** Little-endian fields, each given as its width and its value. */
function record(...fields: readonly (readonly [bytes: number, value: number])[]): Buffer {
  return Buffer.concat(fields.map(([bytes, value]) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer, 0, bytes)));
}

/** Its entries, and their count, which some writers let wrap at 16 bits. */
function directoryOf(file: InputFile): [entries: Buffer, count: number] {
  const tailBytes = Math.min(file.size, BYTES.locator + BYTES.end + 0xffff);
  const tail = file.bytesAt(file.size - tailBytes, tailBytes);
  const end = tail.subarray(0, 4 - BYTES.end).lastIndexOf(record([4, SIGNATURE.end]));
  if (file.bytesAt(0, Math.min(file.size, 6)).includes("NUMPY"))
    throw file.origin.refusal("is a .npy file, not an archive. Use load.");
  if (end < 0) throw file.origin.refusal("is truncated, or is not a .npz archive: it has no zip directory at its end.");
  let [count, length, start] = [tail.readUInt16LE(end + 10), tail.readUInt32LE(end + 12), tail.readUInt32LE(end + 16)];
  const locator = end - BYTES.locator;
  if (locator >= 0 && tail.readUInt32LE(locator) === SIGNATURE.locator) {
    const end64 = file.bytesAt(long(tail, locator + 8), BYTES.end64);
    [count, length, start] = [long(end64, 32), long(end64, 40), long(end64, 48)];
  }
  if (length > MOST_DIRECTORY_BYTES)
    throw file.origin.refusal(
      `has an oversized directory: ${length} bytes, where the limit is ${MOST_DIRECTORY_BYTES}.`,
    );
  // Otherwise a damaged length could hide members.
  const next = file.bytesAt(start + length, 4).readUInt32LE();
  if (next !== SIGNATURE.end && next !== SIGNATURE.end64) throw file.origin.refusal("has a damaged directory.");
  return [file.bytesAt(start, length), count];
}

function extensionIn(extras: Buffer): Buffer {
  for (let at = 0; at + 4 <= extras.length; at += 4 + extras.readUInt16LE(at + 2))
    if (extras.readUInt16LE(at) === EXTENSION_ID) return extras.subarray(at + 4);
  return Buffer.alloc(0);
}

export function listMembers(file: InputFile): Member[] {
  const members: Member[] = [];
  const damaged = (): Error => file.origin.refusal("has a damaged directory.");
  const [entries, count] = directoryOf(file);
  for (let entry = entries; entry.length > 0; ) {
    if (entry.length < BYTES.entry || entry.readUInt32LE() !== SIGNATURE.entry) throw damaged();
    const nameEnd = BYTES.entry + entry.readUInt16LE(28);
    const extrasEnd = nameEnd + entry.readUInt16LE(30);
    const entryEnd = extrasEnd + entry.readUInt16LE(32);
    if (entryEnd > entry.length) throw damaged();
    const extension = extensionIn(entry.subarray(nameEnd, extrasEnd));
    let used = 0;
    const [size, packedSize, start] = [24, 20, 42].map((at) => {
      if (entry.readUInt32LE(at) !== IN_EXTENSION) return entry.readUInt32LE(at);
      used += 8;
      if (used > extension.length) throw damaged();
      return long(extension, used - 8);
    });
    const name = entry.toString("utf8", BYTES.entry, nameEnd);
    const [flags, method] = [entry.readUInt16LE(8), entry.readUInt16LE(10)];
    members.push({ name, flags, method, checksum: entry.readUInt32LE(16), size, packedSize, start });
    entry = entry.subarray(entryEnd);
  }
  // A damaged length of a name or a comment could swallow the entries after it.
  if (members.length % 2 ** 16 !== count % 2 ** 16) throw damaged();
  const total = members.reduce((sum, { packedSize }) => sum + packedSize, 0);
  if (total > file.size)
    throw file.origin.refusal(`is damaged: its members claim ${total} bytes, and it has only ${file.size}.`);
  return members;
}

const originOf = ({ origin }: InputFile, { name }: Member): Origin =>
  new Origin(origin.operation, `${JSON.stringify(name)} in ${origin.name}`);

/** Where a member's data starts. No checksum covers its name, so that is compared with the copy in its own header. */
export function locate(file: InputFile, member: Member): number {
  const origin = originOf(file, member);
  const local = file.bytesAt(member.start, BYTES.local);
  if (local.readUInt32LE() !== SIGNATURE.local) throw origin.refusal("is damaged: it is not where the archive says.");
  const name = file.bytesAt(member.start + BYTES.local, local.readUInt16LE(26));
  if (name.toString() !== member.name) throw origin.refusal("is damaged: its own header gives it another name.");
  return member.start + BYTES.local + name.length + local.readUInt16LE(28);
}

/** A member's bytes. Reading the last of them verifies the checksum. */
export function openMember(file: InputFile, member: Member): [Origin, Source] {
  const { method, size, packedSize } = member;
  const origin = originOf(file, member);
  if (member.flags & ENCRYPTED) throw origin.refusal("is encrypted. Unpack it first.");
  if (method !== STORED && method !== DEFLATED)
    throw origin.refusal(`is compressed by zip method ${method}, and only deflate can be read. Unpack it first.`);
  if (method === STORED ? size !== packedSize : size > packedSize * MOST_EXPANSION)
    throw origin.refusal(`is damaged: its ${packedSize} bytes cannot hold the ${size} that the archive claims.`);
  const packed = file.range(locate(file, member), packedSize);
  const source = method === STORED ? packed : inflated(origin, packed, size);
  let [left, sum] = [size, 0];
  const fill = (bytes: Uint8Array): void => {
    source.fill(bytes);
    sum = checksum(bytes, sum);
    left -= bytes.length;
    if (left === 0 && sum !== member.checksum) throw origin.refusal("is damaged: its checksum does not match.");
  };
  return [origin, { ...source, isMember: true, fill }];
}

/** A member's header before its data, or its entry in the directory. Both always take the ZIP64 form. */
function describe(member: Member, kind: "local" | "entry"): Buffer {
  const name = Buffer.from(member.name);
  const longs = [member.size, member.packedSize, ...(kind === "entry" ? [member.start] : [])];
  const extension = record([2, EXTENSION_ID], [2, 8 * longs.length], ...longs.map((value) => [8, value] as const));
  return Buffer.concat([
    kind === "entry" ? record([4, SIGNATURE.entry], [2, VERSION]) : record([4, SIGNATURE.local]),
    record([2, VERSION], [2, member.flags], [2, member.method], [2, 0], [2, DATE], [4, member.checksum]),
    record([4, IN_EXTENSION], [4, IN_EXTENSION], [2, name.length], [2, extension.length]),
    kind === "entry" ? record([2, 0], [2, 0], [2, 0], [4, 0], [4, IN_EXTENSION]) : record(),
    name,
    extension,
  ]);
}

export function writeMember(file: OutputFile, name: string, compressed: boolean, write: (sink: Sink) => void): Member {
  const method = compressed ? DEFLATED : STORED;
  const member = { name, flags: UTF8_NAME, method, checksum: 0, size: 0, packedSize: 0, start: file.size };
  file.append(describe(member, "local"));
  const dataStart = file.size;
  write((bytes) => {
    member.checksum = checksum(bytes, member.checksum);
    member.size += bytes.length;
    file.append(compressed ? deflate(bytes) : bytes);
  });
  if (compressed) file.append(DEFLATE_END);
  member.packedSize = file.size - dataStart;
  file.writeAt(member.start, describe(member, "local"));
  return member;
}

export function writeDirectory(file: OutputFile, members: readonly Member[]): void {
  const directory = Buffer.concat(members.map((member) => describe(member, "entry")));
  const [start, count, { length }] = [file.size, members.length, directory];
  file.append(directory);
  // NumPy knows an archive by its first record, which for no members must be the plain end.
  if (count > 0) {
    file.append(record([4, SIGNATURE.end64], [8, BYTES.end64 - 12], [2, VERSION], [2, VERSION], [4, 0], [4, 0]));
    file.append(record([8, count], [8, count], [8, length], [8, start]));
    file.append(record([4, SIGNATURE.locator], [4, 0], [8, start + length], [4, 1]));
  }
  const shortCount = [2, Math.min(count, 0xffff)] as const;
  file.append(record([4, SIGNATURE.end], [2, 0], [2, 0], shortCount, shortCount));
  file.append(record([4, length], [4, Math.min(start, IN_EXTENSION)], [2, 0]));
}
