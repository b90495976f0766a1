import type { Memory, Term } from "@lanewise/compiler";
import { type DType, isInexact } from "../dtypes.ts";
import { Loops } from "../kernels/loops.ts";
import { formOf, type NestForm } from "../kernels/nest.ts";
import { addTerms, multiplyTerms } from "../kernels/reducers.ts";
import type { Source } from "../kernels/template.ts";
import type { ProductJob } from "./schedules.ts";

/** What every product's kernel is specialised on. */
export interface ProductVariant {
  readonly dtype: DType;
  readonly batch: NestForm;
  readonly conjugates: readonly [boolean, boolean];
  readonly isScaled: boolean;
  readonly accumulates: boolean;
}

export function productVariantOf({ dtype, batch, conjugates, alpha, beta }: ProductJob): ProductVariant {
  return { dtype, batch: formOf(batch), conjugates, isScaled: alpha !== 1, accumulates: beta === 1 };
}

export function multiplyAdd(a: Term, b: Term, total: Term): Term {
  return isInexact(a.type as DType) ? a.mulAdd(b, total) : addTerms(multiplyTerms(a, b), total);
}

export type ElementReader = (row: Term, column: Term) => Term;

/** One product of a batch, as a kernel sees it. */
export interface ProductMatrices {
  readonly a: ElementReader;
  readonly b: ElementReader;
  /** Scales a sum and writes it. It is added to the element if the job says so, or if `adds` holds. */
  put(row: Term, column: Term, total: Term, adds?: Term): void;
}

/** The matrices of one batch entry. The result is that of one part of the inner dimension. */
export function locateMatrices(
  source: Source<ProductJob>,
  { dtype, batch, conjugates, isScaled, accumulates }: ProductVariant,
  place: { readonly entry: Term; readonly part: Term; readonly bIsContiguous?: boolean },
): ProductMatrices {
  const { builder } = source;
  const names = ["a", "b", "c"] as const;
  const starts = names.map((name) => source.index(`${name}Offset`, (job) => job[name].offset));
  starts[2] = starts[2].add(place.part.mul(source.index("partSize", ({ batches, m, n }) => batches * m * n)));
  const offsets = new Loops(source, "batch", batch, (job) => job.batch).locate(starts, place.entry);
  const [a, b, c] = names.map((name, access): [Memory, ElementReader] => {
    const rowStride = source.index(`${name}Row`, (job) => job[name].rowStride);
    const isContiguous = name === "c" || (name === "b" && place.bIsContiguous);
    const columnStride = isContiguous ? 1 : source.index(`${name}Column`, (job) => job[name].columnStride);
    const memory = source.buffer(name, dtype, (job) => job[name].buffer);
    return [memory, (row, column) => offsets[access].add(row.mul(rowStride)).add(column.mul(columnStride))];
  });
  const [readA, readB] = [a, b].map(
    ([memory, at], factor): ElementReader =>
      (row, column) => {
        const value = builder.load(memory, at(row, column));
        return conjugates[factor] ? value.conjugate() : value;
      },
  );
  const alpha = isScaled && source.scalar("alpha", dtype, (job) => job.alpha);

  const put: ProductMatrices["put"] = (row, column, total, adds) => {
    const [memory, at] = [c[0], c[1](row, column)];
    const result = builder.variable(alpha ? total.mul(alpha) : total);
    const add = (): void => result.set(addTerms(result.get(), builder.load(memory, at)));
    if (accumulates) add();
    else if (adds) builder.if(adds, add);
    builder.store(memory, at, result.get());
  };
  return { a: readA, b: readB, put };
}

export type Range = [begin: Term, end: Term];

export const productExtent = (source: Source<ProductJob>, name: "m" | "n" | "k" | "batches" | "partLength"): Term =>
  source.index(name, (job) => job[name]);

export function depthOf(source: Source<ProductJob>, part: Term): Range {
  const first = part.mul(productExtent(source, "partLength"));
  return [first, first.add(productExtent(source, "partLength")).min(productExtent(source, "k"))];
}

/** The block of one result matrix, and the stretch of the inner dimension, that a group computes. */
export interface ProductTile extends ProductMatrices {
  readonly rows: Range;
  readonly columns: Range;
  readonly depth: Range;
}

export function tileCount({ m, n, batches, parts }: ProductJob, tileRows: number, tileColumns: number): number {
  return parts * batches * Math.ceil(m / tileRows) * Math.ceil(n / tileColumns);
}

/** Finds the group's tile, in a launch of `tileCount` groups. */
export function locateTile(
  source: Source<ProductJob>,
  variant: ProductVariant,
  tile: { readonly rows: number; readonly columns: number; readonly bIsContiguous?: boolean },
): ProductTile {
  let rest = source.builder.position("group");
  const takeRange = (length: Term, step: number): Range => {
    const count = length.add(step - 1).div(step);
    const begin = rest.rem(count).mul(step);
    rest = rest.div(count);
    return [begin, begin.add(step).min(length)];
  };
  const columns = takeRange(productExtent(source, "n"), tile.columns);
  const rows = takeRange(productExtent(source, "m"), tile.rows);
  const batches = productExtent(source, "batches");
  const [entry, part] = [rest.rem(batches), rest.div(batches)];
  const matrices = locateMatrices(source, variant, { entry, part, bIsContiguous: tile.bIsContiguous });
  return { ...matrices, rows, columns, depth: depthOf(source, part) };
}
