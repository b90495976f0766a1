import { show } from "../errors.ts";
import { Arguments, sourceOf } from "../functions/arguments.ts";
import { broadcast as broadcastValues } from "../functions/broadcast.ts";
import { gridOf, type KernelDefinition, launch } from "../functions/kernel.ts";
import { explainKernel, explainValue } from "../inspection/explain.ts";
import { checkFlag, checkOptions } from "../ops/options.ts";
import type * as F from "./function-types.ts";
import { type Mapped, type NDArray, unwrap, wrapResults } from "./ndarray.ts";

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

/** The options of `explain`. */
export interface ExplainOptions {
  /** The form of the code. By default it is Lanewise's own IR. */
  readonly target?: "ir" | "llvm" | "asm" | "ptx" | "spirv" | "msl";
  /** What it is for, such as `"cpu:x86-64-v3"` or `"cuda:sm_80"`, if not the arrays' device. It need not be present. */
  readonly processor?: string;
}

/** The code of the kernels that would compute an array. Nothing is run, and the array stays as it is. */
export function explain(x: NDArray, options?: ExplainOptions): string {
  return explainValue(unwrap(x), options);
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
    const checkedGrid = gridOf(grid);
    const checkedArguments = new Arguments("launch", args, unwrap);
    checkedArguments.device.runtime.userKernelName = this.#definition.name;
    launch(this.#definition, checkedGrid, checkedArguments);
  }

  /** The code that a launch would run. The options may hold that launch's `size`, or its `groups` and `threads`. */
  explain(options: ExplainOptions & Partial<F.Launch>, ...args: F.KernelArguments<Parameters>): string {
    return explainKernel(this.#definition, options, new Arguments("explain", args, unwrap));
  }
}

/** Makes a kernel of a function, whose first parameter says which thread it is. */
export function kernel<Parameters extends unknown[]>(
  code: (thread: F.Thread, ...args: Parameters) => void,
  options?: F.KernelOptions,
): Kernel<Parameters> {
  return new Kernel(code, options);
}
