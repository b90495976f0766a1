import { addon, builtin } from "@lanewise/native";

type Collect = (options?: { type: "minor" }) => void;

let collect = globalThis.gc as Collect | undefined;

function obtain(): Collect {
  // The flag is the whole process's, so another thread may clear it before our context is made.
  while (!collect) {
    const { setFlagsFromString } = builtin("v8");
    setFlagsFromString("--expose-gc");
    collect = builtin("vm").runInNewContext("globalThis.gc");
    setFlagsFromString("--no-expose-gc");
  }
  return collect;
}

/** Collects young objects, in microseconds. */
export const collectYoung = (): void => obtain()({ type: "minor" });

/** Collects everything, in milliseconds. It takes no options, since Node 20 reads any options as "minor". */
export const collectAll = (): void => obtain()();

/**
 * Empties a list, and gives back in their places those of its objects that something else still holds, as far as a
 * young or a full collection can tell. They are weak only for this moment, which spares each the cost of a handle.
 */
export function survivorsOf<Item extends object>(items: Item[], inFull: boolean): (Item | undefined)[] {
  const handles = items.map((item) => addon().watch(item));
  items.length = 0;
  if (handles.length > 0) (inFull ? collectAll : collectYoung)();
  return handles.map((handle) => addon().forget(handle) as Item | undefined);
}
