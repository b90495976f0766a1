import { TYPES } from "@lanewise/compiler";
import { bytesOf, type DType, SAFE_CASTS } from "../dtypes.ts";
import { DTypeError, show } from "../errors.ts";
import { checkLimits, type Shape, sizeOf } from "../layout/shape.ts";
import type { Origin, Source } from "./files.ts";

/** What a `.npy` file says of its elements. */
export interface NpyHeader {
  readonly dtype: DType;
  readonly shape: Shape;
  readonly isFortran: boolean;
  readonly isBigEndian: boolean;
}

const MAGIC = "\x93NUMPY";
/** NumPy's own limit. A header for numbers is never near it. */
const MOST_HEADER_BYTES = 10_000;
const ALIGNMENT = 64;

const LETTERS: Record<string, string> = { bool: "b", signed: "i", unsigned: "u", float: "f", complex: "c" };
const codeOf = (dtype: DType): string => LETTERS[TYPES[dtype].kind] + bytesOf(dtype);
const DTYPE_BY_CODE = new Map(
  SAFE_CASTS.bool.filter((each) => each !== "bfloat16").map((each) => [codeOf(each), each]),
);

const FOREIGN_KINDS: Record<string, string> = {
  O: "pickled Python objects, which are never loaded",
  S: "strings",
  U: "strings",
  M: "dates",
  m: "durations",
  V: "raw bytes",
};

/** Reads up to the first element, and checks that all the elements follow. */
export function readHeader(origin: Origin, source: Source, wanted: DType | undefined): NpyHeader {
  let left = source.length;
  const take = (count: number): Buffer => {
    if (count > left) throw origin.refusal("is truncated: it ends within its header.");
    const bytes = Buffer.alloc(count);
    source.fill(bytes);
    left -= count;
    return bytes;
  };

  const magic = take(Math.min(MAGIC.length, left)).toString("latin1");
  if (!MAGIC.startsWith(magic)) throw origin.refusal(whatElse(magic));
  const [major, minor] = take(2);
  if (major < 1 || major > 3 || minor !== 0)
    throw origin.refusal(`has version ${major}.${minor} of the .npy format. Versions 1.0 to 3.0 can be read.`);
  const length = major === 1 ? take(2).readUInt16LE() : take(4).readUInt32LE();
  if (length > MOST_HEADER_BYTES)
    throw origin.refusal(`has an oversized header: ${length} bytes, where the limit is ${MOST_HEADER_BYTES}.`);
  const header = parse(origin, take(length).toString(), wanted);

  const needed = sizeOf(header.shape) * bytesOf(header.dtype);
  const amounts = `${header.dtype} of the shape ${show(header.shape)} takes ${needed} bytes, and it has ${left}.`;
  if (needed > left) throw origin.refusal(`is truncated: ${amounts}`);
  // Arrays may follow one another in a file, but a member is verified only by reading it to its end.
  if (needed < left && source.isMember) throw origin.refusal(`is damaged: ${amounts}`);
  return header;
}

function whatElse(magic: string): string {
  if (magic.startsWith("PK")) return "is a zip archive, not a .npy file. Use loadNpz.";
  if (magic.startsWith("\x80")) return "is a Python pickle, which is never loaded. Write it with numpy.save.";
  return "is not a .npy file: it does not start as one. For a table in text, use loadCsv.";
}

/** The header is a Python dictionary of three keys, in any order. */
function parse(origin: Origin, text: string, wanted: DType | undefined): NpyHeader {
  const field = (key: string, value: RegExp): string => {
    const found = new RegExp(`['"]${key}['"]\\s*:\\s*${value.source}`).exec(text);
    if (found) return found[1];
    throw origin.refusal(`has a damaged header, with no valid ${key}: ${show(text.trim())}.`);
  };
  const description = field("descr", /(\[|u?['"][^'"]*)/).replace(/^u?['"]/, "");
  const dtype = dtypeOf(origin, description, wanted);
  // Python 2 wrote an L after each length.
  const lengths = field("shape", /\(((?:\s*\d+L?\s*,)*\s*(?:\d+L?\s*)?)\)/).match(/\d+/g) ?? [];
  return {
    dtype,
    shape: checkLimits(String(origin), lengths.map(Number)),
    isFortran: field("fortran_order", /(True|False)/) === "True",
    isBigEndian: description.startsWith(">"),
  };
}

function dtypeOf(origin: Origin, description: string, wanted: DType | undefined): DType {
  const code = description.replace(/^[<>|=]/, "");
  const dtype = DTYPE_BY_CODE.get(code);
  if (dtype) return dtype;
  if (code === "[")
    throw new DTypeError(
      `${origin} holds a structured array. Save each field as an array of its own, with numpy.savez.`,
    );
  // NumPy writes the bfloat16 of the ml_dtypes package as two bytes of no type.
  if (code === "V2" && wanted === "bfloat16") return wanted;
  const advice =
    code === "V2" ? 'If they are bfloat16, pass { dtype: "bfloat16" }.' : "Save it as numbers, with astype in NumPy.";
  const contents = FOREIGN_KINDS[code[0]] ?? "elements that have no dtype here";
  throw new DTypeError(`${origin} holds ${contents} (${show(description)}). ${advice}`);
}

/** Version 1.0, which holds any shape that an array can have. */
export function formatHeader(dtype: DType, shape: Shape, isFortran: boolean): Buffer {
  const description = (bytesOf(dtype) === 1 ? "|" : "<") + codeOf(dtype);
  const lengths = shape.join(", ") + (shape.length === 1 ? "," : "");
  const fields = `'descr': '${description}', 'fortran_order': ${isFortran ? "True" : "False"}, 'shape': (${lengths}), `;
  const text = `${MAGIC}\x01\x00\x00\x00{${fields}}`;
  const size = Math.ceil((text.length + 1) / ALIGNMENT) * ALIGNMENT;
  const header = Buffer.from(`${text.padEnd(size - 1)}\n`, "latin1");
  header.writeUInt16LE(size - 10, 8);
  return header;
}
