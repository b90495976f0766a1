import {
  type Block,
  blocksOf,
  inputsOf,
  isMemory,
  type Kernel,
  type Memory,
  type Register,
  type Statement,
} from "./nodes.ts";

const name = ({ id }: Register | Memory): string => `%${id}`;
const typed = (register: Register): string =>
  `${name(register)}: ${register.type}${register.lanes > 1 ? `x${register.lanes}` : ""}`;

function describeMemory(memory: Memory): string {
  const extent =
    memory.space === "global" ? "" : memory.space === "constant" ? memory.values.join(", ") : memory.length;
  return `${name(memory)}: ${memory.space} ${memory.type}[${extent}]`;
}

function details(statement: Statement): (string | number | false | undefined)[] {
  if (statement.kind === "constant") return [Object.is(statement.value, -0) ? "-0" : String(statement.value)];
  if (statement.kind === "position") return [statement.position];
  if (statement.kind === "part") return [statement.which];
  if (statement.kind === "shuffle") return [statement.distance];
  if (statement.kind === "mix") return [statement.order.join()];
  if (statement.kind === "for") return [`${typed(statement.counter)} in`];
  if (statement.kind === "lanes") return [`${typed(statement.lane)} of`, statement.width];
  if (statement.kind === "declare") return [typed(statement.variable)];
  if ("variable" in statement) return [name(statement.variable)];
  if (!("memory" in statement)) return [];
  const { aligned, streaming, stride, mask, memory } = statement;
  const operation = statement.kind === "atomic" && statement.operation;
  return [
    operation,
    aligned && "aligned",
    streaming && "streaming",
    stride && "strided",
    mask && "masked",
    name(memory),
  ];
}

/** One statement on one line, without its blocks. */
export function printStatement(statement: Statement): string {
  return [
    "result" in statement && `${typed(statement.result)} =`,
    statement.kind === "primitive" ? statement.primitive : statement.kind,
    ...details(statement),
    ...inputsOf(statement).map(name),
  ]
    .filter(Boolean)
    .join(" ");
}

function printBlock(block: Block, indent: string): string[] {
  return block.flatMap((statement) => {
    const [first, second] = blocksOf(statement).map((inner) => printBlock(inner, `${indent}  `));
    const head = indent + printStatement(statement);
    if (!first) return [head];
    const rest = second?.length ? [`${indent}} ${statement.kind === "if" ? "else" : "do"} {`, ...second] : [];
    return [`${head} {`, ...first, ...rest, `${indent}}`];
  });
}

export function printKernel(kernel: Kernel): string {
  const parameters = kernel.parameters.map((parameter) =>
    isMemory(parameter) ? describeMemory(parameter) : typed(parameter),
  );
  return [
    `kernel ${kernel.name}(${parameters.join(", ")}) group ${kernel.groupSize} index ${kernel.indexBits} {`,
    ...kernel.memories.map((memory) => `  ${describeMemory(memory)}`),
    ...printBlock(kernel.body, "  "),
    "}",
  ].join("\n");
}
