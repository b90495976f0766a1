import { constants } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { installed } from "@lanewise/native";
import type * as Papa from "papaparse";
import { show } from "../errors.ts";
import { kindOfCell } from "./csv-numbers.ts";
import type { Origin } from "./files.ts";

// The libraries are loaded on first use, since they would slow every start.
export const papa = (): typeof Papa => installed()("papaparse");

/** In order of preference. A space stands for any run of spaces and tabs, and is the last resort. */
const SEPARATORS = ["\t", ";", "|", ","];
const SAMPLE = { rows: 50, characters: 2 ** 20 };

/** A `#` starts a comment, unless it is a column's whole name, a spreadsheet's error such as #DIV/0!, or an overflow. */
const COMMENT = /^#(?!#*$|N\/A$|[A-Z/0]+[!?]$)/;

export interface Row {
  readonly cells: readonly string[];
  /** Counted from 1, with empty rows and comments, as a spreadsheet shows it. */
  readonly number: number;
}

/** A file's text, with one kind of line end. */
export function readText(origin: Origin, path: string, encoding: unknown = "utf-8"): string {
  const { decode, labelToName } = installed()("whatwg-encoding");
  const name = typeof encoding === "string" && labelToName(encoding);
  if (!name) throw new RangeError(`loadCsv: ${show(encoding)} is not an encoding. Use one such as "windows-1252".`);
  const status = statSync(path);
  if (status.isDirectory()) throw origin.refusal("is a folder, not a file.");
  if (status.size > constants.MAX_STRING_LENGTH)
    throw origin.refusal(`has ${status.size} bytes, past the limit of 512 MB. Split it, or use a .npy file.`);
  const text: string = decode(readFileSync(path), name);
  if (text.includes("\0"))
    throw origin.refusal("is not text. Export a spreadsheet as CSV, use load for .npy, or name its { encoding }.");
  return text.replace(/\r\n?/g, "\n");
}

/** How many cells there are, up to the last that is not empty. */
export function filledLength(cells: readonly string[]): number {
  let length = cells.length;
  while (length > 0 && cells[length - 1].trim() === "") length--;
  return length;
}

interface RowSettings {
  readonly skipRows: number;
  readonly separator: string | undefined;
  readonly comments: boolean | undefined;
}

/** The rows of a text that hold something, after any that are to be skipped. */
export class Rows {
  readonly separator: string;
  private readonly origin: Origin;
  private readonly text: string;
  private readonly skipped: number;
  private readonly hasComments: boolean;

  constructor(origin: Origin, whole: string, { skipRows: skipped, separator, comments = true }: RowSettings) {
    let start = 0;
    for (let line = 0; line < skipped && start < whole.length; line++)
      start = whole.indexOf("\n", start) + 1 || whole.length;
    // Excel's way of naming the separator.
    const declaration = /^"?sep=(.)"?[,;\t]*\n/.exec(whole.slice(start, start + SAMPLE.characters));
    const text = whole.slice(start + (declaration?.[0].length ?? 0));
    this.origin = origin;
    this.hasComments = comments;
    this.skipped = skipped + (declaration ? 1 : 0);
    this.separator = separator ?? declaration?.[1] ?? guessSeparator(text.slice(0, SAMPLE.characters), comments);
    this.text = tidied(text, this.separator);
  }

  /** Whether a cell could have this character in it. */
  mayHold(character: string): boolean {
    return this.text.includes(character === this.separator ? '"' : character);
  }

  /** Visits each row until the visitor returns true. */
  each(visit: (row: Row) => unknown, visitComment?: (row: Row) => void): void {
    let [number, end] = [this.skipped, 0];
    parse(this.text, this.separator, ({ data: cells, errors, meta }) => {
      const start = end;
      end = meta.cursor;
      number++;
      if (errors.length > 0) throw this.origin.refusal(`has a quote in row ${number} that is not closed properly.`);
      if (this.hasComments && isComment(cells, this.separator)) return visitComment?.({ cells, number });
      // In a single column, an empty cell is written as "" to tell it from an empty line.
      const isEmpty = filledLength(cells) === 0 && !(cells.length === 1 && this.text[start] === '"');
      return isEmpty ? undefined : visit({ cells, number });
    });
  }
}

const isComment = (cells: readonly string[], separator: string): boolean =>
  cells[0].startsWith("#") &&
  (COMMENT.test(cells[0]) || (cells[0] === "#" && (cells.length === 1 || separator === " ")));

/** Removes the spaces that the parser would take for cells, or that would hide a cell's opening quote. */
function tidied(text: string, separator: string): string {
  if (separator === " ") return text.replace(/[ \t]+/g, " ").replace(/^ | $/gm, "");
  if (!text.includes(' "')) return text;
  return text.replace(/ +"?/g, (run, at) => (run.endsWith('"') && text[at - 1] === separator ? '"' : run));
}

function parse(text: string, delimiter: string, visit: (result: Papa.ParseStepResult<string[]>) => unknown): void {
  papa().parse<string[]>(text, {
    delimiter,
    newline: "\n",
    // Its other mode splits the whole text before the first row is visited.
    fastMode: false,
    step: (result, parser) => visit(result) === true && parser.abort(),
  });
}

/** The library's own guess counts cells, which decimal commas mislead. Ours takes the split that gives most numbers. */
function guessSeparator(sample: string, hasComments: boolean): string {
  const score = (separator: string): number => {
    const rows: string[][] = [];
    parse(tidied(sample, separator), separator, ({ data }) => {
      return filledLength(data) > 0 && !(hasComments && isComment(data, separator)) && rows.push(data) === SAMPLE.rows;
    });
    const split = rows.filter((cells) => cells.length > 1);
    const kinds = split.flat().map(kindOfCell);
    const splitsNumbers = kinds.includes("number") || split.length === rows.length;
    if (!splitsNumbers || 2 * split.length <= rows.filter((cells) => /\d/.test(cells.join())).length) return -1;
    return (
      kinds.filter((kind) => kind === "number").length / Math.max(kinds.filter((kind) => kind !== "missing").length, 1)
    );
  };
  const scores = SEPARATORS.map(score);
  const best = Math.max(...scores);
  return best >= 0 ? SEPARATORS[scores.indexOf(best)] : score(" ") > 0 ? " " : ",";
}
