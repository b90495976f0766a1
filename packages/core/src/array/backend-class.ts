import { resolveDevice } from "../device/registry.ts";
import type { DType } from "../dtypes.ts";
import { DeviceError } from "../errors.ts";
import { Value } from "../graph/value.ts";
import { array } from "../ops/creation.ts";
import { isPlainObject } from "../ops/options.ts";
import { extended } from "../records.ts";
import { classes, NDArray, unwrap, unwrapOptions } from "./ndarray.ts";
import type * as T from "./static-types.ts";

/** A subclass of `NDArray` that fixes the backend. */
export interface BackendArrayClass {
  /** Copies the data to a device of this backend. With no such device it throws, and never falls back. */
  new <Data extends T.ArrayData, const Options extends T.ArrayOptions = object>(
    data: Data,
    options?: T.Exactly<Options, T.ArrayOptions>,
  ): NDArray<T.Chosen<Options, T.DTypeOfData<Data>>>;
  readonly prototype: NDArray;
}

/** Makes the class of the arrays on these kinds of device. The first kind is its default. */
export function backendArrayClass(name: string, kinds: readonly string[]): BackendArrayClass {
  function create(data: unknown, given: unknown): Value {
    const options = isPlainObject(given) ? given : {};
    const inherited = [options.like, data].find((each) => each instanceof Value && kinds.includes(each.device.kind));
    const device = resolveDevice(name, options.device ?? (inherited as Value | undefined)?.device ?? kinds[0]);
    if (!kinds.includes(device.kind)) {
      throw new DeviceError(
        `${name}: its arrays cannot be on ${device}. Use lw.array(data, { device }) for any device.`,
      );
    }
    return array(name, data, given === undefined || given === options ? extended(options, { device }) : given);
  }

  class BackendArray extends NDArray<DType> {
    constructor(data: unknown, options?: unknown) {
      super((data instanceof Value ? data : create(unwrap(data), unwrapOptions(options))) as never);
    }
  }
  Object.defineProperty(BackendArray, "name", { value: name });
  for (const kind of kinds) classes.set(kind, BackendArray as typeof NDArray);
  return BackendArray as unknown as BackendArrayClass;
}
