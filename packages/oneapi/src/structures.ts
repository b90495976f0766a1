import { addon, textIn } from "@lanewise/native";

const [WORD, LONG, POINTER] = ["uint32_t", "uint64_t", "uintptr_t"] as const;
const NAME = "char[256]";
const UUID = "uint8_t[16]";

/** Each structure's `stype`, and its fields after `stype` and `pNext`. A test checks them against `ze_api.h`. */
// biome-ignore format: a table
export const STRUCTURES = {
  driver_properties: [0x1, { uuid: UUID, driverVersion: WORD }],
  device_properties: [0x3, {
    type: WORD, vendorId: WORD, deviceId: WORD, flags: WORD, subdeviceId: WORD, coreClockRate: WORD,
    maxMemAllocSize: LONG, maxHardwareContexts: WORD, maxCommandQueuePriority: WORD, numThreadsPerEU: WORD,
    physicalEUSimdWidth: WORD, numEUsPerSubslice: WORD, numSubslicesPerSlice: WORD, numSlices: WORD,
    timerResolution: LONG, timestampValidBits: WORD, kernelTimestampValidBits: WORD, uuid: UUID, name: NAME,
  }],
  device_compute_properties: [0x4, {
    maxTotalGroupSize: WORD, maxGroupSizeX: WORD, maxGroupSizeY: WORD, maxGroupSizeZ: WORD, maxGroupCountX: WORD,
    maxGroupCountY: WORD, maxGroupCountZ: WORD, maxSharedLocalMemory: WORD, numSubGroupSizes: WORD,
    subGroupSizes: "uint32_t[8]",
  }],
  device_module_properties: [0x5, {
    spirvVersionSupported: WORD, flags: WORD, fp16flags: WORD, fp32flags: WORD, fp64flags: WORD, maxArgumentsSize: WORD,
    printfBufferSize: WORD, nativeKernelSupported: UUID,
  }],
  command_queue_group_properties: [0x6, { flags: WORD, maxMemoryFillPatternSize: LONG, numQueues: WORD }],
  device_memory_properties: [0x7, { flags: WORD, maxClockRate: WORD, maxBusWidth: WORD, totalSize: LONG, name: NAME }],
  context_desc: [0xd, { flags: WORD }],
  command_queue_desc: [0xe, { ordinal: WORD, index: WORD, flags: WORD, mode: WORD, priority: WORD }],
  event_pool_desc: [0x10, { flags: WORD, count: WORD }],
  event_desc: [0x11, { index: WORD, signal: WORD, wait: WORD }],
  device_mem_alloc_desc: [0x15, { flags: WORD, ordinal: WORD }],
  host_mem_alloc_desc: [0x16, { flags: WORD }],
  module_desc: [0x1b, { format: WORD, inputSize: LONG, pInputModule: POINTER, pBuildFlags: POINTER, pConstants: POINTER }],
  kernel_desc: [0x1d, { flags: WORD, pKernelName: POINTER }],
  relaxed_allocation_limits_exp_desc: [0x20001, { flags: WORD }],
} as const;

export type StructureName = keyof typeof STRUCTURES;

type Decoded<Type> = Type extends typeof NAME ? string : Type extends `${string}]` ? readonly number[] : number;
type Declared<Name extends StructureName> = (typeof STRUCTURES)[Name][1];

export type Fields<Name extends StructureName> = {
  readonly [Field in keyof Declared<Name>]: Decoded<Declared<Name>[Field]>;
};

const BYTES: Record<string, number> = { char: 1, uint8_t: 1, [WORD]: 4, [LONG]: 8, [POINTER]: 8 };

interface Place {
  readonly type: string;
  readonly offset: number;
  /** The bytes of one element, and of the whole field. */
  readonly width: number;
  readonly bytes: number;
}

/** As C lays it out: each field is aligned to its element, and the whole to a pointer. */
export function layoutOf(name: StructureName): { size: number; places: Record<string, Place> } {
  const places: Record<string, Place> = {};
  let end = 0;
  for (const [field, type] of Object.entries({ stype: WORD, pNext: POINTER, ...STRUCTURES[name][1] })) {
    const [element, count = 1] = type.split(/[[\]]/).filter(Boolean);
    const width = BYTES[element];
    places[field] = { type, offset: Math.ceil(end / width) * width, width, bytes: width * Number(count) };
    end = places[field].offset + places[field].bytes;
  }
  return { size: Math.ceil(end / 8) * 8, places };
}

/** The bytes of `count` structures. A field that is left out is zero, and one given bytes points at them. */
export function encode<Name extends StructureName>(
  name: Name,
  values: Partial<Record<keyof Declared<Name> | "pNext", number | Uint8Array>> = {},
  count = 1,
): Uint8Array {
  const { size, places } = layoutOf(name);
  const bytes = new Uint8Array(size * count);
  const view = new DataView(bytes.buffer);
  for (const [field, value] of Object.entries({ stype: STRUCTURES[name][0], ...values })) {
    const { offset, width } = places[field];
    const number = typeof value === "number" ? value : addon().addressOf(value);
    for (let at = offset; at < bytes.length; at += size) {
      if (width === 8) view.setBigUint64(at, BigInt(number), true);
      else view.setUint32(at, number, true);
    }
  }
  // What the structure points at must live as long as it does.
  return Object.assign(bytes, { values });
}

export function decode<Name extends StructureName>(name: Name, bytes: Uint8Array): Fields<Name>[] {
  const { size, places } = layoutOf(name);
  const fieldAt = (start: number, { type, offset, width, bytes: length }: Place): unknown => {
    const own = bytes.slice(start + offset, start + offset + length);
    if (type === NAME) return textIn(own);
    const elements = width === 8 ? new BigUint64Array(own.buffer) : width === 4 ? new Uint32Array(own.buffer) : own;
    return length === width ? Number(elements[0]) : [...elements];
  };
  return Array.from({ length: bytes.length / size }, (_, at) =>
    Object.fromEntries(Object.entries(places).map(([field, place]) => [field, fieldAt(at * size, place)])),
  ) as Fields<Name>[];
}

export const cString = (text: string): Uint8Array => new TextEncoder().encode(`${text}\0`);
