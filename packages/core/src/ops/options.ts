import { show } from "../errors.ts";

const NO_OPTIONS = {};

/** Whether it is an object literal, as opposed to a list, an array or another class's instance. */
export function isPlainObject(given: unknown): given is Record<string, unknown> {
  if (typeof given !== "object" || given === null) return false;
  const prototype = Object.getPrototypeOf(given);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** An options object, which may be left out, and may have only these keys. */
export function checkOptions<Key extends string>(
  operation: string,
  given: unknown,
  known: readonly Key[],
): Partial<Record<Key, unknown>> {
  if (given === undefined) return NO_OPTIONS;
  const choices = (): string => `Its options are { ${known.join(", ")} }.`;
  if (!isPlainObject(given)) throw new TypeError(`${operation}: ${show(given)} is not an options object. ${choices()}`);
  for (const key in given) {
    if (!known.includes(key as Key)) throw new TypeError(`${operation}: there is no option ${show(key)}. ${choices()}`);
  }
  return given as Partial<Record<Key, unknown>>;
}

export function checkFlag(operation: string, name: string, given: unknown, fallback = false): boolean {
  if (given === undefined || typeof given === "boolean") return given ?? fallback;
  throw new TypeError(`${operation}: ${name} must be true or false, not ${show(given)}.`);
}

/** NumPy takes more by position than we do, and to ignore the rest would give another result without a word. */
export function atMost<Args extends readonly unknown[]>(operation: string, most: number, args: Args): Args {
  if (args.length <= most) return args;
  const surplus = args.slice(most).find((each) => each !== undefined);
  if (surplus === undefined) return args;
  throw new TypeError(
    `${operation}: ${show(surplus)} is an argument too many. Several axes go in one list, and further settings in one options object.`,
  );
}
