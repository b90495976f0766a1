import { DeviceLoss } from "@lanewise/core";
import { type Handle, LevelZero, nameOfResult, ZE } from "./level-zero.ts";

const LOSSES: readonly number[] = [ZE.ZE_RESULT_ERROR_DEVICE_LOST, ZE.ZE_RESULT_ERROR_DEVICE_REQUIRES_RESET];

/** Level Zero for one GPU, which a failure may show to be lost. */
export class GpuCalls extends LevelZero {
  readonly loss = new DeviceLoss();
  private readonly device: Handle;

  constructor(api: LevelZero, device: Handle) {
    super(api.raw);
    this.device = device;
  }

  /** Asks the device itself, and throws if it is lost. */
  checkDevice(): void {
    this.declareIfLost("zeDeviceGetStatus", this.raw.zeDeviceGetStatus(this.device));
    this.loss.check();
  }

  override check(name: string, status: number): void {
    if (status === ZE.ZE_RESULT_SUCCESS) return;
    this.declareIfLost(name, status);
    // Intel's driver says "out of memory" of any submission that fails, as one does after a hang.
    this.checkDevice();
    super.check(name, status);
  }

  private declareIfLost(name: string, status: number): void {
    if (LOSSES.includes(status)) throw this.loss.declare(`${name} gave ${nameOfResult(status)}`);
  }
}
