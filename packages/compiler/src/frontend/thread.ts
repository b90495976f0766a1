import type { Node } from "acorn";
import type { Term } from "../ir/builder.ts";
import type { AtomicOperation, Memory } from "../ir/nodes.ts";
import { type ElementType, isComplex, isFloat, realOf, TYPES } from "../ir/types.ts";
import { isNan } from "../math/index.ts";
import type { Triple } from "../passes/split-groups.ts";
import { fetchElement, flatArray } from "./arrays.ts";
import type { Context } from "./context.ts";
import { globalNamed } from "./globals.ts";
import { nameOf } from "./members.ts";
import { computed, elementType, INTEGER, type Numeric, truth } from "./numbers.ts";
import { binary, unary } from "./operators.ts";
import { builtin, recordOf, UNDEFINED, type Value, type ValueOf } from "./values.ts";

/** The same on every device, so that a kernel gives the same results on each. */
export const SUBGROUP_SIZE = 32;
/** What every GPU has. */
const SHARED_BYTES = 32 * 1024;

/** Where a thread is. All terms are of type `index`. */
export interface ThreadPlace {
  readonly local: Triple<Term>;
  readonly group: Triple<Term>;
  readonly groupCount: Triple<Term>;
  readonly groupSize: Triple;
  /** Whether the user chose the groups. If not, their threads cannot work together. */
  readonly cooperates: boolean;
  /** Whether the device's own subgroups are ours. If not, they go through shared memory. */
  readonly hasSubgroups: boolean;
  print(parts: readonly (string | Numeric)[]): void;
}

type Combine = (a: Numeric, b: Numeric, node: Node) => Numeric;

interface SharedArray {
  readonly dtype: ElementType;
  readonly length: number;
}

const ATOMICS: Readonly<Record<string, AtomicOperation>> = {
  atomicAdd: "add",
  atomicSub: "add",
  atomicMin: "min",
  atomicMax: "max",
  atomicAnd: "and",
  atomicOr: "or",
  atomicXor: "xor",
  atomicExchange: "exchange",
  atomicCompareExchange: "compareExchange",
};

/** A kernel's first parameter. */
export class Thread {
  private readonly context: Context;
  private readonly place: ThreadPlace;
  private readonly count: number;
  private readonly number: Term;
  private readonly shared = new Map<string, Memory>();
  private readonly mailboxes = new Map<ElementType, Memory>();

  /** Zeroes the shared arrays, so it must be made where the whole group runs. */
  constructor(context: Context, place: ThreadPlace) {
    const { builder, facts } = context;
    const [[x, y, z], [width, height, depth]] = [place.local, place.groupSize];
    this.context = context;
    this.place = place;
    this.count = width * height * depth;
    this.number = z.mul(height).add(y).mul(width).add(x);
    for (const [key, { dtype, length }] of facts.under<SharedArray>("shared ")) {
      const memory = builder.scratch("shared", dtype, Math.max(length, 1));
      builder.for(0, length, this.count, (first) =>
        builder.if(first.add(this.number).lt(length), () => builder.store(memory, first.add(this.number), 0)),
      );
      this.shared.set(key, memory);
    }
    if (this.shared.size > 0) builder.barrier();
  }

