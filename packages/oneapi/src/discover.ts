import { type Call, type Handle, type LevelZero, ZE } from "./level-zero.ts";
import { decode, encode, type Fields, type StructureName } from "./structures.ts";

/** A GPU, and what its driver says of it. */
export interface Gpu {
  readonly driver: Handle;
  readonly device: Handle;
  readonly apiVersion: number;
  readonly driverProperties: Fields<"driver_properties">;
  readonly properties: Fields<"device_properties">;
  readonly compute: Fields<"device_compute_properties">;
  readonly modules: Fields<"device_module_properties">;
  readonly memories: readonly Fields<"device_memory_properties">[];
  readonly queueGroups: readonly Fields<"command_queue_group_properties">[];
}

/** The GPUs of all drivers, with those that have memory of their own first. */
export function findGpus(api: LevelZero): Gpu[] {
  const handles = (query: Call, ...args: Handle[]): Handle[] => [
    ...api.list(query, args, (count) => new BigUint64Array(count)),
  ];
  function one<Name extends StructureName>(query: Call, handle: Handle, name: Name): Fields<Name> {
    const bytes = encode(name);
    api.call(query, handle, bytes);
    return decode(name, bytes)[0];
  }
  function all<Name extends StructureName>(query: Call, handle: Handle, name: Name): Fields<Name>[] {
    const bytes = api.list(query, [handle], (count) => encode(name, {}, count));
    return decode(name, bytes);
  }

  const found = handles("zeDriverGet").flatMap((driver) =>
    handles("zeDeviceGet", driver).flatMap((device): Gpu[] => {
      const properties = one("zeDeviceGetProperties", device, "device_properties");
      if (properties.type !== ZE.ZE_DEVICE_TYPE_GPU) return [];
      const gpu = {
        driver,
        device,
        properties,
        apiVersion: api.get<number>("zeDriverGetApiVersion", driver),
        driverProperties: one("zeDriverGetProperties", driver, "driver_properties"),
        compute: one("zeDeviceGetComputeProperties", device, "device_compute_properties"),
        modules: one("zeDeviceGetModuleProperties", device, "device_module_properties"),
        memories: all("zeDeviceGetMemoryProperties", device, "device_memory_properties"),
        queueGroups: all("zeDeviceGetCommandQueueGroupProperties", device, "command_queue_group_properties"),
      };
      return [gpu];
    }),
  );
  const integrated = ({ properties }: Gpu): number => properties.flags & ZE.ZE_DEVICE_PROPERTY_FLAG_INTEGRATED;
  return found.sort((a, b) => integrated(a) - integrated(b));
}
