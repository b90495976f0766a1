/** A small client of Metal that shares nothing with the product's binding. */
import koffi from "koffi";

export type Id = bigint;

const SIZE = koffi.struct({ width: "uint64_t", height: "uint64_t", depth: "uint64_t" });
const ERROR = koffi.out(koffi.pointer("void *"));
const FRAMEWORKS = ["CoreGraphics", "Metal", "MetalPerformanceShaders"];

export const COMPLETED = 4;
export const FAILED = 5;

/** The type in which an argument is passed. A `Float64Array` of one element stands for a double. */
function typeOf(value: unknown) {
  if (value instanceof Float64Array) return "double";
  if (Array.isArray(value)) return ERROR;
  if (value?.constructor === Object) return SIZE;
  return { number: "uint64_t", boolean: "bool", string: "const char *" }[typeof value as string] ?? "void *";
}

/** Opens the libraries in a folder, or else at their paths on macOS. */
export function bindRuntime(folder?: string) {
  const runtime = koffi.load(`${folder ?? "/usr/lib"}/libobjc.A.dylib`);
  const frameworks = FRAMEWORKS.map((name) =>
    koffi.load(`${folder ?? `/System/Library/Frameworks/${name}.framework`}/${name}`),
  );
  const selector = runtime.func("void *sel_registerName(const char *)");
  const findClass = runtime.func("void *objc_getClass(const char *)");
  const sender =
    <Result>(result: string) =>
    (receiver: Id | string, name: string, ...values: unknown[]): Result =>
      runtime.func("objc_msgSend", result, ["void *", "void *", ...values.map(typeOf)])(
        typeof receiver === "string" ? findClass(receiver) : receiver,
        selector(name),
        ...values.map((value) => (value instanceof Float64Array ? value[0] : value)),
      );
  return {
    frameworks,
    selector,
    send: sender<Id>("void *"),
    number: sender<number>("uint64_t"),
    boolean: sender<boolean>("bool"),
    text: sender<string>("const char *"),
    retain: runtime.func("void *objc_retain(void *)"),
    release: runtime.func("void objc_release(void *)"),
    push: runtime.func("void *objc_autoreleasePoolPush()"),
    pop: runtime.func("void objc_autoreleasePoolPop(void *)"),
    createDevice: frameworks[1].func("void *MTLCreateSystemDefaultDevice()"),
  };
}

export type Runtime = ReturnType<typeof bindRuntime>;

/** A kernel with `out` and `in` buffers of one type, in which `item` is the thread's place in its group. */
export const kernel = (body: string, type = "uint") => `#include <metal_stdlib>
using namespace metal;
[[max_total_threads_per_threadgroup(64)]] kernel void test(
    device ${type}* out [[buffer(0)]], const device ${type}* in [[buffer(1)]],
    uint group [[threadgroup_position_in_grid]], uint item [[thread_position_in_threadgroup]]) {
  ${body}
}`;

/** A device, a queue and an autorelease pool, and the objects to release with them. */
export class Session {
  readonly objc: Runtime;
  readonly send: Runtime["send"];
  readonly device: Id;
  readonly queue: Id;
  pool: Id;
  private readonly owned: Id[] = [];

  constructor(objc: Runtime) {
    this.objc = objc;
    this.send = objc.send;
    this.pool = objc.push();
    this.device = this.own(objc.createDevice());
    this.queue = this.own(this.send(this.device, "newCommandQueue"));
  }

  own(object: Id): Id {
    this.owned.push(object);
    return object;
  }

  string(text: string): Id {
    return this.send("NSString", "stringWithUTF8String:", text);
  }

  describe(error: Id): string {
    return this.objc.text(this.send(error, "localizedDescription"), "UTF8String");
  }

  /** Of a number of bytes, or holding the values. */
  buffer(contents: number | number[], type = "uint32_t"): Id {
    const bytes = typeof contents === "number" ? contents : contents.length * 4;
    const buffer = this.own(this.send(this.device, "newBufferWithLength:options:", bytes, 0));
    if (typeof contents !== "number") this.write(buffer, contents, type);
    return buffer;
  }

  write(buffer: Id, values: number[], type = "uint32_t"): void {
    koffi.encode(this.send(buffer, "contents"), type, values, values.length);
  }

  read(buffer: Id, count: number, type = "uint32_t"): number[] {
    return Array.from(koffi.decode(this.send(buffer, "contents"), type, count));
  }

  options(settings: Record<string, unknown> = { "setLanguageVersion:": 0x30000, "setFastMathEnabled:": false }): Id {
    const options = this.own(this.send("MTLCompileOptions", "new"));
    for (const [name, value] of Object.entries(settings)) this.send(options, name, value);
    return options;
  }

  /** Null on failure, with the reason in `error`. */
  pipeline(source: string, options = this.options(), error: unknown[] = [null]): Id {
    const { device, send } = this;
    const library = this.own(send(device, "newLibraryWithSource:options:error:", this.string(source), options, error));
    if (!library) return library;
    const entry = this.own(send(library, "newFunctionWithName:", this.string("test")));
    return this.own(send(device, "newComputePipelineStateWithFunction:error:", entry, error));
  }

  commands(): Id {
    return this.send(this.queue, "commandBuffer");
  }

  /** Calls `encode` with a new encoder, and ends it. Returns the command buffer, not yet committed. */
  encode(kind: "compute" | "blit", encode: (encoder: Id) => unknown): Id {
    const commands = this.commands();
    const encoder = this.send(commands, `${kind}CommandEncoder`);
    encode(encoder);
    this.send(encoder, "endEncoding");
    return commands;
  }

  dispatch(source: string, buffers: Id[], threads = 1, groups = 1): Id {
    const size = (width: number) => ({ width, height: 1, depth: 1 });
    return this.encode("compute", (encoder) => {
      this.send(encoder, "setComputePipelineState:", this.pipeline(source));
      for (const [index, buffer] of buffers.entries())
        this.send(encoder, "setBuffer:offset:atIndex:", buffer, 0, index);
      this.send(encoder, "dispatchThreadgroups:threadsPerThreadgroup:", size(groups), size(threads));
    });
  }

  finish(commands: Id): void {
    this.send(commands, "commit");
    this.send(commands, "waitUntilCompleted");
  }

  /** Runs a kernel's body, and returns one result for each thread. */
  run(body: string, input = [0], threads = 1, groups = 1): number[] {
    const output = this.buffer(threads * groups * 4);
    this.finish(this.dispatch(kernel(body), [output, this.buffer(input)], threads, groups));
    return this.read(output, threads * groups);
  }

  close(): void {
    this.objc.pop(this.pool);
    for (const object of this.owned.reverse()) this.objc.release(object);
  }
}