  get value(): Value {
    const { context, place, number } = this;
    const { builder, numbers } = context;
    const integer = (term: Term): Numeric => computed(term.to("int64"), INTEGER);
    const triple = (values: readonly Value[]): Value => recordOf(values.map((value, axis) => ["xyz"[axis], value]));
    const lane = number.rem(SUBGROUP_SIZE);
    const shuffle = (partner: (by: Term) => Term) =>
      this.ofNumbers(2, ([value, by], node) =>
        this.shuffle(
          value,
          lane,
          partner(
            numbers
              .as("int64", by)
              .min(2 ** 20)
              .max(-(2 ** 20))
              .to("index"),
          ),
          node,
        ),
      );
    const math = globalNamed(context, "Math") as Required<ValueOf<"builtin">>;
    const extreme = (name: string) => (a: Numeric, b: Numeric, node: Node) =>
      (math.member(name) as ValueOf<"builtin">).call([a, b], node) as Numeric;
    const logical = (primitive: "and" | "or") => (a: Numeric, b: Numeric) =>
      truth(numbers.truthOf(a)[primitive](numbers.truthOf(b)));
    const reduction = (combine: Combine) =>
      this.ofNumbers(1, ([value], node) => this.reduce(value, lane, combine, node));

    return recordOf(
      Object.entries({
        global: triple(
          place.local.map((local, axis) => integer(place.group[axis].mul(place.groupSize[axis]).add(local))),
        ),
        local: triple(place.local.map(integer)),
        group: triple(place.group.map(integer)),
        groupCount: triple(place.groupCount.map(integer)),
        groupSize: triple(
          place.groupSize.map((size) => (place.cooperates ? numbers.literal(size) : integer(builder.index(size)))),
        ),
        lane: integer(lane),
        subgroupSize: numbers.literal(SUBGROUP_SIZE),
        shared: builtin((args, node) => this.sharedArray(args, node)),
        barrier: builtin((_, node) => this.barrier(node)),
        print: builtin((args, node) => this.print(args, node)),
        shuffle: shuffle((from) => from),
        shuffleUp: shuffle((by) => lane.sub(by)),
        shuffleDown: shuffle((by) => lane.add(by)),
        shuffleXor: shuffle((bits) => flipped(lane, bits.to("int32"))),
        subgroupSum: reduction((a, b) => binary(numbers, "+", a, b)),
        subgroupMin: reduction(extreme("min")),
        subgroupMax: reduction(extreme("max")),
        subgroupAny: reduction(logical("or")),
        subgroupAll: reduction(logical("and")),
        ...Object.fromEntries(
          Object.keys(ATOMICS).map((name) => [name, builtin((args, node) => this.atomic(name, args, node))]),
        ),
      }),
    );
  }

  private ofNumbers(count: number, call: (args: Numeric[], node: Node) => Value): Value {
    return builtin((args, node) =>
      call(
        Array.from({ length: count }, (_, at) => this.context.number(args[at] ?? UNDEFINED, node)),
        node,
      ),
    );
  }

  private requireGroups(node: Node): void {
    if (!this.place.cooperates)
      this.context.refuse(
        node,
        "Threads work together only in groups of your choosing. Launch with { groups, threads }, not { size }.",
      );
  }

  private barrier(node: Node): Value {
    this.requireGroups(node);
    this.context.barriers++;
    this.context.builder.barrier(this.context.originOf(node));
    return UNDEFINED;
  }

  private sharedArray([type = UNDEFINED, size]: Value[], node: Node): Value {
    const { context } = this;
    this.requireGroups(node);
    const dtype = (type.kind === "text" ? nameOf(context, type, node) : "") as ElementType;
    if (
      !Object.hasOwn(TYPES, dtype) ||
      (dtype as string) === "index" ||
      (realOf(dtype) === "float64" && context.settings.float !== "float64")
    ) {
      context.refuse(node, 'The first argument must be one of the device\'s dtypes, such as "float32".');
    }
    const length = context.count(size, node, SHARED_BYTES);
    const key = context.keyOf(node);
    context.facts.learn(`shared ${key}`, { dtype, length });
    const bytes = context.facts
      .under<SharedArray>("shared ")
      .reduce((sum, [, each]) => sum + each.length * TYPES[each.dtype].bytes, 0);
    if (bytes > SHARED_BYTES)
      context.refuse(node, `The shared arrays take ${bytes} bytes, past the limit of ${SHARED_BYTES}.`);
    return flatArray(
      context,
      this.shared.get(key) ?? context.builder.scratch("shared", dtype, 1),
      elementType(dtype),
      length,
    );
  }

  private atomic(name: string, [array = UNDEFINED, ...rest]: Value[], node: Node): Value {
    const { context } = this;
    const { builder, numbers } = context;
    const operation = ATOMICS[name];
    const [index, ...values] = rest.map((value) => context.number(value, node));
    if (
      array.kind !== "array" ||
      array.memory.space === "lane" ||
      values.length !== (operation === "compareExchange" ? 2 : 1)
    ) {
      return context.refuse(
        node,
        `${name} takes a kernel's array or a shared one, an index, and ${operation === "compareExchange" ? "two values" : "a value"}.`,
      );
    }
    const { type } = array.memory;
    if (
      TYPES[type].bytes < 4 ||
      isComplex(type) ||
      (isFloat(type) && !["add", "min", "max", "exchange"].includes(operation))
    ) {
      context.refuse(node, `${name} does not work on ${type}. Use an array of 32-bit or 64-bit integers.`);
    }
    array.onWrite?.(values[0]);
    // As in JavaScript's Atomics, the expected value comes before the new one.
    const operands = values
      .reverse()
      .map((value) => numbers.as(type, name === "atomicSub" ? unary(numbers, "-", value) : value));
    return fetchElement(context, array, [index], node, (offset) => {
      const update = (how: AtomicOperation): Term => builder.atomic(how, array.memory, offset, ...operands);
      if (!isFloat(type) || (operation !== "min" && operation !== "max")) return update(operation);
      // These keep a NaN that is there, but would not put one there, as Math.min and Math.max do.
      const old = builder.variable(operands[0]);
      builder.if(
        isNan(operands[0]),
        () => old.set(update("exchange")),
        () => old.set(update(operation)),
      );
      return old.get();
    });
  }

