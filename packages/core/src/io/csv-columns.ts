import { IndexError, show } from "../errors.ts";
import { kindOfCell, numeralIn } from "./csv-numbers.ts";
import { filledLength, type Row, type Rows } from "./csv-rows.ts";
import type { Origin } from "./files.ts";

/** What the top of a table says of the rest. */
export interface Heading {
  /** Nothing, if it has no header. */
  readonly names: readonly string[] | undefined;
  /** The header, or else the first row of data. The other rows must be as wide. */
  readonly model: Row;
  /** The number of the first row that may be data. */
  readonly firstRow: number;
}

const hasText = ({ cells }: Row): boolean => cells.some((cell) => kindOfCell(cell) === "text");
const hasNumber = ({ cells }: Row): boolean => cells.some((cell) => kindOfCell(cell) === "number");
const isLoneText = (row: Row): boolean => filledLength(row.cells) === 1 && hasText(row);

export function headingOf(origin: Origin, rows: Rows, header: boolean | undefined): Heading {
  const top: Row[] = [];
  let comment: Row | undefined;
  rows.each(
    (row) => top.push(row) > 0 && !isLoneText(row),
    (row) => {
      comment = row;
    },
  );
  const last = top.at(-1);
  if (!last) throw origin.refusal("is empty.");
  // Lone cells above a wider row are titles, unless that row may be one number with a decimal comma.
  const isWider = filledLength(last.cells) > 1 && !(rows.separator === "," && numeralIn(last.cells.join(), ","));
  const hasTitles = header === true ? isWider && hasText(last) : isWider;
  const model = hasTitles ? last : top[0];
  const remark = header === false || hasText(model) ? undefined : namesInComment(comment, model);
  if (remark) return { names: remark, model, firstRow: model.number };
  if (!(header ?? isHeader(origin, model))) return { names: undefined, model, firstRow: model.number };

  const names = model.cells.map((cell) => cell.trim());
  const garbled = names.find((name) => name.includes("\ufffd"));
  if (garbled) {
    throw origin.refusal(
      `has a name that is not UTF-8 in row ${model.number}, ${show(garbled)}. Name the file's encoding, as in { encoding: "windows-1252" }.`,
    );
  }
  return { names, model, firstRow: model.number + 1 };
}

/** `numpy.savetxt` writes its header as a comment. */
function namesInComment(comment: Row | undefined, model: Row): string[] | undefined {
  if (comment?.number !== model.number - 1 || model.cells.length === 1) return undefined;
  const cells = comment.cells[0] === "#" ? comment.cells.slice(1) : comment.cells;
  if (cells.length !== model.cells.length || hasNumber(comment)) return undefined;
  return cells.map((cell, at) => (at === 0 ? cell.replace(/^#+/, "") : cell).trim());
}

function isHeader(origin: Origin, row: Row): boolean {
  if (!hasText(row) || !hasNumber(row)) return hasText(row);
  const column = row.cells.findIndex((cell) => kindOfCell(cell) === "text");
  throw origin.refusal(
    `has ${show(row.cells[column])} in row ${row.number}, column ${column + 1}, which is not a number, beside numbers. ` +
      "Say whether that row is a header, with { header: true } or { header: false }, or pass over it with { skipRows }.",
  );
}

/** The positions of the columns that were asked for by name or by position. */
export function choose(origin: Origin, wanted: readonly (string | number)[], { names, model }: Heading): number[] {
  const width = filledLength(model.cells);
  return wanted.map((column) => {
    if (typeof column === "number") {
      const position = column < 0 ? column + (names ? width : model.cells.length) : column;
      if (position >= 0 && position < model.cells.length) return position;
      throw new IndexError(`${origin} has no column ${column}. It has ${width}, and { columns } counts them from 0.`);
    }
    const matches = (names ?? []).flatMap((name, at) => (name.normalize() === column.normalize() ? [at] : []));
    if (matches.length === 1) return matches[0];
    throw new IndexError(
      matches.length > 1
        ? `${origin} has ${matches.length} columns named ${show(column)}. Choose by position, among ${show(matches)}.`
        : `${origin} has no column ${show(column)}. Its names are ${show(names ?? [])}.`,
    );
  });
}
