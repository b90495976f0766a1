import { read, write } from "./operands.ts";
import { type Instruction, type Kernel, type Operand, Unsupported } from "./syntax.ts";

const TYPE = /^(pred|([bsuf]|bf)\d+(x2)?)$/;

/** Translates one opcode to C statements. */
export type Rule = (operation: Operation) => string;
export type Rules = Record<string, Rule>;

export interface KernelState {
  kernel: Kernel;
  /** How many places the kernel can stop at to wait for other threads. */
  resumePoints: number;
}

/** An instruction being translated. It tracks what the rule looked at, so that nothing is ignored by accident. */
export class Operation {
  readonly types: string[];
  private readonly unusedModifiers: Set<string>;
  private operandsUsed = 0;

  constructor(
    readonly instruction: Instruction,
    readonly state: KernelState,
  ) {
    this.types = instruction.modifiers.filter((modifier) => TYPE.test(modifier));
    this.unusedModifiers = new Set(instruction.modifiers.filter((modifier) => !TYPE.test(modifier)));
  }

  get type(): string {
    return this.types[0];
  }

  /** Whichever of these modifiers the instruction has. */
  take<Name extends string>(...names: Name[]): Name | undefined {
    return names.find((name) => this.unusedModifiers.delete(name));
  }

  require<Name extends string>(...names: Name[]): Name {
    const name = this.take(...names);
    if (!name) throw new Unsupported(`expected one of .${names.join(" .")}`);
    return name;
  }

  operand(position: number): Operand {
    const operand = this.instruction.operands[position];
    if (!operand) throw new Unsupported("too few operands");
    this.operandsUsed = Math.max(this.operandsUsed, position + 1);
    return operand;
  }

  source(position: number, type = this.type): string {
    return read(this.operand(position), type);
  }

  result(value: string, type = this.type): string {
    return write(this.operand(0), type, value);
  }

  /** Hands control to the scheduler, which resumes here once the other threads have arrived. */
  wait(reason: string): string {
    const point = ++this.state.resumePoints;
    return `t->resume=${point};t->line=${this.instruction.line};return ${reason};resume${point}:;`;
  }

  checkAllUsed(): void {
    const [modifier] = this.unusedModifiers;
    if (modifier) throw new Unsupported(`unknown modifier .${modifier}`);
    if (this.operandsUsed < this.instruction.operands.length) throw new Unsupported("too many operands");
  }
}
