import { DeviceError } from "../errors.ts";

/** To users it is a `DeviceError`. Code that would try another way after one can tell that there is none. */
export class LostDeviceError extends DeviceError {}

/** Whether a device has failed for good. A driver declares it, and the shared code does the rest. */
export class DeviceLoss {
  private device = "The device";
  private cause: string | undefined;
  private onLoss: (() => void) | undefined;

  get isDeclared(): boolean {
    return this.cause !== undefined;
  }

  /** Says that nothing on the device can be trusted any more. Returns the error to throw. The first cause stays. */
  declare(cause: string): LostDeviceError {
    if (this.cause === undefined) {
      this.cause = cause.replace(/\.?\s*$/, "");
      this.onLoss?.();
    }
    return this.error();
  }

  /** Throws if the device is lost. */
  check(): void {
    if (this.cause !== undefined) throw this.error();
  }

  watch(device: string, onLoss: () => void): void {
    this.device = device;
    this.onLoss = onLoss;
  }

  private error(): LostDeviceError {
    return new LostDeviceError(
      `${this.device} is lost, and its arrays with it: ${this.cause}. Use another device, or restart the process.`,
    );
  }
}
