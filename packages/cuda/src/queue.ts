import type { Handle } from "./driver-api.ts";

/** What NVIDIA's libraries need of the GPU that they work for. Memory is a device address. */
export interface Queue {
  readonly stream: Handle;
  readonly makeCurrent: () => void;
  upload(address: number, data: Uint8Array): void;
  download(address: number, byteOffset: number, data: Uint8Array): void;
  copy(to: number, from: number, bytes: number): void;
  /** Waits for the queued work, and leaves a failure for the next call to find. */
  drain(): void;
}
