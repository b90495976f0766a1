import { DryRuntime } from "../device/dry-runtime.ts";
import type { Runtime } from "../device/runtime.ts";
import { type Target, targetNamed } from "../device/targets.ts";
import { merging } from "../kernels/reducers.ts";
import type { Buffer } from "../memory/buffer.ts";
import { mergeParts } from "../schedules/reduction.ts";
import type { ReductionPass, RowSchedule, Schedules } from "../schedules/schedules.ts";
import { cachedCode } from "./code.ts";

/** How `lanewise precompile` names its targets to the script's process, with commas between. */
export const PRECOMPILE_SETTING = "LANEWISE_PRECOMPILE";

/** A target may split a reduction where the real device does not, so it gets buffers and a merge of its own. */
function rehearseReduction(runtime: Runtime, schedules: Schedules, pass: ReductionPass): void {
  const { reducer, divisor, outputCount } = pass;
  const output = runtime.allocate(reducer.dtype, outputCount);
  let partials: Buffer[] = [];
  schedules.reduce(runtime, {
    ...pass,
    outputsFor(parts) {
      if (parts === 1 && !pass.keepsState) return [output];
      partials = reducer.state.map((dtype) => runtime.allocate(dtype, parts * outputCount));
      return partials;
    },
  });
  if (partials.length > 0) mergeParts(runtime, schedules, partials, { reducer: merging(reducer), divisor, output });
}

function mirror(real: Schedules, { compiler, schedules }: Target): Schedules {
  const dry = new DryRuntime((kernel) => cachedCode(compiler, compiler.source(kernel)));
  const methods = Object.entries(real).filter(
    ([name, method]) => typeof method === "function" && name !== "isSmallProduct",
  );
  const mirrored = methods.map(([name, method]) => [
    name,
    (runtime: Runtime, job: never, more: never) => {
      // The target goes first, since real work may release the buffers that a job names.
      for (const other of schedules) {
        if (name === "reduce") rehearseReduction(dry, other, job);
        else other[name as "mapOver"]?.(dry, job, more);
      }
      return method.call(real, runtime, job, more);
    },
  ]);
  // The graph is cut as the target would cut it.
  const [{ rows: targetRows, longestUnrolled, mapOver }] = schedules;
  const { rows: ownRows } = real;
  const rows: RowSchedule | undefined = ownRows &&
    targetRows && {
      takes: targetRows.takes,
      run(runtime, fusion, outputs) {
        targetRows.run(dry, fusion, () =>
          fusion.program().steps.flatMap((step) => (step.kind === "row" ? dry.allocate(step.dtype, 1) : [])),
        );
        return ownRows.run(runtime, fusion, outputs);
      },
    };
  return { ...real, ...Object.fromEntries(mirrored), rows, longestUnrolled, ...(!mapOver && { mapOver }) };
}

/** The schedules as they are, or, under `lanewise precompile`, such that each job is compiled for its targets too. */
export function withPrecompilation(schedules: Schedules): Schedules {
  const names = process.env[PRECOMPILE_SETTING]?.split(",").filter(Boolean) ?? [];
  return names.map((name) => targetNamed("precompile", name)).reduce(mirror, schedules);
}
