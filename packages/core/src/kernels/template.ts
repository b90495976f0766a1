import {
  Builder,
  type ElementType,
  isHalf,
  type Kernel,
  type Literal,
  type Memory,
  realOf,
  type ScalarType,
  type Term,
} from "@lanewise/compiler";
import type { Runtime } from "../device/runtime.ts";
import type { Buffer } from "../memory/buffer.ts";
import type { Trie } from "./trie.ts";

/** Writes one kernel. Each parameter is declared with the way to get its argument from a launch's `Context`. */
export class Source<Context> {
  readonly builder = new Builder();
  readonly getters: ((context: Context) => unknown)[] = [];
  groupSize = 1;
  indexBits: 32 | 64 = 64;
  /** A pass for the finished kernel. */
  transform = (kernel: Kernel): Kernel => kernel;
  private readonly parameters = new Map<string, Term | Memory>();

  /** Asking for the same name again gives the same parameter. The argument of a complex one is real. */
  scalar(name: string, type: ScalarType, get: (context: Context) => Literal): Term {
    const passed = isHalf(type) ? "float32" : realOf(type);
    return this.parameter(name, get, () => this.builder.scalarParameter(passed)).to(type);
  }

  index(name: string, get: (context: Context) => number): Term {
    return this.scalar(name, "index", get);
  }

  buffer(name: string, type: ElementType, get: (context: Context) => Buffer): Memory {
    const getMemory = (context: Context): unknown => get(context).memory;
    return this.parameter(name, getMemory, () => this.builder.bufferParameter(type));
  }

  private parameter<T extends Term | Memory>(name: string, get: (context: Context) => unknown, declare: () => T): T {
    if (!this.parameters.has(name)) {
      this.parameters.set(name, declare());
      this.getters.push(get);
    }
    return this.parameters.get(name) as T;
  }
}

interface Loaded<Context> {
  readonly code: unknown;
  readonly getters: readonly ((context: Context) => unknown)[];
  readonly isOpenEnded: boolean;
}

function launch<Context>(
  runtime: Runtime,
  { code, getters, isOpenEnded }: Loaded<Context>,
  context: Context,
  groups: number,
  work: number,
): void {
  const args = new Array(getters.length);
  for (let at = 0; at < getters.length; at++) args[at] = getters[at](context);
  runtime.launch(code, args, groups, isOpenEnded ? Infinity : work);
}

/**
 * A family of kernels. The code depends only on the `Variant`, whose fields are compared by identity, or element by
 * element if they are lists; all else comes from the `Context` as arguments. So a cached kernel is never a stale one.
 */
export class KernelTemplate<Variant extends object, Context> {
  private readonly name: string;
  private readonly write: (source: Source<Context>, variant: Variant) => void;

  constructor(name: string, write: (source: Source<Context>, variant: Variant) => void) {
    this.name = name;
    this.write = write;
  }

  launch(runtime: Runtime, variant: Variant, context: Context, groups: number, work: number): void {
    launch(runtime, this.loaded(runtime, variant), context, groups, work);
  }

  /** A launch that can be repeated with other contexts, and finds its kernel only once. */
  prepare(variant: Variant, groups: number, work: number): (runtime: Runtime, context: Context) => void {
    let kernels: Runtime["kernels"] | undefined;
    let loaded: Loaded<Context>;
    return (runtime, context) => {
      if (kernels !== runtime.kernels) {
        loaded = this.loaded(runtime, variant);
        kernels = runtime.kernels;
      }
      launch(runtime, loaded, context, groups, work);
    };
  }

  private loaded(runtime: Runtime, variant: Variant): Loaded<Context> {
    return this.entry(runtime, variant).value ?? this.compile(runtime, variant);
  }

  private entry(runtime: Runtime, variant: Variant): Trie<Loaded<Context>> {
    let entry = runtime.kernels.at(this);
    for (const name in variant) {
      const field = variant[name];
      if (Array.isArray(field)) {
        entry = entry.at(field.length);
        for (let at = 0; at < field.length; at++) entry = entry.at(field[at]);
      } else {
        entry = entry.at(field);
      }
    }
    return entry as Trie<Loaded<Context>>;
  }

  private compile(runtime: Runtime, variant: Variant): Loaded<Context> {
    const source = new Source<Context>();
    this.write(source, variant);
    const loaded = {
      code: runtime.load(source.transform(source.builder.finish(this.name, source))),
      getters: source.getters,
      isOpenEnded: source.builder.isOpenEnded,
    };
    // Loading may have emptied the cache, so the entry is looked up afresh.
    this.entry(runtime, variant).value = loaded;
    return loaded;
  }
}
