import { isBigInteger, isInteger } from "@lanewise/compiler";
import { type DType, integerBounds, isInexact } from "../dtypes.ts";
import { show } from "../errors.ts";
import type { Value } from "../graph/value.ts";
import { array, PLACEMENT, placementOf } from "../ops/creation.ts";
import { checkFlag, checkOptions } from "../ops/options.ts";
import { choose, type Heading, headingOf } from "./csv-columns.ts";
import { type DecimalMark, kindOfCell, markShownBy, numeralIn } from "./csv-numbers.ts";
import { filledLength, type Row, Rows, readText } from "./csv-rows.ts";
import { checkPath, Origin } from "./files.ts";
import { upload } from "./from-host.ts";

const OPTIONS = [
  ...PLACEMENT,
  "columns",
  "header",
  "separator",
  "decimal",
  "skipRows",
  "comments",
  "encoding",
] as const;

/** A table, and the positions of the columns that are read from it. */
interface Table extends Heading {
  readonly origin: Origin;
  readonly rows: Rows;
  readonly chosen: readonly number[];
}

export function checkSeparator(operation: string, given: unknown): string | undefined {
  if (given === undefined || (typeof given === "string" && /^[^\w\n\r".+-]$/.test(given))) return given;
  throw new TypeError(`${operation}: separator must be one character that is no part of a number, not ${show(given)}.`);
}

function checkSettings(given: unknown) {
  const options = checkOptions("loadCsv", given, OPTIONS);
  const { columns, decimal, skipRows = 0 } = options;
  const isColumn = (each: unknown): boolean => typeof each === "string" || Number.isInteger(each);
  if (columns !== undefined && !(Array.isArray(columns) && columns.every(isColumn)))
    throw new TypeError(`loadCsv: columns must be a list of names or positions, not ${show(columns)}.`);
  if (decimal !== undefined && decimal !== "." && decimal !== ",")
    throw new TypeError(`loadCsv: decimal must be "." or ",", not ${show(decimal)}.`);
  if (!Number.isSafeInteger(skipRows) || (skipRows as number) < 0)
    throw new TypeError(`loadCsv: skipRows must be a count, not ${show(skipRows)}.`);
  const isNamed = columns?.some((each) => typeof each === "string") || undefined;
  return {
    ...placementOf("loadCsv", options),
    columns: columns as (string | number)[] | undefined,
    header: options.header === undefined ? isNamed : checkFlag("loadCsv", "header", options.header),
    separator: checkSeparator("loadCsv", options.separator),
    decimal: decimal as DecimalMark | undefined,
    skipRows: skipRows as number,
    comments: options.comments === undefined ? undefined : checkFlag("loadCsv", "comments", options.comments),
    encoding: options.encoding,
  };
}

export function loadCsv(givenPath: unknown, given?: unknown): { data: Value; columns: string[] } {
  const path = checkPath("loadCsv", givenPath);
  const settings = checkSettings(given);
  const { device, dtype = device.narrow("float64"), columns } = settings;
  const origin = new Origin("loadCsv", path);
  const rows = new Rows(origin, readText(origin, path, settings.encoding), settings);
  const heading = headingOf(origin, rows, settings.header);
  const all = Array.from({ length: widthOf(rows, heading) }, (_, at) => at);
  const table = { ...heading, origin, rows, chosen: columns ? choose(origin, columns, heading) : all };
  if (settings.comments === undefined) refuseDoubtfulComments(table);
  const [elements, count] = readCells(table, dtype, settings.decimal ?? decimalOf(table));
  const shape = [count, table.chosen.length];
  const { names } = heading;
  return {
    data: isBigInteger(dtype)
      ? upload(device, dtype, shape, elements)
      : array("loadCsv", elements, { shape, dtype, device }),
    columns: names ? table.chosen.map((at) => names[at]) : [],
  };
}

/** Separators at the end of every row make no column. */
function widthOf(rows: Rows, { model, firstRow }: Heading): number {
  const most = model.cells.length;
  let width = filledLength(model.cells);
  rows.each(({ cells, number }) => {
    if (number >= firstRow) width = Math.max(width, filledLength(cells));
    return width >= most;
  });
  return Math.min(width, most);
}

function cellAt({ names }: Table, { cells, number }: Row, column: number): string {
  const name = names?.[column] ? ` (${show(names[column])})` : "";
  const cell = cells[column]?.trim() ? show(cells[column]) : "an empty cell";
  return `${cell} in row ${number}, column ${column + 1}${name}`;
}

/** Where the first column is not read, it may hold text such as #17 or #ff0000, and a row may look like a comment. */
function refuseDoubtfulComments({ origin, rows, chosen, model, names, firstRow }: Table): void {
  if (chosen.includes(0) || !rows.mayHold("#")) return;
  rows.each(
    () => false,
    ({ cells, number }) => {
      const isInTable = names === undefined || number >= firstRow;
      if (!isInTable || cells.length !== model.cells.length || !/^#\S/.test(cells[0])) return;
      if (!chosen.some((column) => kindOfCell(cells[column]) === "number")) return;
      throw origin.refusal(
        `has ${show(cells[0])} at the start of row ${number}, which may be data or a comment. Say which, with { comments: false } or { comments: true }.`,
      );
    },
  );
}

/** The first cell that only one mark can read decides for the whole table. */
function decimalOf(table: Table): DecimalMark {
  const { rows, chosen, firstRow } = table;
  const usual = rows.separator === ";" ? "," : ".";
  if (!rows.mayHold(usual === "." ? "," : ".")) return usual;
  let proven: DecimalMark | undefined;
  let doubt: string | undefined;
  rows.each((row) => {
    for (const column of row.number >= firstRow ? chosen : []) {
      const cell = row.cells[column] ?? "";
      const mark = markShownBy(cell);
      if (mark !== "either") proven ??= mark;
      else if (!cell.includes(usual)) doubt ??= cellAt(table, row, column);
    }
    return proven !== undefined;
  });
  if (proven || !doubt) return proven ?? usual;
  throw table.origin.refusal(
    `has ${doubt}, which may be a fraction or thousands. Name the decimal mark, with { decimal: "." } or { decimal: "," }.`,
  );
}

/** The chosen cells, row by row, and the count of rows. 64-bit integers are in the elements' bits. */
function readCells(table: Table, dtype: DType, decimal: DecimalMark): [Float64Array, number] {
  const { origin, rows, chosen, model, firstRow } = table;
  const [least, most] = [filledLength(model.cells), model.cells.length];
  const [isFloating, isLong] = [isInexact(dtype), isBigInteger(dtype)];
  let elements = new Float64Array(Math.max(1024, chosen.length));
  let longs = new BigInt64Array(elements.buffer);
  let [filled, count] = [0, 0];
  rows.each((row) => {
    const { cells } = row;
    if (row.number < firstRow) return;
    if (cells.length < least || (cells.length > most && filledLength(cells) > most)) {
      if (filledLength(cells) === 0) return;
      throw origin.refusal(
        `has ${cells.length} ${cells.length === 1 ? "cell" : "cells"} in row ${row.number}, but ${least} in row ${model.number}, ` +
          `when split at ${show(rows.separator)}. Mend the row, name another { separator }, or pass over a title with { skipRows }.`,
      );
    }
    if (filled + chosen.length > elements.length) {
      const old = longs;
      elements = new Float64Array(2 * old.length);
      longs = new BigInt64Array(elements.buffer);
      longs.set(old);
    }
    for (const column of chosen) {
      const numeral = numeralIn(cells[column] ?? "", decimal);
      if (numeral === undefined) throw noNumber(table, row, column, decimal);
      const value = isFloating ? Number(numeral) : wholeIn(numeral, dtype);
      if (value === undefined)
        throw new RangeError(
          `${origin} has ${cellAt(table, row, column)}, which does not fit ${dtype}. Use a float dtype.`,
        );
      if (isLong) longs[filled++] = BigInt(value);
      else elements[filled++] = value as number;
    }
    count++;
  });
  return [elements.subarray(0, filled), count];
}

/** A numeral's exact value, if an integer dtype or bool holds it. */
function wholeIn(numeral: string, dtype: DType): number | bigint | undefined {
  const rounded = Number(numeral);
  if (!Number.isInteger(rounded)) return undefined;
  const value = Number.isSafeInteger(rounded) || !/^[+-]?\d+$/.test(numeral) ? rounded : BigInt(numeral);
  const [least, limit] = isInteger(dtype) ? integerBounds(dtype) : [0, 2];
  return value >= least && value < limit ? value : undefined;
}

function noNumber(table: Table, row: Row, column: number, decimal: DecimalMark): Error {
  const units = row.number === table.firstRow ? " Pass over rows of units with { skipRows, header: false }." : "";
  const cause = markShownBy(row.cells[column])
    ? `where the table's decimal mark is ${show(decimal)}. Write all its numbers one way, or name the mark with { decimal }.`
    : `which is not a number. Mend the cell, or choose the columns of numbers with { columns }.${units}`;
  return table.origin.refusal(`has ${cellAt(table, row, column)}, ${cause}`);
}
