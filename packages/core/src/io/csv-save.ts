import { isComplex } from "@lanewise/compiler";
import { DTypeError, ShapeError, show } from "../errors.ts";
import { asValue } from "../ops/operand.ts";
import { checkOptions } from "../ops/options.ts";
import { withShape } from "../ops/views.ts";
import { checkSeparator } from "./csv.ts";
import { papa } from "./csv-rows.ts";
import { checkPath, OutputFile } from "./files.ts";
import { download } from "./to-host.ts";

const CELLS_AT_A_TIME = 2 ** 16;

const numeralOf = (value: number | bigint): string => (Object.is(value, -0) ? "-0" : String(value));

/** Nine digits tell any float32 from its neighbours, but most need fewer. */
function shortNumeralOf(value: number | bigint): string {
  if (typeof value === "bigint" || value === 0) return numeralOf(value);
  for (let digits = 7; ; digits++) {
    const short = Number(value.toPrecision(digits));
    if (digits === 9 || Math.fround(short) === value) return String(short);
  }
}

export function saveCsv(givenPath: unknown, given: unknown, givenOptions?: unknown): void {
  const path = checkPath("saveCsv", givenPath);
  const { columns = [], ...options } = checkOptions("saveCsv", givenOptions, ["columns", "separator"]);
  const separator = checkSeparator("saveCsv", options.separator) ?? ",";
  const x = asValue("saveCsv", given);
  if (isComplex(x.dtype)) throw new DTypeError(`saveCsv: a cell cannot hold ${x.dtype}. Save its parts, or use save.`);
  if (x.shape.length !== 1 && x.shape.length !== 2)
    throw new ShapeError(`saveCsv: a table has one or two dimensions, not the shape ${show(x.shape)}. Use save.`);
  const [height, width = 1] = x.shape;
  if (!Array.isArray(columns) || !columns.every((name) => typeof name === "string"))
    throw new TypeError(`saveCsv: columns must be a list of names, not ${show(columns)}.`);
  if (columns.length > 0 && columns.length !== width)
    throw new ShapeError(`saveCsv: there are ${columns.length} names for ${width} columns.`);

  const table = withShape(x, [height, width]);
  const format = x.dtype === "float32" ? shortNumeralOf : numeralOf;
  const step = Math.ceil(CELLS_AT_A_TIME / Math.max(width, 1));
  OutputFile.use("saveCsv", path, (file) => {
    if (columns.length > 0) file.append(Buffer.from(`${papa().unparse([columns], { delimiter: separator })}\n`));
    for (let row = 0; row < height; row += step) {
      const { strides, offset } = table;
      const shape = [Math.min(step, height - row), width];
      const elements = download(table.view({ shape, strides, offset: offset + row * strides[0] }));
      let text = "";
      for (let at = 0; at < elements.length; at++) text += format(elements[at]) + ((at + 1) % width ? separator : "\n");
      file.append(Buffer.from(text));
    }
  });
}
