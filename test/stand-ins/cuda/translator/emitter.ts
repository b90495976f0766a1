import { translateInstruction } from "./instructions/index.ts";
import { cLabel } from "./operands.ts";
import { type Kernel, type Module, Unsupported, type Variable } from "./syntax.ts";

// Both follow from VARIABLE_ADDRESS in kernel-interface.h.
const MAXIMUM_VARIABLES = 4000;
const MAXIMUM_VARIABLE_BYTES = 1 << 19;

/** A C file that defines `ptx_module`, to be compiled with `kernel-interface.h` included. */
export function emitModule({ variables, kernels }: Module): string {
  if (variables.length > MAXIMUM_VARIABLES) throw new Unsupported(`more than ${MAXIMUM_VARIABLES} variables`);
  return [
    ...kernels.map(emitKernel),
    `static const VariableDescription variables[]={${variables.map(describeVariable).join(",\n")}};`,
    `static const KernelDescription kernels[]={${kernels.map(describeKernel).join(",\n")}};`,
    `const ModuleDescription ptx_module={${variables.length},variables,${kernels.length},kernels};`,
    "",
  ].join("\n");
}

/** One thread as a state machine: its registers outlive the call, so it can stop at a barrier and go on later. */
function emitKernel(kernel: Kernel, index: number): string {
  const state = { kernel, resumePoints: 0 };
  const body = kernel.body.map((statement) =>
    statement.kind === "label" ? `${cLabel(statement.name)}:;` : translateInstruction(statement, state),
  );
  const resumptions = Array.from({ length: state.resumePoints }, (_, i) => `case ${i + 1}:goto resume${i + 1};`);
  return [
    // Without optimisation, only `register` keeps these out of memory.
    `static Stop kernel${index}(register Thread*t){`,
    "register Register*r=t->registers;register void*p;",
    `switch(t->resume){${resumptions.join("")}}`,
    ...body,
    "return STOP_EXIT;}",
  ].join("\n");
}

function describeVariable({ name, space, bytes, alignment, initial = [] }: Variable): string {
  if (bytes > MAXIMUM_VARIABLE_BYTES) throw new Unsupported(`${name} has more than ${MAXIMUM_VARIABLE_BYTES} bytes`);
  const contents = initial.map((byte) => `\\${byte.toString(8)}`).join("");
  return `{"${name}",SPACE_${space.toUpperCase()},${bytes},${alignment},${initial.length},"${contents}"}`;
}

function describeKernel(kernel: Kernel, index: number): string {
  const { name, parameters, variables, registerCount, maximumThreads, requiredThreads } = kernel;
  const fields = {
    name: `"${name}"`,
    run: `kernel${index}`,
    registerCount,
    parameterCount: parameters.length,
    variableCount: variables.size,
    variables: `(const u32[]){${[...variables].map((variable) => variable.index)}}`,
    maximumThreads: (maximumThreads ?? requiredThreads)?.reduce((a, b) => a * b) ?? 0,
    requiredSize: `{${requiredThreads ? [...requiredThreads, 1, 1].slice(0, 3) : 0}}`,
  };
  return `{${Object.entries(fields).map(([field, value]) => `.${field}=${value}`)}}`;
}
