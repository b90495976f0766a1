import {
  type BasicType,
  compileJs,
  type ElementType,
  isMemory,
  type JsKernel,
  type Kernel,
  type Literal,
  TYPED_ARRAYS,
} from "@lanewise/compiler";
import type { Driver } from "@lanewise/core";
import { addon } from "@lanewise/native";
import { HostRoom, hostCapabilities } from "./host.ts";

/** Bytes, with the typed views that kernels have needed of them. */
interface Memory {
  readonly bytes: ArrayBuffer;
  readonly views: Partial<Record<ElementType, ArrayBufferView>>;
}

interface Code {
  readonly run: JsKernel;
  /** For each parameter, the element type if it is a buffer. */
  readonly buffers: readonly (ElementType | undefined)[];
}

/** Runs kernels as generated JavaScript, at once and on this thread. */
export class ScriptDriver implements Driver<Memory, Code> {
  private readonly room = new HostRoom();
  readonly capabilities = hostCapabilities(this.room);
  readonly teardown = { stopQueue() {} };

  allocate(bytes: number): Memory | undefined {
    if (!this.room.hasSpaceFor(bytes)) return undefined;
    try {
      const view = new Uint8Array(bytes);
      return { bytes: view.buffer, views: { uint8: view } };
    } catch (error) {
      if (error instanceof RangeError) return undefined;
      throw error;
    }
  }

  // The garbage collector frees memory and code, and nothing is ever queued.
  free(): void {}
  unload(): void {}
  synchronize(): void {}

  isIdle(): boolean {
    return true;
  }

  upload({ bytes }: Memory, data: Uint8Array): void {
    new Uint8Array(bytes).set(data);
  }

  download({ bytes }: Memory, byteOffset: number, data: Uint8Array): void {
    data.set(new Uint8Array(bytes, byteOffset, data.length));
  }

  async downloadAsync(memory: Memory, data: Uint8Array): Promise<void> {
    this.download(memory, 0, data);
  }

  addressOf({ views }: Memory): number {
    return addon().addressOf(views.uint8 as Uint8Array);
  }

  load(kernel: Kernel): Code {
    const buffers = kernel.parameters.map((parameter) => (isMemory(parameter) ? parameter.type : undefined));
    return { run: compileJs(kernel), buffers };
  }

  launch({ run, buffers }: Code, args: readonly (Memory | Literal)[], groups: number): void {
    const typed = buffers.map((type, at) => {
      if (!type) return args[at] as Literal;
      const { bytes, views } = args[at] as Memory;
      views[type] ??= new TYPED_ARRAYS[type as BasicType](bytes);
      return views[type];
    });
    run(groups, ...typed);
  }

  blasFor(): undefined {
    return undefined;
  }
}
