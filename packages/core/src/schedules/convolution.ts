import { isComplex, realOf, type Term } from "@lanewise/compiler";
import type { DType } from "../dtypes.ts";
import { ofComplex } from "../kernels/derived-reducers.ts";
import { identityOf, sum } from "../kernels/reducers.ts";
import type { Source } from "../kernels/template.ts";
import { multiplyAdd } from "./product.ts";
import type { ConvolutionJob } from "./schedules.ts";

/** This many products are added plainly, and their sums with compensation. */
const CHUNK = 64;

/** Computes and stores one output, which is among the `width` neighbours from `first` on that run in step. */
export function writeConvolution<Job extends ConvolutionJob>(
  source: Source<Job>,
  dtype: DType,
  output: Term,
  first: Term,
  width: number,
): void {
  const { builder } = source;
  const [length, start, taps, step] = (["length", "start", "taps", "step"] as const).map((name) =>
    source.index(name, (job) => job[name]),
  );
  const [signal, weights] = (["signal", "weights"] as const).map((name) => {
    const memory = source.buffer(name, dtype, (job) => job[name].buffer);
    const offset = source.index(`${name}Offset`, (job) => job[name].offset);
    return (at: Term): Term => builder.load(memory, offset.add(at));
  });
  const reducer = isComplex(dtype) ? ofComplex(sum(realOf(dtype))) : sum(dtype);
  const cells = identityOf(builder, reducer).map((term) => builder.variable(term));
  const state = (): Term[] => cells.map((cell) => cell.get());

  const [own, lowest] = [start.add(output), start.add(first)];
  const highest = lowest.add(width - 1);
  const [begin, end] = [highest.neg().max(0), length.sub(lowest).min(taps)];
  builder.for(begin, end, CHUNK, (from) => {
    const to = from.add(CHUNK).min(end);
    const partial = builder.variable(builder.constant(realOf(dtype), dtype === "bool" ? false : 0).to(dtype));
    const take = (tap: Term): void =>
      partial.set(multiplyAdd(signal(own.add(tap)), weights(tap.mul(step)), partial.get()));
    const takeAll = (): void => builder.for(from, to, 1, take);
    // Padding with zeros would not do, since an infinite weight makes NaN of them.
    const takeSome = (): void =>
      builder.for(from, to, 1, (tap) => builder.if(own.add(tap).ge(0).and(own.add(tap).lt(length)), () => take(tap)));
    if (width === 1) takeAll();
    else builder.if(lowest.add(from).ge(0).and(highest.add(to).le(length)), takeAll, takeSome);
    for (const [piece, term] of reducer.fold(state(), [[partial.get()]]).entries()) cells[piece].set(term);
  });
  const total = reducer.finish(state(), () => builder.constant(realOf(dtype), 1));
  builder.store(
    source.buffer("output", dtype, (job) => job.output),
    output,
    total,
  );
}
