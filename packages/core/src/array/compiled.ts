import { show } from "../errors.ts";
import { Arguments, sourceOf } from "../functions/arguments.ts";
import { broadcast as broadcastValues } from "../functions/broadcast.ts";
import { gridOf, type KernelDefinition, launch } from "../functions/kernel.ts";
import { checkFlag, checkOptions } from "../ops/options.ts";
import type * as F from "./function-types.ts";
import { type Mapped, unwrap, wrapResults } from "./ndarray.ts";

/**
 * Applies a function to the elements of the arrays among its arguments, which broadcast. It is compiled for their
 * device, and sees only its parameters. If it returns a tuple or a record, so does this, with an array for each number.
 */
export function broadcast<Args extends unknown[], Result extends F.Returned>(
  code: (...elements: F.Elements<Args>) => Result,
  ...args: Args
): Mapped<Result> {
  return wrapResults(broadcastValues("broadcast", code, args, unwrap)) as Mapped<Result>;
}

/** A function that runs once for each thread of a launch. */
export class Kernel<Parameters extends unknown[]> {
  readonly #definition: KernelDefinition;

  /** The same as `kernel(code, options)`. */
  constructor(code: (thread: F.Thread, ...args: Parameters) => void, given?: F.KernelOptions) {
    const source = sourceOf("kernel", code);
    const options = checkOptions("kernel", given, ["unchecked", "name"]);
    const { name = code.name || "anonymous" } = options;
    if (typeof name !== "string") throw new TypeError(`kernel: name must be a string, not ${show(name)}.`);
    this.#definition = { source, name, checksBounds: !checkFlag("kernel", "unchecked", options.unchecked) };
  }

  /** Queues the kernel on its arrays' device. It is compiled the first time that it meets these types. */
  launch(grid: F.Launch, ...args: F.KernelArguments<Parameters>): void {
    launch(this.#definition, gridOf(grid), new Arguments("launch", args, unwrap));
  }
}

/** Makes a kernel of a function, whose first parameter says which thread it is. */
export function kernel<Parameters extends unknown[]>(
  code: (thread: F.Thread, ...args: Parameters) => void,
  options?: F.KernelOptions,
): Kernel<Parameters> {
  return new Kernel(code, options);
}
