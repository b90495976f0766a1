import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { LanewiseError, show } from "../errors.ts";

/** How much moves at a time. It stays in the cache, and far from Node's limits on reads and typed arrays. */
export const PIECE_BYTES = 2 ** 20;

/** Bytes that are read once, in order. */
export interface Source {
  readonly length: number;
  /** Whether it is in an archive, and so not known to be sound until its last byte is read. */
  readonly isMember: boolean;
  /** Whether `length` is only what an archive claims, which reading may prove false. */
  readonly isClaimed: boolean;
  /** Fills `bytes` with the next ones. The caller keeps within `length`. */
  fill(bytes: Uint8Array): void;
}

/** Takes the next bytes, which the caller may then overwrite. */
export type Sink = (bytes: Uint8Array) => void;

/** Who reads, and what: the start of every message about a file's contents. */
export class Origin {
  readonly operation: string;
  readonly name: string;

  constructor(operation: string, name: string) {
    this.operation = operation;
    this.name = name;
  }

  refusal(cause: string): LanewiseError {
    return new LanewiseError(`${this} ${cause}`);
  }

  toString(): string {
    return `${this.operation}: ${this.name}`;
  }
}

export function checkPath(operation: string, given: unknown): string {
  if (given instanceof URL) return fileURLToPath(given);
  if (typeof given === "string" && given !== "") return given;
  throw new TypeError(`${operation}: the first argument must be a path or a file URL, not ${show(given)}.`);
}

/** A regular file that is open for reading. */
export class InputFile {
  readonly origin: Origin;
  readonly size: number;
  private readonly descriptor: number;

  private constructor(origin: Origin, descriptor: number) {
    this.origin = origin;
    this.descriptor = descriptor;
    this.size = fs.fstatSync(descriptor).size;
  }

  static use<Result>(operation: string, path: string, read: (file: InputFile) => Result): Result {
    const origin = new Origin(operation, path);
    if (!fs.statSync(path).isFile()) throw origin.refusal("is not a regular file.");
    const descriptor = fs.openSync(path, "r");
    try {
      return read(new InputFile(origin, descriptor));
    } finally {
      fs.closeSync(descriptor);
    }
  }

  bytesAt(start: number, length: number): Buffer {
    if (start < 0 || start + length > this.size) throw this.truncated();
    const bytes = Buffer.allocUnsafe(length);
    this.range(start, length).fill(bytes);
    return bytes;
  }

  range(start: number, length: number): Source & { position(): number } {
    return this.stretches(start, length, length, 1);
  }

  /** Several stretches of one length, which start `step` bytes apart, as if there were nothing between them. */
  stretches(start: number, length: number, step: number, count: number): Source & { position(): number } {
    let taken = 0;
    const position = (): number => start + Math.floor(taken / length) * step + (taken % length);
    const fill = (bytes: Uint8Array): void => {
      for (let done = 0; done < bytes.length; ) {
        const wanted = Math.min(bytes.length - done, length - (taken % length));
        const read = length > 0 ? fs.readSync(this.descriptor, bytes, done, wanted, position()) : 0;
        if (read === 0) throw this.truncated();
        done += read;
        taken += read;
      }
    };
    return { length: length * count, isMember: false, isClaimed: false, fill, position };
  }

  private truncated(): LanewiseError {
    return this.origin.refusal("is truncated or damaged: it refers to data past its end.");
  }
}

/** A file that replaces another only once it is complete. */
export class OutputFile {
  size = 0;
  private readonly descriptor: number;

  private constructor(descriptor: number) {
    this.descriptor = descriptor;
  }

  /** Writes beside the path and renames, so that the path holds the old contents or the new, and never a part. */
  static use(operation: string, given: string, write: (file: OutputFile) => void): void {
    const old = fs.statSync(given, { throwIfNoEntry: false });
    if (old && !old.isFile()) throw new Origin(operation, given).refusal("is not a regular file.");
    // A rename would replace a link, and would pass over a file's protection.
    const path = old ? fs.realpathSync(given) : given;
    fs.accessSync(old ? path : dirname(path), fs.constants.W_OK);
    const draft = join(dirname(path), `.lanewise-${crypto.randomUUID()}.tmp`);
    const descriptor = fs.openSync(draft, "wx");
    try {
      try {
        if (old) fs.fchmodSync(descriptor, old.mode);
        write(new OutputFile(descriptor));
      } finally {
        fs.closeSync(descriptor);
      }
      fs.renameSync(draft, path);
    } catch (error) {
      fs.rmSync(draft, { force: true });
      throw error;
    }
  }

  readonly append: Sink = (bytes) => {
    this.writeAt(this.size, bytes);
    this.size += bytes.length;
  };

  writeAt(start: number, bytes: Uint8Array): void {
    for (let done = 0; done < bytes.length; )
      done += fs.writeSync(this.descriptor, bytes, done, bytes.length - done, start + done);
  }
}
