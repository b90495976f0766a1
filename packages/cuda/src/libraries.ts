import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { configuredLibrary, DeviceError, OutOfMemoryError } from "@lanewise/core";
import {
  type Bindings,
  findConfiguredLibrary,
  findLibrary,
  type LibraryReport,
  type SharedLibrary,
} from "@lanewise/native";
import type { Context } from "./context.ts";
import type { Handle } from "./driver-api.ts";

/** One of NVIDIA's optional libraries. */
export interface Library<Name extends string> {
  readonly title: string;
  readonly setting: string;
  /** As in `SONAMES`. */
  readonly stem: Stem;
  /** The libraries that it loads, each after those that it needs in turn. */
  readonly needs: readonly Stem[];
  /** A test checks these against NVIDIA's headers. */
  readonly prototypes: Record<Name, string>;
  /** The function that gives the parts of the version. */
  readonly property: NoInfer<Name>;
  /** For a `property` that gives them all in one number. */
  readonly versionOf?: (code: number) => number[];
  /** Names by number. One that ends in ALLOC_FAILED is for lack of memory. */
  readonly statuses: Readonly<Record<string, number>>;
}

/** For each release of CUDA, the number after `.so`, which is seldom the release's own. */
const SONAMES = {
  cublas: { 13: 13, 12: 12, 11: 11 },
  cublasLt: { 13: 13, 12: 12, 11: 11 },
  cufft: { 13: 12, 12: 11, 11: 10 },
  cusolver: { 13: 12, 12: 11, 11: 11 },
  cusparse: { 13: 12, 12: 12, 11: 11 },
  nccl: { 13: 2, 12: 2, 11: 2 },
  nvJitLink: { 13: 13, 12: 12, 11: undefined },
};
type Stem = keyof typeof SONAMES;

const RELEASES = [13, 12, 11] as const;
type Release = (typeof RELEASES)[number];

const fileOf = (stem: Stem, release: Release): string => `lib${stem}.so.${SONAMES[stem][release]}`;

/** A library needs a driver of its own release or later, and CUDA 13 dropped the GPUs before Turing. */
export const newestRelease = (driverVersion: number, capability = Infinity): number =>
  Math.min(Math.floor(driverVersion / 1000), capability < 75 ? 12 : Infinity);

function foldersIn(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** Many machines have the libraries only in a toolkit's folder, or because a Python package brought them. */
function* libraryFolders(): Iterable<string> {
  const { CUDA_HOME, CUDA_PATH, CONDA_PREFIX, VIRTUAL_ENV, PATH = "" } = process.env;
  for (const toolkit of [CUDA_HOME, CUDA_PATH, "/usr/local/cuda"]) if (toolkit) yield join(toolkit, "lib64");
  const onPath = PATH.split(delimiter)
    .filter((folder) => folder.startsWith("/"))
    .map((folder) => dirname(folder));
  for (const prefix of new Set([CONDA_PREFIX, VIRTUAL_ENV, join(homedir(), ".local"), ...onPath])) {
    if (!prefix) continue;
    yield join(prefix, "lib");
    for (const python of foldersIn(join(prefix, "lib")).filter((folder) => /python3[.\d]*t?$/.test(folder))) {
      const wheels = ["site-packages", "dist-packages"].flatMap((packages) =>
        foldersIn(join(python, packages, "nvidia")),
      );
      yield* wheels.map((wheel) => join(wheel, "lib"));
    }
  }
}

/**
 * Before CUDA 13 each wheel has a folder of its own, where the loader may not look for what another wheel needs. It
 * does reuse a library of the right name that is loaded already.
 */
function loadFromOtherWheels(needs: readonly Stem[], folder: string, release: Release): void {
  for (const stem of needs) {
    const wheel = stem === "cublasLt" ? "cublas" : stem.toLowerCase();
    const path = join(folder, "../..", wheel, "lib", fileOf(stem, release));
    if (existsSync(path)) findLibrary([path], () => true);
  }
}

function* candidates({ stem, needs }: Library<string>, releases: readonly Release[]): Iterable<string> {
  yield* releases.map((release) => fileOf(stem, release));
  for (const folder of libraryFolders()) {
    for (const release of releases) {
      const path = join(folder, fileOf(stem, release));
      if (existsSync(path)) loadFromOtherWheels(needs, folder, release);
      yield path;
    }
  }
}

/** The file that the library's setting names, or else the first found that is of release `newest` or an earlier one. */
export function findNvidiaLibrary(library: Library<string>, newest: number): SharedLibrary | undefined {
  const { title, setting, needs, prototypes } = library;
  const releases = RELEASES.filter((release) => release <= newest);
  const named = process.env[setting];
  if (named?.includes("/")) for (const release of releases) loadFromOtherWheels(needs, dirname(named), release);
  return configuredLibrary(() =>
    findConfiguredLibrary(setting, candidates(library, releases), {
      description: `the ${title} of CUDA 11.4 or later`,
      isUsable: (file) => Object.keys(prototypes).every((name) => file.has(name)),
    }),
  );
}

export function reportOf({ prototypes, property, versionOf }: Library<string>, file: SharedLibrary): LibraryReport {
  const ask = (...args: number[]): number => {
    const result = [0];
    file.bind(prototypes)[property](...args, result);
    return result[0];
  };
  const parts = versionOf?.(ask()) ?? [0, 1, 2].map((which) => ask(which));
  return { path: file.pathOf(property), version: parts.join(".") };
}

/** The functions of a library, called in one GPU's context. */
export class LibraryApi<Name extends string> {
  /** These return a status, and leave the context as it is. */
  readonly raw: Bindings<Record<Name, string>>;
  readonly file: SharedLibrary;
  private readonly library: Library<Name>;
  private readonly context: Context;

  constructor(library: Library<Name>, file: SharedLibrary, context: Context) {
    this.raw = file.bind(library.prototypes);
    this.file = file;
    this.library = library;
    this.context = context;
  }

  call(name: Name, ...args: unknown[]): void {
    this.context.makeCurrent();
    const status = this.raw[name](...args);
    if (status === 0) return;
    this.context.detectLoss();
    const { title, setting, statuses } = this.library;
    const symbol = Object.keys(statuses).find((key) => statuses[key] === status) ?? `status ${status}`;
    // On a full GPU the libraries often fail to start, or to plan, under a status that does not say why.
    const mayHideShortage = /Create|MakePlan/.test(name) && /NOT_INITIALIZED|INTERNAL_ERROR/.test(symbol);
    if (symbol.endsWith("ALLOC_FAILED") || (mayHideShortage && this.context.isShortOfMemory())) {
      throw new OutOfMemoryError(
        `${name} failed with ${symbol}, for lack of memory. Drop or dispose of arrays that are no longer needed.`,
      );
    }
    throw new DeviceError(`${name} failed with ${symbol}. ${setting}=none does without ${title}.`);
  }

  /** Calls a function whose first parameter is its result, which the function `end` releases. */
  create(name: Name, end: Name, ...args: unknown[]): bigint {
    return this.context.own(this, end, (out) => this.call(name, out, ...args));
  }

  release(end: Name, resource: Handle | number): void {
    this.context.release(this, end, resource);
  }
}