  private isInSubgroup(lane: Term, partner: Term): Term {
    return partner.ge(0).and(partner.lt(SUBGROUP_SIZE)).and(this.number.sub(lane).add(partner).lt(this.count));
  }

  /** A shared word for each thread. Dtypes of one width use the same words, so that a GPU has room for them all. */
  private mailbox(dtype: ElementType) {
    const { builder } = this.context;
    const word = TYPES[dtype].bytes === 8 ? "int64" : "int32";
    const memory = this.mailboxes.get(word) ?? builder.scratch("shared", word, this.count);
    this.mailboxes.set(word, memory);
    const convert = (term: Term, type: ElementType): Term => (isFloat(dtype) ? term.bitcast(type) : term.to(type));
    return {
      post: (term: Term): void => builder.store(memory, this.number, convert(term, word)),
      read: (thread: Term): Term => convert(builder.load(memory, thread), dtype),
    };
  }

  /** The value that another lane has, or this lane's own if there is no such lane. */
  private shuffle(value: Numeric, lane: Term, wanted: Term, node: Node): Numeric {
    const { dtype } = value.type;
    const type = { ...value.type, isPlain: isFloat(dtype) && value.type.isPlain };
    const own = this.context.numbers.as(dtype, value);
    const partner = this.isInSubgroup(lane, wanted).select(wanted, lane);
    this.requireGroups(node);
    this.context.barriers++;
    if (this.place.hasSubgroups) return computed(own.exchange(partner), type);
    const { post, read } = this.mailbox(dtype);
    post(own);
    this.barrier(node);
    const received = read(this.number.sub(lane).add(partner));
    this.barrier(node);
    return computed(received, type);
  }

  /** A tree towards lane 0, whose result all lanes then take. It has one shape everywhere, and so rounds alike. */
  private reduce(value: Numeric, lane: Term, combine: Combine, node: Node): Numeric {
    const { builder, numbers } = this.context;
    const { dtype, wide, isPlain } = combine(value, value, node).type;
    const type = { dtype, wide, isPlain: isFloat(dtype) && isPlain };
    const join = (a: Term, b: Term): Term => numbers.as(dtype, combine(computed(a, type), computed(b, type), node));
    let total = numbers.as(dtype, value);
    if (this.place.hasSubgroups) {
      const areFull = this.count % SUBGROUP_SIZE === 0;
      for (let distance = SUBGROUP_SIZE / 2; distance >= 1; distance /= 2) {
        const partner = flipped(lane, builder.constant("int32", distance));
        const isThere = this.isInSubgroup(lane, partner);
        if (areFull) total = join(total, total.exchange(partner));
        else total = isThere.select(join(total, total.exchange(isThere.select(partner, lane))), total);
      }
      return this.shuffle(computed(total, type), lane, lane.like(0), node);
    }
    const { post, read } = this.mailbox(dtype);
    post(total);
    this.barrier(node);
    builder.for(0, Math.log2(SUBGROUP_SIZE), 1, (round) => {
      const distance = builder
        .constant("int32", SUBGROUP_SIZE / 2)
        .shr(round.to("int32"))
        .to("index");
      builder.if(lane.lt(distance).and(this.isInSubgroup(lane, lane.add(distance))), () =>
        post(join(read(this.number), read(this.number.add(distance)))),
      );
      this.barrier(node);
    });
    total = read(this.number.sub(lane));
    this.barrier(node);
    return computed(total, type);
  }

  private print(args: Value[], node: Node): Value {
    const parts = args.flatMap((arg, at) => [
      ...(at > 0 ? [" "] : []),
      ...(arg.kind === "text" ? arg.parts : [this.context.number(arg, node)]),
    ]);
    this.context.whileSound(() => this.place.print(parts));
    return UNDEFINED;
  }
}

const flipped = (lane: Term, bits: Term): Term => lane.to("int32").xor(bits).to("index");
