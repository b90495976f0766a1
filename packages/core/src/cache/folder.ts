import * as fs from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { digest } from "@lanewise/compiler";

const CHECKSUM_BYTES = 32;
const LARGEST_ENTRY = 64 * 2 ** 20;
/** The least that a file takes on a disk. */
const BLOCK_BYTES = 4096;
const WRITABLE_BY_OTHERS = 0o022;
const HOUR_MS = 3_600_000;
/** How often the folder is measured, on average, while as much is written as it may hold. */
const TRIMS_PER_FILL = 64;
/** Entries, and what a writer that was killed left of one. Nothing else is ever deleted. */
const OUR_FILES = /^[0-9a-f]{64}\.kernel(\.\w+\.partial)?$/;

/** `LANEWISE_CACHE_DIR`, or else the user's cache folder, if there is one. */
export function cachePath(): string | undefined {
  const { LANEWISE_CACHE_DIR, XDG_CACHE_HOME } = process.env;
  if (LANEWISE_CACHE_DIR) return LANEWISE_CACHE_DIR === "none" ? undefined : resolve(LANEWISE_CACHE_DIR);
  if (XDG_CACHE_HOME && isAbsolute(XDG_CACHE_HOME)) return join(XDG_CACHE_HOME, "lanewise");
  const home = attempt(homedir);
  return home ? join(home, process.platform === "darwin" ? "Library/Caches" : ".cache", "lanewise") : undefined;
}

/** No fault of the file system may stop a program that could compile instead. */
function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Entries are machine code, so whoever can write one can run anything as us. */
const isTrusted = ({ uid, mode }: fs.Stats): boolean =>
  (uid === 0 || uid === process.geteuid?.()) && (mode & WRITABLE_BY_OTHERS) === 0;

const bytesOnDisk = (size: number): number => Math.max(1, Math.ceil(size / BLOCK_BYTES)) * BLOCK_BYTES;

/** Code by key, one file to each: a checksum of the key and the code, and then the code. It never throws. */
export class CacheFolder {
  readonly path: string;
  private readonly limit: number;

  constructor(path: string, limit: number) {
    this.path = path;
    this.limit = limit;
  }

  /** Makes the folder if need be, and says why nothing can be written to it, if so. */
  whyUnwritable(): string | undefined {
    try {
      fs.mkdirSync(this.path, { recursive: true, mode: 0o700 });
      if (!isTrusted(fs.statSync(this.path))) return "it belongs to another user, or others can write to it";
      fs.accessSync(this.path, fs.constants.W_OK);
      return undefined;
    } catch (error) {
      return (error as Error).message;
    }
  }

  read(key: string): Buffer | undefined {
    return attempt(() => {
      if (!isTrusted(fs.statSync(this.path))) return undefined;
      // The file is judged once it is open, so that it cannot be swapped in between. A pipe must not block us.
      const file = fs.openSync(this.pathOf(key), fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
      try {
        const status = fs.fstatSync(file);
        if (!status.isFile() || !isTrusted(status) || status.size > LARGEST_ENTRY) return undefined;
        const entry = fs.readFileSync(file);
        const code = entry.subarray(CHECKSUM_BYTES);
        if (!digest(key, code).equals(entry.subarray(0, CHECKSUM_BYTES))) return undefined;
        const now = new Date();
        if (+now - status.mtimeMs > HOUR_MS) attempt(() => fs.futimesSync(file, now, now));
        return code;
      } finally {
        fs.closeSync(file);
      }
    });
  }

  write(key: string, code: Uint8Array): void {
    if (this.whyUnwritable()) return;
    const entry = Buffer.concat([digest(key, code), code]);
    const partial = `${this.pathOf(key)}.${process.pid}_${Math.random().toString(36).slice(2)}.partial`;
    try {
      fs.writeFileSync(partial, entry, { mode: 0o600, flag: "wx" });
      fs.renameSync(partial, this.pathOf(key));
    } catch {
      attempt(() => fs.unlinkSync(partial));
    }
    // Measuring a full folder takes longer than a compilation. Chance spreads that over processes that share no count.
    if (Math.random() * this.limit < TRIMS_PER_FILL * bytesOnDisk(entry.length)) this.trim();
  }

  entries(): { readonly path: string; readonly bytes: number; readonly lastUse: number }[] {
    const names = attempt(() => fs.readdirSync(this.path)) ?? [];
    return names
      .filter((name) => OUR_FILES.test(name))
      .flatMap((name) => {
        const path = join(this.path, name);
        const status = attempt(() => fs.lstatSync(path));
        return status ? [{ path, bytes: bytesOnDisk(status.size), lastUse: status.mtimeMs }] : [];
      });
  }

  /** Deletes the entries longest unused, and leaves room for what is written before the next time. */
  private trim(): void {
    let room = 0.75 * this.limit;
    for (const { path, bytes } of this.entries().sort((a, b) => b.lastUse - a.lastUse)) {
      room -= bytes;
      if (room < 0) attempt(() => fs.unlinkSync(path));
    }
  }

  private pathOf(key: string): string {
    return join(this.path, `${key}.kernel`);
  }
}
