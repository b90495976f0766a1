import type { Context } from "./context.ts";

/** What NVIDIA's libraries need of the GPU that they work for. Memory is a device address. */
export interface Queue {
  readonly context: Context;
  upload(address: number, data: Uint8Array): void;
  download(address: number, byteOffset: number, data: Uint8Array): void;
  copy(to: number, from: number, bytes: number): void;
}
