import { isMemory, type Kernel, type Literal } from "@lanewise/compiler";

/** How one argument fills its slot. */
export type Encoding = "integer" | "bigint" | "float32" | "float64";

export function encodingsOf({ parameters }: Kernel, address: "integer" | "bigint" = "integer"): Encoding[] {
  return parameters.map((parameter) => {
    if (isMemory(parameter)) return address;
    if (parameter.type === "float32" || parameter.type === "float64") return parameter.type;
    return parameter.type === "int64" || parameter.type === "uint64" ? "bigint" : "integer";
  });
}

/** Packs arguments, 8 little-endian bytes to each, for drivers whose memory is an address. */
export class ArgumentSlots {
  private readonly words: Int32Array;
  private readonly bigints: BigInt64Array;
  private readonly singles: Float32Array;
  private readonly doubles: Float64Array;

  constructor(buffer: ArrayBuffer) {
    this.words = new Int32Array(buffer);
    this.bigints = new BigInt64Array(buffer);
    this.singles = new Float32Array(buffer);
    this.doubles = new Float64Array(buffer);
  }

  setInteger(slot: number, value: number): void {
    this.words[2 * slot] = value;
    this.words[2 * slot + 1] = Math.floor(value / 2 ** 32);
  }

  pack(firstSlot: number, encodings: readonly Encoding[], args: readonly Literal[]): void {
    for (let at = 0, slot = firstSlot; at < encodings.length; at++, slot++) {
      const encoding = encodings[at];
      if (encoding === "integer") this.setInteger(slot, +(args[at] as number));
      else if (encoding === "float32") this.singles[2 * slot] = args[at] as number;
      else if (encoding === "float64") this.doubles[slot] = args[at] as number;
      else this.bigints[slot] = args[at] as bigint;
    }
  }
}
