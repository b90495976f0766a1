import type { DefaultFloat, DType } from "../dtypes.ts";
import * as csv from "../io/csv.ts";
import * as csvSave from "../io/csv-save.ts";
import * as npy from "../io/npy.ts";
import * as npz from "../io/npz.ts";
import { face } from "./face.ts";
import type { NDArray } from "./ndarray.ts";
import type * as T from "./static-types.ts";

type Path = string | URL;

/** The options of `loadNpz`. */
export interface NpzOptions extends T.CreationOptions {
  /** The arrays to read. All of them by default. */
  readonly names?: readonly string[];
}

/** The options of `loadCsv`. */
export interface CsvOptions extends T.CreationOptions {
  /** The columns to read, in order, by name or by position from 0. All of them by default. */
  readonly columns?: readonly (string | number)[];
  /** Whether the first row has names. By default it does if it holds text and no numbers. */
  readonly header?: boolean;
  /** One character, where `" "` stands for any run of spaces and tabs. Found from the first rows by default. */
  readonly separator?: string;
  /** The decimal mark. Found from the cells by default. */
  readonly decimal?: "." | ",";
  /** How many lines to pass over at the top. */
  readonly skipRows?: number;
  /** Whether rows that start with `#` are comments. By default they are, and one that may be data is an error. */
  readonly comments?: boolean;
  /** The encoding of a file with no byte-order mark. UTF-8 by default. */
  readonly encoding?: string;
}

/** The array in a `.npy` file. `dtype` converts it as it is read, and `device` or `like` places it. */
export const load = face<
  <const O extends T.CreationOptions = object>(
    path: Path,
    options?: T.Exactly<O, T.CreationOptions>,
  ) => NDArray<T.Chosen<O, DType>>
>("load", npy.load);

/** Writes an array as a `.npy` file, atomically, at exactly this path. `bfloat16` is written as `float32`. */
export const save = face<(path: Path, x: T.Operand) => void>("save", npy.save);

/** The arrays in a `.npz` archive, by name. `names` picks some, and `dtype`, `device` and `like` apply to each. */
export const loadNpz = face<
  <const O extends NpzOptions = object>(
    path: Path,
    options?: T.Exactly<O, NpzOptions>,
  ) => Record<string, NDArray<T.Chosen<O, DType>>>
>("loadNpz", npz.loadNpz);

/** Writes arrays as a `.npz` archive, atomically, and deflates them if `compressed`. Those in a list are named `arr_0` and so on. */
export const saveNpz = face<
  (
    path: Path,
    arrays: Readonly<Record<string, T.Operand>> | readonly T.Operand[],
    options?: { readonly compressed?: boolean },
  ) => void
>("saveNpz", npz.saveNpz);

/**
 * A table of numbers as a matrix, `data`, with the names in its header, `columns`. Empty cells are NaN. The `separator`,
 * the `decimal` mark and the `header` are found unless given. Also takes `columns`, `skipRows`, `encoding`, `dtype` and `device`.
 */
export const loadCsv = face<
  <const O extends CsvOptions = object>(
    path: Path,
    options?: T.Exactly<O, CsvOptions>,
  ) => { data: NDArray<T.Chosen<O, DefaultFloat>>; columns: string[] }
>("loadCsv", csv.loadCsv);

/** Writes a matrix, or a vector as one column, as CSV, atomically. `columns` gives a header, and `separator` replaces the comma. */
export const saveCsv = face<
  (path: Path, x: T.Operand, options?: { readonly columns?: readonly string[]; readonly separator?: string }) => void
>("saveCsv", csvSave.saveCsv);
