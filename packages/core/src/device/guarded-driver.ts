import type { Driver } from "./driver.ts";
import type { DeviceLoss } from "./loss.ts";

/** For a step of tidying up, which has nobody to tell, and must not keep the next step from being taken. */
export function ignoringFailure(step: () => void): void {
  try {
    step();
  } catch {}
}

/** A driver that is asked for no more work once its device is lost, and gives no result from then on. */
export function guardedDriver(driver: Driver, loss: DeviceLoss): Driver {
  /** The second check is for a driver that has found the loss and gone on, as by doing without a library. */
  function guarded<Args extends unknown[], Result>(call: (...args: Args) => Result): (...args: Args) => Result {
    return (...args) => {
      loss.check();
      const result = call.apply(driver, args);
      loss.check();
      return result;
    };
  }

  return {
    capabilities: driver.capabilities,
    compiler: driver.compiler,
    loss,
    teardown: driver.teardown,
    allocate: guarded(driver.allocate),
    upload: guarded(driver.upload),
    download: guarded(driver.download),
    addressOf: driver.addressOf && guarded(driver.addressOf),
    load: guarded(driver.load),
    blasFor: guarded(driver.blasFor),
    fourier: driver.fourier && guarded(driver.fourier),
    solver: driver.solver && guarded(driver.solver),
    transportLibrary: driver.transportLibrary && guarded(driver.transportLibrary),
    peer: driver.peer,
    free: (memory) => ignoringFailure(() => driver.free(memory)),
    unload: (code) => ignoringFailure(() => driver.unload(code)),
    isIdle: () => loss.isDeclared || driver.isIdle() || loss.isDeclared,
    launch(code, args, groups, work) {
      loss.check();
      driver.launch(code, args, groups, work);
    },
    async downloadAsync(memory, data) {
      loss.check();
      await driver.downloadAsync(memory, data);
      loss.check();
    },
    synchronize() {
      loss.check();
      try {
        driver.synchronize();
      } catch (error) {
        // Nobody can say which of the queued work has run.
        throw loss.declare((error as Error).message);
      }
      loss.check();
    },
  };
}
