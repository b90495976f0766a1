import {
  bitsOf,
  type Instruction,
  type Kernel,
  type Module,
  type Operand,
  type Space,
  type Variable,
} from "./syntax.ts";
import { Tokens } from "./tokens.ts";

const SPACES = [".global", ".shared", ".local", ".const", ".param"];
const LINKAGES = [".visible", ".extern", ".weak"];
const TUNING_HINTS = [".minnctapersm", ".maxnreg"];

/** What the names in one pair of braces mean. */
class Scope {
  readonly operands = new Map<string, Operand>();
  /** The width of each declared register, or of each family such as `%r<20>`. */
  readonly registerBits = new Map<string, number>();
}

/** Reads a module and resolves its names. Checking that the PTX is valid is left to `ptxas`. */
export function parse(source: string): Module {
  return new Parser(new Tokens(source)).module();
}

class Parser {
  private readonly variables: Variable[] = [];
  /** Innermost first. */
  private readonly scopes = [new Scope()];

  constructor(private readonly tokens: Tokens) {}

  module(): Module {
    const { tokens } = this;
    const kernels: Kernel[] = [];
    while (!tokens.done) {
      if (LINKAGES.includes(tokens.peek())) tokens.next();
      else if (tokens.accept(".version") || tokens.accept(".target")) tokens.list(() => tokens.next());
      else if (tokens.accept(".address_size")) tokens.expect("64");
      else if (tokens.accept(".entry")) kernels.push(this.kernel());
      else if (SPACES.includes(tokens.peek())) this.declaration();
      else tokens.fail(`unknown directive ${tokens.peek()}`);
    }
    return { variables: this.variables, kernels };
  }

  private kernel(): Kernel {
    const { tokens } = this;
    const name = tokens.next();
    this.scopes.unshift(new Scope());
    const parameters = tokens.accept("(") && !tokens.accept(")") ? tokens.list(() => this.variable(), ")") : [];
    const variables = new Set(parameters);
    const kernel: Kernel = { name, parameters, variables, registerCount: 0, branchTables: new Map(), body: [] };
    while (!tokens.accept("{")) {
      const directive = tokens.next();
      const numbers = tokens.list(() => Number(tokens.next()));
      if (directive === ".maxntid") kernel.maximumThreads = numbers;
      else if (directive === ".reqntid") kernel.requiredThreads = numbers;
      else if (!TUNING_HINTS.includes(directive)) tokens.fail(`unknown directive ${directive}`);
    }
    this.block(kernel);
    this.scopes.shift();
    return kernel;
  }

  private block(kernel: Kernel): void {
    const { tokens } = this;
    this.scopes.unshift(new Scope());
    while (!tokens.accept("}")) {
      if (tokens.accept("{")) this.block(kernel);
      else if (tokens.accept(".reg")) this.registers();
      else if (tokens.accept(".pragma")) tokens.list(() => tokens.next(), ";");
      else if (SPACES.includes(tokens.peek())) this.declaration();
      else if (tokens.peek(1) === ":") this.label(kernel);
      else kernel.body.push(this.instruction(kernel));
    }
    this.scopes.shift();
  }

  private label(kernel: Kernel): void {
    const { tokens } = this;
    const name = tokens.next();
    tokens.expect(":");
    if (tokens.accept(".branchtargets")) {
      const targets = tokens.list(() => tokens.next(), ";");
      kernel.branchTables.set(name, targets);
    } else kernel.body.push({ kind: "label", name });
  }

  private registers(): void {
    const { tokens } = this;
    const bits = bitsOf(tokens.next().slice(1));
    tokens.list(() => {
      this.scopes[0].registerBits.set(tokens.next(), bits);
      if (tokens.accept("<")) tokens.list(() => tokens.next(), ">");
    }, ";");
  }

  private declaration(): void {
    this.variable();
    this.tokens.expect(";");
  }

