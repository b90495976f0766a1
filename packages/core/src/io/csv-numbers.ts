/** The mark between a number's whole part and its fraction. The other one may group its thousands. */
export type DecimalMark = "." | ",";

const PLAIN = {
  ".": /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/,
  ",": /^[+-]?(?:\d+(?:,\d+)?|,\d+)(?:[eE][+-]?\d+)?$/,
};
const GROUPED = {
  ".": /^[+-]?[1-9]\d{0,2}(?:[,'’\s]\d{3})+(?:\.\d+)?$/,
  ",": /^[+-]?[1-9]\d{0,2}(?:[.'’\s]\d{3})+(?:,\d+)?$/,
};

const WORDS = new Map<string, string>([
  ...["", "nan", "-nan", "na", "n/a", "#n/a", "null"].map((word) => [word, "NaN"] as const),
  ...["inf", "+inf", "infinity", "+infinity"].map((word) => [word, "Infinity"] as const),
  ...["-inf", "-infinity"].map((word) => [word, "-Infinity"] as const),
  ["true", "1"],
  ["false", "0"],
]);

/** A cell's number as JavaScript writes numbers, or nothing if it has none. An empty cell is `"NaN"`. */
export function numeralIn(cell: string, decimal: DecimalMark): string | undefined {
  if (PLAIN[decimal].test(cell)) return decimal === "." ? cell : cell.replace(",", ".");
  const tidy = cell.trim().replace("−", "-");
  if (tidy !== cell) return numeralIn(tidy, decimal);
  if (!GROUPED[decimal].test(cell)) return WORDS.get(cell.toLowerCase());
  return cell.replace(decimal === "." ? /[^-\d.]/g : /[^-\d,]/g, "").replace(",", ".");
}

/** What a cell holds, whichever the decimal mark is. */
export function kindOfCell(cell: string): "number" | "missing" | "text" {
  const numeral = numeralIn(cell, ".") ?? numeralIn(cell, ",");
  return numeral === undefined ? "text" : numeral === "NaN" ? "missing" : "number";
}

/** The decimal mark that a cell proves, or `"either"` for one such as 1,234, which each mark reads differently. */
export function markShownBy(cell: string): DecimalMark | "either" | undefined {
  if (!/[.,]/.test(cell)) return undefined;
  const [withPoint, withComma] = [numeralIn(cell, "."), numeralIn(cell, ",")];
  if (withPoint === undefined) return withComma === undefined ? undefined : ",";
  return withComma === undefined ? "." : "either";
}
