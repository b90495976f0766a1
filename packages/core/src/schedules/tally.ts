import type { Term } from "@lanewise/compiler";
import type { DType } from "../dtypes.ts";
import type { Fusion } from "../kernels/fusion.ts";
import type { Nest, NestForm } from "../kernels/nest.ts";
import type { Program } from "../kernels/program.ts";
import type { Source } from "../kernels/template.ts";
import type { Buffer } from "../memory/buffer.ts";

/** A part's length is a multiple of this. */
export const TALLY_UNIT = 2 ** 14;

/** Counts elements by bin. The program gives a valid bin, and, on a device that can go in order, perhaps a weight. */
export interface TallyJob {
  readonly fusion: Fusion;
  readonly program: Program;
  readonly nest: Nest;
  readonly size: number;
  readonly bins: number;
  readonly partLength: number;
  /** A table of zeros for each part of the elements. Counts are int32. */
  readonly tables: Buffer;
}

export interface TallyVariant {
  readonly program: Program;
  readonly form: NestForm;
  readonly dtype: DType;
}

/** Where the table begins for the part that has the element with this flat number. */
export const tableFor = (source: Source<TallyJob>, element: Term): Term =>
  element.div(source.index("partLength", ({ partLength }) => partLength)).mul(source.index("bins", ({ bins }) => bins));