  private variable(): Variable {
    const { tokens } = this;
    const space = tokens.next().slice(1) as Space;
    const declaredAlignment = tokens.accept(".align") ? Number(tokens.next()) : undefined;
    const elementBytes = bitsOf(tokens.next().slice(1)) / 8;
    if (tokens.accept(".ptr")) {
      // These describe what is pointed at, and each access to that is checked anyway.
      if (SPACES.includes(tokens.peek())) tokens.next();
      if (tokens.accept(".align")) tokens.next();
    }
    const name = tokens.next();
    let bytes = elementBytes;
    while (tokens.accept("[")) {
      bytes *= tokens.peek() === "]" ? 0 : Number(tokens.next());
      tokens.expect("]");
    }
    const initial = tokens.accept("=") ? this.initialiser(elementBytes) : undefined;
    const variable: Variable = {
      index: this.variables.length,
      name,
      space,
      bytes: bytes || (initial?.length ?? 0),
      alignment: declaredAlignment ?? elementBytes,
      initial,
    };
    this.variables.push(variable);
    this.scopes[0].operands.set(name, { kind: "variable", variable });
    return variable;
  }

  private initialiser(elementBytes: number): number[] {
    if (this.tokens.accept("{")) return this.tokens.list(() => this.initialiser(elementBytes), "}").flat();
    const literal = this.literal();
    const value = literal.kind === "float" ? literal.bits : literal.value;
    return Array.from({ length: elementBytes }, (_, byte) => Number((value >> BigInt(8 * byte)) & 0xffn));
  }

  private instruction(kernel: Kernel): Instruction {
    const { tokens } = this;
    const { line } = tokens;
    const guard = tokens.accept("@") ? this.operand(kernel) : undefined;
    const [opcode, ...modifiers] = tokens.next().split(".");
    if (opcode === "") tokens.fail(`unknown directive .${modifiers[0]}`);
    const operands = tokens.accept(";") ? [] : tokens.list(() => this.operand(kernel), ";");
    return { kind: "instruction", line, guard, opcode, modifiers, operands };
  }

  private operand(kernel: Kernel): Operand {
    const { tokens } = this;
    if (tokens.accept("{")) return { kind: "list", items: tokens.list(() => this.operand(kernel), "}") };
    if (tokens.accept("[")) {
      const base = this.operand(kernel);
      const offset = tokens.peek() === "]" ? 0n : this.offset();
      tokens.expect("]");
      return { kind: "address", base, offset };
    }
    if (/^[-\d]/.test(tokens.peek())) return this.literal();
    const negated = tokens.accept("!");
    const operand = this.resolve(tokens.next(), kernel);
    if (tokens.accept("|")) return { kind: "list", items: [operand, this.operand(kernel)] };
    return negated && operand.kind === "register" ? { ...operand, negated } : operand;
  }

  private offset(): bigint {
    this.tokens.accept("+");
    const literal = this.literal();
    return literal.kind === "integer" ? literal.value : this.tokens.fail("an offset must be an integer");
  }

  private literal(): Extract<Operand, { kind: "integer" | "float" }> {
    const negative = this.tokens.accept("-");
    const text = this.tokens.next();
    if (!negative && /^0(f[\da-f]{8}|d[\da-f]{16})$/i.test(text)) {
      return { kind: "float", bits: BigInt(`0x${text.slice(2)}`), width: text.length === 10 ? 32 : 64 };
    }
    const digits = /^(0x[\da-f]+|0b[01]+|0|[1-9]\d*)U?$/i.exec(text)?.[1];
    if (!digits) this.tokens.fail(`unknown kind of constant ${text}`);
    return { kind: "integer", value: negative ? -BigInt(digits) : BigInt(digits) };
  }

  /** Registers are numbered on first use, so that a thread's frame has no unused slots. */
  private resolve(name: string, kernel: Kernel): Operand {
    for (const scope of this.scopes) {
      const known = scope.operands.get(name);
      if (known?.kind === "variable") kernel.variables.add(known.variable);
      if (known) return known;
      const bits = scope.registerBits.get(name) ?? scope.registerBits.get(name.replace(/\d+$/, ""));
      if (bits === undefined) continue;
      const register: Operand = { kind: "register", index: kernel.registerCount++, bits };
      scope.operands.set(name, register);
      return register;
    }
    return { kind: "name", name };
  }
}
