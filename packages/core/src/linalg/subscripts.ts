import { ShapeError, show } from "../errors.ts";
import type { Shape } from "../layout/shape.ts";

/** Names an axis in `einsum`: a letter, or for one under an ellipsis, dots and its distance from the ellipsis's end. */
export type Label = string;

export interface Subscripts {
  readonly inputs: readonly Label[][];
  readonly output: readonly Label[];
  readonly lengths: ReadonlyMap<Label, number>;
}

const TERM = /^([a-zA-Z]*)(?:(\.\.\.)([a-zA-Z]*))?$/;

const isLetter = (label: Label): boolean => label.length === 1;
const unnamed = (count: number): Label[] => Array.from({ length: count }, (_, at) => `...${count - at}`);

function splitTerm(text: string, term: string): [before: string, dots: string | undefined, after: string] {
  const match = TERM.exec(term);
  if (match) return [match[1], match[2], match[3] ?? ""];
  throw new TypeError(
    `einsum: ${show(term)} in ${show(text)} is not letters with one "..." at most. Write as in "ij,jk->ik".`,
  );
}

function lengthsOf(inputs: readonly Label[][], shapes: readonly Shape[]): Map<Label, number> {
  const lengths = new Map<Label, number>();
  for (const [operand, labels] of inputs.entries()) {
    for (const [axis, label] of labels.entries()) {
      const length = shapes[operand][axis];
      const earlier = labels.indexOf(label);
      // A length of 1 broadcasts between operands, but not along a diagonal.
      const known = earlier < axis ? shapes[operand][earlier] : (lengths.get(label) ?? 1);
      if (known !== length && (earlier < axis || (known !== 1 && length !== 1))) {
        const name = isLetter(label) ? `the label ${show(label)}` : 'an axis under "..."';
        throw new ShapeError(
          `einsum: ${name} has the lengths ${known} and ${length}, in the shapes ${shapes.map(show).join(" and ")}.`,
        );
      }
      if (length !== 1 || !lengths.has(label)) lengths.set(label, length);
    }
  }
  return lengths;
}

/** Reads NumPy's notation, and checks it against the operands' shapes. */
export function parseSubscripts(text: string, shapes: readonly Shape[]): Subscripts {
  const [left, ...right] = text.replaceAll(" ", "").split("->");
  const terms = left.split(",");
  if (terms.length !== shapes.length)
    throw new TypeError(`einsum: ${show(text)} names ${terms.length} operands, but ${shapes.length} were given.`);
  let widest = 0;
  const inputs = terms.map((term, operand) => {
    const [before, dots, after] = splitTerm(text, term);
    const spare = shapes[operand].length - before.length - after.length;
    if (spare < 0 || (spare > 0 && !dots)) {
      throw new ShapeError(
        `einsum: ${show(term)} does not fit operand ${operand}, of shape ${show(shapes[operand])}. Give a letter for each axis, or "..." for the rest.`,
      );
    }
    widest = Math.max(widest, spare);
    return [...before, ...unnamed(spare), ...after];
  });
  const lengths = lengthsOf(inputs, shapes);
  if (right.length === 0) {
    const letters = inputs.flat().filter(isLetter);
    const single = letters.filter((letter) => letters.indexOf(letter) === letters.lastIndexOf(letter));
    return { inputs, lengths, output: [...unnamed(widest), ...single.sort()] };
  }
  const [before, dots, after] = splitTerm(text, right.join("->"));
  if (widest > 0 && !dots)
    throw new ShapeError(`einsum: the output of ${show(text)} needs "...", since the operands have axes under it.`);
  const output = [...before, ...unnamed(widest), ...after];
  const wrong = output.find((label, at) => !lengths.has(label) || output.indexOf(label) < at);
  if (wrong)
    throw new TypeError(
      `einsum: the output of ${show(text)} ${lengths.has(wrong) ? "repeats" : "has the unknown label"} ${show(wrong)}.`,
    );
  return { inputs, output, lengths };
}
