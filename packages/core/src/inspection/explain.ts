import { type Compiler, type Kernel, printKernel } from "@lanewise/compiler";
import type { BlasProduct, BlasRoutine } from "../device/blas.ts";
import type { Device } from "../device/device.ts";
import type { Driver } from "../device/driver.ts";
import { type DryLibraries, DryRuntime } from "../device/dry-runtime.ts";
import { targetNamed } from "../device/targets.ts";
import { CompileError, show } from "../errors.ts";
import type { Arguments } from "../functions/arguments.ts";
import { codeFor, gridOf, type KernelDefinition } from "../functions/kernel.ts";
import { store } from "../graph/evaluate.ts";
import { current, type Node, Pending } from "../graph/nodes.ts";
import { Value } from "../graph/value.ts";
import { routineOf } from "../linalg/routines.ts";
import { Read, regionOf } from "../memory/buffer.ts";
import { checkOptions } from "../ops/options.ts";
import type { ProductJob, Schedules } from "../schedules/schedules.ts";
import type { Grid } from "../schedules/threads.ts";

/** Each form of code, with its comment marker, and the kinds of device that it is for. The first is the default. */
const FORMS: Record<string, { readonly comment: string; readonly kinds?: readonly string[] }> = {
  ir: { comment: "//" },
  llvm: { comment: ";", kinds: ["cpu", "cuda"] },
  asm: { comment: "#", kinds: ["cpu"] },
  ptx: { comment: "//", kinds: ["cuda"] },
  spirv: { comment: ";", kinds: ["oneapi"] },
  msl: { comment: "//", kinds: ["metal"] },
};

const OPTIONS = ["target", "processor"];
const GENERATED = "generated code";

function describeProduct(routine: BlasRoutine, library: string, call: ProductJob | BlasProduct<unknown>): string {
  const { dtype, m, n, k, batches, alpha, beta } = call;
  const notes = [
    `${dtype}, ${batches > 1 ? `${batches} of ` : ""}${m}×${k} by ${k}×${n}`,
    alpha !== 1 && `times ${alpha}`,
    beta === 1 && "added to the result",
    "tf32" in call && call.tf32 && "TF32 allowed",
  ];
  return `${routine === "batched" ? "batched gemm" : routine} in ${library}: ${notes.filter(Boolean).join(", ")}`;
}

/** The text of the kernels that some work would launch, written as the options ask. */
class Listing {
  private readonly form: string;
  private readonly schedules: Schedules;
  private readonly compiler: Compiler | undefined;
  /** Another processor's libraries are not known, so its listing is of generated code. */
  private readonly ownDriver: Driver | undefined;

  constructor(device: Device, { target = "ir", processor }: Record<string, unknown>) {
    const known = Object.keys(FORMS).map(show).join(", ");
    if (typeof target !== "string" || !Object.hasOwn(FORMS, target))
      throw new TypeError(`explain: target must be one of ${known}, not ${show(target)}.`);
    const { kinds } = FORMS[target];
    const { compiler } = device.runtime.driver;
    const isOwn = processor === undefined && (!kinds || (compiler && kinds.includes(device.kind)));
    const named = isOwn ? undefined : targetNamed("explain", processor ?? kinds?.[0]);
    if (kinds && processor !== undefined && !kinds.includes(String(processor).split(":")[0])) {
      const suited = kinds.map(show).join(" or ");
      throw new TypeError(`explain: ${show(target)} is for a ${suited} processor, not ${show(processor)}.`);
    }
    this.form = target;
    this.ownDriver = named ? undefined : device.runtime.driver;
    this.schedules = named ? named.schedules[0] : device.schedules;
    this.compiler = named ? named.compiler : compiler;
  }

  comment(text: string): string {
    return `${FORMS[this.form].comment} ${text}\n`;
  }

  of(work: (device: Pick<Device, "runtime" | "schedules">) => void): string {
    const texts: string[] = [];
    const { ownDriver: driver, schedules } = this;
    const onCall: DryLibraries["onCall"] = ({ name }, call) => {
      const note = this.comment(describeProduct(call.routine, name, call));
      if (note !== texts.at(-1)) texts.push(note);
    };
    const product: Schedules["product"] = (runtime, job) => {
      texts.push(this.comment(describeProduct(job.batches > 1 ? "batched" : "gemm", GENERATED, job)));
      schedules.product(runtime, job);
    };
    const runtime = new DryRuntime((kernel) => texts.push(this.textOf(kernel)), driver && { driver, onCall });
    work({ runtime, schedules: { ...schedules, product } });
    return texts.join("\n");
  }

  private textOf(kernel: Kernel): string {
    if (this.form === "ir") return `${printKernel(kernel)}\n`;
    const compiler = this.compiler as Compiler;
    try {
      const source = compiler.source(kernel);
      return this.form === "llvm" ? source : compiler.assembly(source);
    } catch (cause) {
      throw new CompileError(`explain: cannot write ${show(this.form)}: ${(cause as Error).message}`, { cause });
    }
  }
}

/** Computing an expression uses it up, so a copy is computed instead. The copy's reads are not tracked. */
function copyOf(given: Node, copies = new Map<Node, Node>()): Node {
  const node = current(given);
  let copy = copies.get(node);
  if (copy) return copy;
  if (node.kind === "pending") {
    const operands = node.operands.map((operand) => copyOf(operand, copies));
    copy = Object.assign(new Pending(node.work, node.dtype, node.shape, operands), { rows: node.rows });
  } else {
    copy = node.kind === "read" ? new Read(node.buffer, node, node.firstStrides, node.checks) : node;
  }
  copies.set(node, copy);
  return copy;
}

export function explainValue(x: unknown, options: unknown): string {
  if (!(x instanceof Value)) throw new TypeError(`explain: an array is needed, not ${show(x)}.`);
  const listing = new Listing(x.device, checkOptions("explain", options, OPTIONS));
  const { pending } = x.storage;
  if (!pending || pending.size === 0) return listing.comment("No kernel: the array has nothing left to compute.");
  const text = listing.of((device) => store(device as Device, copyOf(pending) as Pending));
  const routine = routineOf(pending.work);
  return routine ? listing.comment(`${routine} in ${GENERATED}: ${pending.dtype}, as a sum`) + text : text;
}

/** A launch by size, as most are, unless the kernel's threads work together. */
function usualGrid(definition: KernelDefinition, args: Arguments): Grid {
  try {
    const grid = gridOf({ size: 2 ** 20 });
    codeFor(definition, grid, args);
    return grid;
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    return gridOf({ threads: 256 });
  }
}

export function explainKernel(definition: KernelDefinition, options: unknown, args: Arguments): string {
  const { target, processor, ...launch } = checkOptions("explain", options, [...OPTIONS, "size", "groups", "threads"]);
  const listing = new Listing(args.device, { target, processor });
  const hasLaunch = Object.values(launch).some((given) => given !== undefined);
  const grid = hasLaunch ? gridOf(launch) : usualGrid(definition, args);
  const kernel = codeFor(definition, grid, args);
  return listing.of(({ runtime, schedules }) => {
    // Only the layouts matter, so pending arguments stay pending.
    const leaves = args.leaves.map(({ value }) =>
      value instanceof Value ? regionOf(runtime.allocate(value.dtype, value.storage.size), value) : value,
    );
    runtime.checks.reserve(1);
    const check = runtime.checks.add(() => new Error("A kernel that never ran cannot have failed."));
    schedules.threads(runtime, { kernel, inputs: { leaves, check, log: runtime.allocate("int64", 1) }, grid });
  });
}
