import { existsSync } from "node:fs";
import { addon } from "./addon.ts";
import { type ForeignFunction, foreignFunction } from "./prototypes.ts";

/** The functions of a table of C prototypes, each written without its name: `"int (void *, size_t)"`. */
export type Bindings<Prototypes> = { readonly [Name in keyof Prototypes]: ForeignFunction };

/** What `lanewise doctor` shows of a library. */
export interface LibraryReport {
  readonly path: string;
  readonly version: string;
}

export class SharedLibrary {
  private readonly handle: bigint;

  /** Takes a path, or a name for the system's loader to look up. Throws the loader's message. */
  constructor(name: string) {
    const opened = addon().openLibrary(name);
    if (typeof opened === "string") throw new Error(opened);
    this.handle = opened;
  }

  addressOf(symbol: string): number | undefined {
    return addon().symbol(this.handle, symbol) || undefined;
  }

  has(symbol: string): boolean {
    return this.addressOf(symbol) !== undefined;
  }

  /** The file that defines a symbol. */
  pathOf(symbol: string): string {
    return addon().libraryAt(this.addressOf(symbol) ?? 0) ?? "unknown";
  }

  declare(symbol: string, prototype: string): ForeignFunction {
    const address = this.addressOf(symbol);
    if (address === undefined) throw new Error(`The library has no function ${symbol}.`);
    return foreignFunction(address, prototype);
  }

  /** Binds each function on its first use, so a missing one matters only if it is called. */
  bind<Prototypes extends Record<string, string>>(prototypes: Prototypes): Bindings<Prototypes> {
    const bindings = {};
    for (const [name, prototype] of Object.entries(prototypes)) {
      const get = (): ForeignFunction => {
        const value = this.declare(name, prototype);
        Object.defineProperty(bindings, name, { value });
        return value;
      };
      Object.defineProperty(bindings, name, { get, configurable: true });
    }
    return bindings as Bindings<Prototypes>;
  }
}

/** A path or a name that was tried in vain. */
export interface Miss {
  readonly candidate: string;
  /** Why it would not do, if it is there at all. */
  readonly refusal?: string;
}

/** The loaders of Linux and macOS say it differently. Linux's begins with the missing file, which may be a dependency. */
const saysAbsent = (message: string, candidate: string): boolean =>
  message.startsWith(`${candidate}: cannot open shared object file: No such`) ||
  (message.includes("(no such file") && !existsSync(candidate));

/** The first candidate that loads and that `isUsable` accepts. */
export function findLibrary(
  candidates: Iterable<string>,
  isUsable: (library: SharedLibrary) => boolean,
  onMiss?: (miss: Miss) => void,
): SharedLibrary | undefined {
  for (const candidate of candidates) {
    // A missing addon must not pass for a missing library.
    addon();
    let library: SharedLibrary;
    try {
      library = new SharedLibrary(candidate);
    } catch (error) {
      const { message } = error as Error;
      onMiss?.(saysAbsent(message, candidate) ? { candidate } : { candidate, refusal: message });
      continue;
    }
    if (isUsable(library)) return library;
    onMiss?.({ candidate, refusal: "Lanewise cannot use this version or build" });
  }
  return undefined;
}

const misses = new Map<string, Miss[]>();

/** What the last search for the library of this setting tried in vain. */
export const missesOf = (setting: string): readonly Miss[] => misses.get(setting) ?? [];

/** A setting names a library that cannot be used. */
export class LibrarySettingError extends Error {}

/** As `findLibrary`, unless the environment variable `setting` gives a path, which must then work, or `none`. */
export function findConfiguredLibrary(
  setting: string,
  candidates: Iterable<string>,
  requirement: { readonly description: string; readonly isUsable: (library: SharedLibrary) => boolean },
): SharedLibrary | undefined {
  const path = process.env[setting];
  if (!path) {
    const tried: Miss[] = [];
    misses.set(setting, tried);
    return findLibrary(candidates, requirement.isUsable, (miss) => tried.push(miss));
  }
  if (path === "none") return undefined;
  let reason = `it is not ${requirement.description}`;
  try {
    const library = new SharedLibrary(path);
    if (requirement.isUsable(library)) return library;
  } catch (error) {
    reason = (error as Error).message;
  }
  throw new LibrarySettingError(`${setting} names ${path}, which cannot be used: ${reason}. Correct it, or unset it.`);
}
