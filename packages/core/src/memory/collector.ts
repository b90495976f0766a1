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

/** Roughly what a full collection gets through, until one has been timed. */
const HEAP_BYTES_PER_MS = 2 ** 20;
const COLLECTIONS_PER_LOOK = 32;

let youngCollections = 0;
let knownHeapBytes = 0;
let lastFull = { ms: 0, endedAt: 0, heapBytes: 0 };

function lookAtHeap(): void {
  knownHeapBytes = builtin("v8").getHeapStatistics().used_heap_size;
}

/** The size of the JavaScript heap, as of a recent collection. Both kinds take longer as it grows. */
export const heapBytes = (): number => knownHeapBytes;

/** Collects young objects, in microseconds. */
export function collectYoung(): void {
  obtain()({ type: "minor" });
  if (youngCollections++ % COLLECTIONS_PER_LOOK === 0) lookAtHeap();
}

/** Collects everything, in milliseconds. It takes no options, since Node 20 reads any options as "minor". */
export function collectAll(): void {
  const collect = obtain();
  const start = performance.now();
  collect();
  lookAtHeap();
  const endedAt = performance.now();
  lastFull = { ms: endedAt - start, endedAt, heapBytes: knownHeapBytes };
}

/** Whether a full collection now would take no more than this share of the time since the last one. */
export function canAffordFull(share: number): boolean {
  lookAtHeap();
  const ms = lastFull.ms + Math.max(0, knownHeapBytes - lastFull.heapBytes) / HEAP_BYTES_PER_MS;
  return ms <= share * (performance.now() - lastFull.endedAt);
}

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
