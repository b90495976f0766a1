import type { Builder, Input, Term } from "@lanewise/compiler";
import type { Device } from "../device/device.ts";
import { bytesOf, type DType } from "../dtypes.ts";
import { show } from "../errors.ts";
import { newValue, pending } from "../graph/build.ts";
import { Constant, type Node, Ramp, type Work } from "../graph/nodes.ts";
import type { Value } from "../graph/value.ts";
import { rowMajor } from "../layout/layout.ts";
import { type Shape, sizeOf } from "../layout/shape.ts";
import { type Block, philox, wordsOf } from "./philox.ts";

/** The random bits of one element. Its counter is its position, the number of a block, and the number of the call. */
export class ElementBits {
  readonly builder: Builder;
  /** The element's row-major position. */
  readonly position: Term;
  private readonly key: readonly Term[];
  private readonly call: readonly Term[];

  constructor(position: Term, key: readonly Term[], call: readonly Term[]) {
    this.builder = position.builder;
    this.position = position;
    this.key = key;
    this.call = call;
  }

  block(number: Input = 0, position = this.position): Block {
    return philox([...wordsOf(position), this.call[0], this.call[1].add(number)], this.key);
  }

  /** The first proposal that is accepted. Each is made from a block of its own, from `first` on. */
  firstAccepted(model: Term, propose: (block: Block) => [proposal: Term, isAccepted: Term], first = 0): Term {
    const { builder } = this;
    const result = builder.variable(model);
    const number = builder.variable(builder.constant("uint32", first));
    const isOpen = builder.variable(builder.constant("bool", true));
    builder.while(
      () => isOpen.get(),
      () => {
        const [proposal, isAccepted] = propose(this.block(number.get()));
        result.set(proposal);
        isOpen.set(isAccepted.not());
        number.set(number.get().add(1));
      },
    );
    return result.get();
  }
}

/** How one element is drawn. */
export interface Sampler {
  /** Roughly how many instructions it takes. */
  readonly cost: number;
  /** The result is converted to `dtype` afterwards. */
  sample(bits: ElementBits, parameters: Term[], dtype: DType): Term;
}

const works = new Map<Sampler, Partial<Record<string, Work>>>();

function workOf(sampler: Sampler, dtype: DType, widestBytes: number): Work {
  const known = works.get(sampler) ?? {};
  works.set(sampler, known);
  const key = dtype + widestBytes;
  known[key] ??= {
    kind: "call",
    call: {
      dtypes: [dtype],
      cost: sampler.cost,
      widestBytes,
      // Each of Philox's rounds waits for the last, so it gains as a loop does from more lanes on a CPU.
      hasLoop: true,
      explain: undefined,
      write: (_, [position, ...rest]) => {
        const bits = new ElementBits(position, rest.slice(0, 2), rest.slice(2, 4));
        return [sampler.sample(bits, rest.slice(4), dtype).to(dtype)];
      },
    },
  };
  return known[key];
}

/** The lowest bits of a counter's last word number the blocks of an element. The rest extend the number of the call. */
const BLOCK_BITS = 16;

function checkSeed(given: unknown): bigint {
  if (given === undefined) return crypto.getRandomValues(new BigUint64Array(1))[0];
  if (typeof given !== "bigint" && !Number.isInteger(given))
    throw new TypeError(`generator: the seed must be a whole number, not ${show(given)}.`);
  const seed = BigInt(given as number | bigint);
  if (seed === BigInt.asUintN(64, seed)) return seed;
  throw new RangeError(`generator: the seed must be from 0 to 2^64 − 1, not ${seed}.`);
}

/** A seed's sequence of draws. Its whole state is the number of calls so far. */
export class Stream {
  private readonly key: readonly Constant[];
  private calls = 0;

  constructor(given: unknown) {
    const seed = checkSeed(given);
    this.key = [seed, seed >> 32n].map((word) => new Constant("uint32", Number(BigInt.asUintN(32, word))));
  }

  /** The next draw, as a pending array. The parameters broadcast to its shape. */
  draw(sampler: Sampler, device: Device, dtype: DType, shape: Shape, parameters: readonly Node[]): Value {
    const call = [this.calls % 2 ** 32, Math.floor(this.calls / 2 ** 32) * 2 ** BLOCK_BITS];
    this.calls++;
    const position = new Ramp(sizeOf(shape) < 2 ** 31 ? "uint32" : "uint64", rowMajor(shape));
    const operands = [position, ...this.key, ...call.map((word) => new Constant("uint32", word)), ...parameters];
    const widestBytes = Math.max(4, bytesOf(dtype), ...parameters.map((each) => bytesOf(each.dtype)));
    return newValue(device, pending(device, workOf(sampler, dtype, widestBytes), dtype, shape, operands));
  }
}
