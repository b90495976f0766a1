import { Value } from "../graph/value.ts";
import { atMost, isPlainObject } from "../ops/options.ts";
import { unwrap, wrap } from "./ndarray.ts";

/** An array's value, in an options object or a list of arrays too. Other lists may be long, and stay as they are. */
function unwrapWithin(given: unknown): unknown {
  if (typeof given !== "object") return given;
  const value = unwrap(given);
  if (value !== given) return value;
  if (isPlainObject(given))
    return Object.fromEntries(Object.entries(given).map(([name, each]) => [name, unwrapWithin(each)]));
  const holdsArrays = Array.isArray(given) && given.length <= 2 ** 20 && given.some((each) => unwrap(each) !== each);
  return holdsArrays ? given.map(unwrap) : given;
}

function wrapWithin(result: unknown): unknown {
  if (result instanceof Value) return wrap(result);
  if (Array.isArray(result)) return result.map(wrapWithin);
  if (!isPlainObject(result)) return result;
  return Object.fromEntries(Object.entries(result).map(([name, each]) => [name, wrapWithin(each)]));
}

export const onValues = (operation: (...args: never[]) => unknown, args: readonly unknown[]): unknown =>
  wrapWithin(operation(...(args.map(unwrapWithin) as never[])));

/** As a count of arguments. */
export const ANY = Number.POSITIVE_INFINITY;

/**
 * The public form of an operation on values. The operation checks its own arguments, and `Signature` types them. One with
 * rest, default or internal parameters must say how many it takes.
 */
export function face<Signature>(
  name: string,
  operation: (...args: never[]) => unknown,
  most = operation.length,
): Signature {
  return ((...args: unknown[]) => onValues(operation, atMost(name, most, args))) as Signature;
}
