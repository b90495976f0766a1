import { addon } from "./addon.ts";

// biome-ignore lint/suspicious/noExplicitAny: the foreign-function boundary.
export type ForeignFunction = (...args: any[]) => any;

/** Any other pointer is `p`, and `struct[N]`, which is N bytes by value and more than 16, is `m`. */
// biome-ignore format: a table
const LETTERS: Readonly<Record<string, string | undefined>> = {
  void: "v", bool: "b", char: "c", int8_t: "c", int: "i", "unsigned int": "u", uint32_t: "u", int64_t: "l", uint64_t: "l", size_t: "l",
  double: "d", "const char *": "s",
};

const OUT = "_Out_ ";

function letterOf(type: string): string {
  const letter = LETTERS[type] ?? (type.endsWith("*") ? "p" : /^struct\[\d+]$/.test(type) ? "m" : undefined);
  if (letter) return letter;
  throw new Error(`A binding has the unknown type "${type}". This is a fault in Lanewise.`);
}

/** The result's type and the parameters' types in a prototype without a name: `"int (void *, _Out_ size_t *)"`. */
function typesIn(prototype: string): [result: string, ...parameters: string[]] {
  const [result, ...parameters] = prototype.split(/[(,)]/).map((type) => type.trim());
  return [result, ...parameters.filter(Boolean)];
}

/** Memory that a library owns. Node frees each view's record only when its event loop turns. */
export const bytesAt = (address: number | bigint, length: number): Uint8Array =>
  new Uint8Array(addon().view(Number(address), length));

/** A C string, at an address or at the start of some bytes. */
export function textIn(place: bigint | Uint8Array): string {
  if (typeof place === "bigint") return addon().textAt(Number(place));
  const end = place.indexOf(0);
  return new TextDecoder().decode(end < 0 ? place : place.subarray(0, end));
}

function decode(letter: string, word: bigint): unknown {
  if (letter === "s") return word ? textIn(word) : null;
  if (letter === "p") return word || null;
  return Number(letter === "i" ? BigInt.asIntN(32, word) : word);
}

/**
 * The function at an address. A pointer is a bigint, a number, null or a typed array, and a structure is a `Uint8Array`.
 * A parameter marked `_Out_` also takes a list, whose first entry gets the result.
 */
export function foreignFunction(address: number, prototype: string): ForeignFunction {
  const [result, ...parameters] = typesIn(prototype);
  const letters = [result, ...parameters].map(letterOf).join("");
  const call = addon().bind(address, letters);
  const outputs = parameters.flatMap((type, at) =>
    type.startsWith(OUT)
      ? { at, letter: letterOf(type.slice(OUT.length, -1).trim()), word: new BigUint64Array(1) }
      : [],
  );
  if (outputs.length === 0 && !letters.includes("s")) return call;
  return (...given) => {
    const args = given.map((each) => (typeof each === "string" ? Buffer.from(`${each}\0`) : each));
    const wanted = outputs.filter(({ at }) => Array.isArray(given[at]));
    for (const { at, word } of wanted) args[at] = word.fill(0n);
    const value = call(...args);
    for (const { at, letter, word } of wanted) given[at][0] = decode(letter, word[0]);
    return letters[0] === "s" ? decode("s", value ?? 0n) : value;
  };
}
