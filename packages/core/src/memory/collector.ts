import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

type Collect = (options?: { type: "minor" }) => void;

let collect = globalThis.gc as Collect | undefined;

function obtain(): Collect {
  // The flag is the whole process's, so another thread may clear it before our context is made.
  while (!collect) {
    setFlagsFromString("--expose-gc");
    collect = runInNewContext("globalThis.gc");
    setFlagsFromString("--no-expose-gc");
  }
  return collect;
}

/** Collects young objects, in microseconds. */
export const collectYoung = (): void => obtain()({ type: "minor" });

/** Collects everything, in milliseconds. It takes no options, since Node 20 reads any options as "minor". */
export const collectAll = (): void => obtain()();
