import { DeviceError, OutOfMemoryError } from "@lanewise/core";
import { type Begun, type Bindings, findLibrary, type SharedLibrary, Will } from "@lanewise/native";
import { SELECTORS, type Signature } from "./selectors.ts";

export type Id = bigint;

const RUNTIME = {
  objc_getClass: "void *(const char *)",
  sel_registerName: "void *(const char *)",
  objc_release: "void (void *)",
  objc_autoreleasePoolPush: "void *()",
  objc_autoreleasePoolPop: "void (void *)",
};

type Table = typeof SELECTORS;
type Selector = { [Class in keyof Table]: keyof Table[Class] }[keyof Table];
type ResultOf<Name extends Selector> = {
  [Class in keyof Table]: Table[Class] extends Record<Name, readonly [infer Result, ...unknown[]]> ? Result : never;
}[keyof Table];

interface Results {
  id: Id | null;
  "void *": bigint | null;
  "const char *": string;
  BOOL: boolean;
  NSUInteger: number;
  uint64_t: number;
  void: undefined;
}

/** A function for each selector, which takes the receiver first. */
type Messages = { readonly [Name in Selector]: (receiver: Id, ...args: unknown[]) => Results[ResultOf<Name>] };

// biome-ignore format: a table
const C_TYPES: Record<string, string | undefined> = {
  id: "void *", SEL: "void *", BOOL: "bool", NSInteger: "int64_t", NSUInteger: "uint64_t", MTLSize: "struct[24]",
};

const inC = (type: string): string => C_TYPES[type] ?? type;

/** One of the system's frameworks. They are in the shared cache, where no file stands for them. */
export const framework = (name: string): SharedLibrary | undefined =>
  findLibrary([`/System/Library/Frameworks/${name}.framework/${name}`], () => true);

/** The result of a message that gives nil only for lack of memory. Passing nil on would end the process. */
export function made(object: Id | null, what: string): Id {
  if (!object) throw new OutOfMemoryError(`Metal has no memory for ${what}. Dispose of arrays, and try again.`);
  return object;
}

/** The Objective-C runtime. An exception there would end the process, so callers check arguments first. */
export class ObjectiveC {
  readonly send: Messages;
  private readonly runtime: Bindings<typeof RUNTIME>;
  private readonly addresses: Record<"send" | "retain" | "release", number>;
  private readonly will = new Will();
  private readonly givingReceiver = new Set<string>();
  /** For each object, the references that we own. */
  private readonly references = new Map<Id, Begun[]>();

  constructor() {
    const library = findLibrary(["/usr/lib/libobjc.A.dylib"], (candidate) => candidate.has("objc_msgSend"));
    if (!library) throw new DeviceError("Metal is part of macOS, and this machine is not a Mac.");
    this.runtime = library.bind(RUNTIME);
    const addressOf = (symbol: string) => library.addressOf(symbol) as number;
    this.addresses = {
      send: addressOf("objc_msgSend"),
      retain: addressOf("objc_retain"),
      release: addressOf("objc_release"),
    };
    const signatures = Object.values(SELECTORS).flatMap((messages) => Object.entries<Signature>(messages));
    const messages = signatures.map(([name, [result, parameters, ownership]]) => {
      // On arm64 variadic arguments go elsewhere than others do, so each signature needs a prototype of its own.
      const send = library.declare("objc_msgSend", `${inC(result)} (${["id", "SEL", ...parameters].map(inC)})`);
      const selector = this.selector(name);
      const message = (receiver: Id, ...args: unknown[]) => send(receiver, selector, ...args);
      if (ownership !== "owned") return [name, message];
      if (name.startsWith("init"))
        return [
          name,
          (receiver: Id, ...args: unknown[]) => this.initialise(name, receiver, () => message(receiver, ...args)),
        ];
      return [name, (receiver: Id, ...args: bigint[]) => this.own(this.addresses.send, receiver, selector, ...args)];
    });
    this.send = Object.fromEntries(messages);
  }

  class(name: string): Id {
    const found = this.runtime.objc_getClass(name);
    if (!found) throw new DeviceError(`This version of macOS has no ${name}.`);
    return found;
  }

  responds(object: Id, name: Selector): boolean {
    return this.send["respondsToSelector:"](object, this.selector(name));
  }

  /** Calls a function of whole words whose result is ours to release, which it is even if this worker is terminated. */
  own(routine: number, ...args: bigint[]): Id | null {
    const reference = this.will.begin([routine, ...args], [this.addresses.release], "add");
    const object = reference.result;
    if (object) this.references.set(object, [...(this.references.get(object) ?? []), reference]);
    return object || null;
  }

  /** Sends a message, and sees to it that its borrowed result gets `last` exactly once: at `end`, or when this thread ends. */
  begin(receiver: Id, first: Selector, last: Selector): Begun {
    const { send } = this.addresses;
    return this.will.begin([send, receiver, this.selector(first)], [send, this.selector(last)], "first");
  }

  /** Has messages sent before anything is released, if this worker is terminated. Returns the way to call them off. */
  sendAtEnd(receiver: Id, ...names: Selector[]): () => void {
    const messages = names.map((name) => [receiver, this.selector(name)]);
    for (const message of messages) this.will.first(message, this.addresses.send, ...message);
    return () => {
      for (const message of messages.reverse()) this.will.revoke(message);
    };
  }

  retain(object: Id): Id {
    return this.own(this.addresses.retain, object) as Id;
  }

  release(object: Id | null | undefined): void {
    if (object) this.disown(object)?.end();
  }

  /** Node has no autorelease pool of its own, so every message is sent inside one of these. */
  pooled<Result>(run: () => Result): Result {
    const pool = this.runtime.objc_autoreleasePoolPush();
    try {
      return run();
    } finally {
      this.runtime.objc_autoreleasePoolPop(pool);
    }
  }

  /** A borrowed `NSString`. */
  string(text: string): Id {
    return made(this.send["+stringWithUTF8String:"](this.class("NSString"), text), "a string");
  }

  textOf(string: Id | null): string {
    return string ? this.send.UTF8String(string) : "";
  }

  describe(error: Id | null): string {
    return error ? this.textOf(this.send.localizedDescription(error)) : "Metal gives no reason.";
  }

  /**
   * An initialiser takes over the reference to its receiver, and may give another object or none. So the will keeps that
   * reference during the call only for one that has been seen to give its receiver.
   */
  private initialise(name: string, receiver: Id, send: () => Id | null): Id | null {
    const isKept = this.givingReceiver.has(name);
    if (!isKept) this.disown(receiver)?.revoke();
    const object = send();
    if (isKept && object === receiver) return object;
    if (isKept) this.disown(receiver)?.revoke();
    if (object === receiver) this.givingReceiver.add(name);
    if (!object) return null;
    this.retain(object);
    this.runtime.objc_release(object);
    return object;
  }

  private disown(object: Id): Begun | undefined {
    const references = this.references.get(object);
    if (references?.length === 1) this.references.delete(object);
    return references?.pop();
  }

  private selector(name: string): bigint {
    return this.runtime.sel_registerName(name.replace("+", ""));
  }
}
