import { Builder, complexOf, frontend, type Literal, measure, type Term } from "@lanewise/compiler";
import type { DType } from "../dtypes.ts";
import { KernelError } from "../errors.ts";
import { newValue, nodeOf, pending } from "../graph/build.ts";
import { storeResults } from "../graph/evaluate.ts";
import { Constant } from "../graph/nodes.ts";
import { Storage, Value } from "../graph/value.ts";
import type { Call } from "../kernels/program.ts";
import { broadcastShapes, SCALAR } from "../layout/shape.ts";
import { Arguments, type Leaf, type Signature, sourceOf, type Unwrap } from "./arguments.ts";

/** One thing for each number that a function returns, in its tuples and records. */
export type Results<Item> = Item | Results<Item>[] | { [name: string]: Results<Item> };

const MAX_RESULTS = 16;
/** A costlier function would stop its neighbours from fusing, to no purpose. */
const MAX_COST = 400;

interface Specialised {
  readonly work: { readonly kind: "call"; readonly call: Call };
  /** Where each result goes, by its number. */
  readonly arrangement: Results<number>;
}

function arrange(context: frontend.Context, value: frontend.Value, terms: Term[]): Results<number> {
  if (value.kind === "number" && terms.length < MAX_RESULTS)
    return terms.push(context.numbers.as(value.type.dtype, value)) - 1;
  const parts = terms.length < MAX_RESULTS && frontend.partsOf(value);
  if (parts) {
    const dtype = complexOf(context.numbers.floatFor(...parts).dtype);
    return terms.push(frontend.elementFrom(context.numbers, dtype, parts)) - 1;
  }
  const { node } = context.frame.source;
  const inner = (item: frontend.Value): Results<number> => {
    context.budget.enter(node);
    return context.budget.leave(arrange(context, item, terms));
  };
  if (value.kind === "tuple" || value.kind === "array") return frontend.listed(context, value, node).map(inner);
  if (value.kind === "record")
    return Object.fromEntries([...value.fields].map(([name, place]) => [name, inner(place.get())]));
  return context.refuse(
    node,
    `The function must return from 1 to ${MAX_RESULTS} numbers, but it gives ${value.kind === "number" ? "more" : frontend.describe(value)}.`,
  );
}

function specialise(
  source: frontend.FunctionSource,
  signature: Signature,
  leaves: readonly Pick<Leaf, "dtype" | "type">[],
  float: DType,
): Specialised {
  const facts = new frontend.Facts();
  const translate = (builder: Builder, operands: Term[]) => {
    const context = new frontend.Context(builder, source, facts, { float, checksBounds: true });
    const args = signature((leaf) => frontend.valueOfElement(operands[leaf], leaves[leaf].type));
    const terms: Term[] = [];
    const arrangement = arrange(context, frontend.translate(context, args), terms);
    if (terms.length === 0) arrange(context, frontend.UNDEFINED, terms);
    return { context, terms, arrangement };
  };
  const { context, terms, arrangement } = facts.settle(() => {
    const builder = new Builder();
    return translate(
      builder,
      leaves.map(({ dtype }) => builder.scalarParameter(dtype)),
    );
  });
  const { cost, widestBytes, hasLoop } = measure(context.builder.finish("trial"));
  const call: Call = {
    dtypes: terms.map(({ type }) => type as DType),
    cost: Math.min(cost, MAX_COST),
    widestBytes,
    hasLoop,
    explain: context.sites.length > 0 ? explainer(context.sites) : undefined,
    write(builder, operands, report) {
      const { context, terms } = translate(builder, operands);
      context.ifFailed(report);
      return terms;
    },
  };
  return { work: { kind: "call", call }, arrangement };
}

const explainer =
  (sites: readonly frontend.FailureSite[]) =>
  ([site, first, second]: BigInt64Array): Error =>
    new KernelError(`A mapped function failed: ${sites[Number(site) - 1](first, second)}`);

function rearrange(arrangement: Results<number>, values: readonly Value[]): Results<Value> {
  if (typeof arrangement === "number") return values[arrangement];
  if (Array.isArray(arrangement)) return arrangement.map((each) => rearrange(each, values));
  return Object.fromEntries(Object.entries(arrangement).map(([name, each]) => [name, rearrange(each, values)]));
}

/** Applies a function to the elements of the arrays among its arguments. */
export function broadcast(
  operation: string,
  code: unknown,
  given: readonly unknown[],
  unwrap: Unwrap = (each) => each,
): Results<Value> {
  const source = sourceOf(operation, code);
  const args = new Arguments(operation, given, unwrap);
  const { device, leaves } = args;
  const arrays = leaves.map(({ value }) => value).filter((value) => value instanceof Value);
  const shape = arrays.length === 0 ? SCALAR : broadcastShapes(operation, arrays);
  const { work, arrangement } = args.specialise(source, ["broadcast"], (signature) =>
    specialise(
      source,
      signature,
      leaves.map(({ dtype, type }) => ({ dtype, type })),
      device.narrow("float64"),
    ),
  );
  const { dtypes } = work.call;
  const operands = leaves.map(({ value, dtype }) =>
    value instanceof Value ? nodeOf(value) : new Constant(dtype, value as Literal),
  );
  const node = pending(device, work, dtypes[0], shape, operands);
  if (dtypes.length === 1) return rearrange(arrangement, [newValue(device, node)]);
  // Several results share their work, so one kernel computes them all now.
  return rearrange(
    arrangement,
    storeResults(device, node, dtypes).map((buffer) => new Value(new Storage(device, buffer), shape)),
  );
}
