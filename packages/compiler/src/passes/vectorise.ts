import type {
  Access,
  Block,
  Computation,
  Kernel,
  Memory,
  Register,
  Statement,
  StatementOf,
  Unassigned,
  Variable,
} from "../ir/nodes.ts";
import { type Primitive, signatureOf } from "../ir/primitives.ts";
import { bitsOf, isInteger, type Literal, literalOf, type ScalarType } from "../ir/types.ts";
import { confinedVariables } from "./confinement.ts";
import { type Divergence, findDivergence } from "./divergence.ts";

/** How a one-lane register differs between lanes. Without a stride, an affine one goes up by one. */
type Form =
  | { readonly kind: "uniform"; readonly value: Register }
  | { readonly kind: "affine"; readonly base: Register; readonly stride?: Register }
  | { readonly kind: "varying"; readonly value: Register };

/**
 * Replaces each `lanes` statement by vector code. What is the same in all lanes stays scalar, accesses that step by
 * one element become whole-vector ones, and control flow that differs between lanes runs under a mask.
 */
export function vectorise(kernel: Kernel): Kernel {
  const vectoriser = new Vectoriser(kernel);
  const body = vectoriser.nested(() => vectoriser.rewrite(kernel.body));
  return {
    ...kernel,
    body,
    idCount: vectoriser.idCount,
    memories: [...kernel.memories, ...vectoriser.laneArrays.values()],
  };
}

class Vectoriser {
  idCount: number;
  /** For each lane's array and width, the array that holds every lane's, interleaved. */
  readonly laneArrays = new Map<string, Memory>();
  private readonly hasWideIndex: boolean;
  private divergence: Divergence | undefined;
  private lane: Register | undefined;
  private confined = new Map<number, Statement>();
  /** The loop of each mask that no branch has narrowed. */
  private readonly loopOfMask = new Map<Register | undefined, Statement>();
  private output: Block = [];
  private width = 1;
  /** The active lanes, or all of them. Code runs only while one at least is active, so uniform code needs no mask. */
  private mask: Register | undefined;
  private readonly forms = new Map<number, Form>();
  private readonly literals = new Map<number, Literal>();
  private readonly variables = new Map<number, { wide: Variable; mask: Register | undefined }>();

  constructor(kernel: Kernel) {
    this.idCount = kernel.idCount;
    this.hasWideIndex = kernel.indexBits === 64;
  }

  rewrite(block: Block): void {
    for (const statement of block) {
      if ("result" in statement) this.forms.set(statement.result.id, this.computation(statement));
      else this.effect(statement);
    }
  }

  nested(build: () => void, mask = this.mask): Block {
    const outer = { output: this.output, mask: this.mask };
    const block: Block = [];
    this.output = block;
    this.mask = mask;
    build();
    this.output = outer.output;
    this.mask = outer.mask;
    return block;
  }

  private computation(statement: Computation): Form {
    if (statement.kind === "constant") this.literals.set(statement.result.id, statement.value);
    if (statement.kind === "load") return this.load(this.ownElement(statement));
    if (statement.kind === "atomic") return this.atomic(statement);
    if (statement.kind === "read") {
      const wide = this.variables.get(statement.variable.id)?.wide;
      return wide ? varying(this.read(wide)) : this.keep(statement);
    }
    if (!("operands" in statement)) return this.keep(statement);

    const forms = statement.operands.map((operand) => this.form(operand));
    if (statement.kind === "firstLane") return uniform(this.firstLane(forms[0]));
    if (statement.kind !== "mix" && forms.every((form) => form.kind === "uniform")) {
      // A GPU's shuffle crosses threads, to which "uniform" says nothing.
      if (statement.kind === "shuffle" && this.width > 1) return forms[0];
      return this.keep({ ...statement, operands: forms.map((form) => form.value) } as Computation);
    }
    const { type } = statement.result;
    if (statement.kind === "convert" && forms[0].kind === "affine" && isInteger(type)) {
      const { base, stride } = forms[0];
      // Between types of one width, a conversion changes no bits.
      if (!this.hasWideIndex || bitsOf(type) < 64) return varying(this.spread(forms[0], type));
      return { kind: "affine", base: this.convert(base, type), stride: stride && this.convert(stride, type) };
    }
    const affine = statement.kind === "primitive" && this.affine(statement.primitive, forms);
    if (affine) return affine;

    const operands = statement.operands.map((operand) => this.vector(operand));
    const divides = statement.kind === "primitive" && (statement.primitive === "div" || statement.primitive === "rem");
    // An idle lane's divisor may be zero.
    if (divides && isInteger(type)) operands[1] = this.whereActive(operands[1], this.constant(type, 1, this.width));
    return varying(this.emit(type, this.width, { ...statement, operands } as Computation));
  }

  private affine(primitive: Primitive, [left, right]: Form[]): Form | undefined {
    if (left.kind === "uniform" && right?.kind === "affine" && primitive !== "sub") [left, right] = [right, left];
    if (left.kind !== "affine" || right?.kind !== "uniform") return undefined;
    if (primitive === "add" || primitive === "sub")
      return { ...left, base: this.apply(primitive, left.base, right.value) };
    if (primitive !== "mul") return undefined;
    const stride = left.stride ? this.apply("mul", left.stride, right.value) : right.value;
    return { kind: "affine", base: this.apply("mul", left.base, right.value), stride };
  }

  private load(statement: StatementOf<"load">): Form {
    const index = this.form(statement.index);
    if (index.kind === "uniform") return this.keep({ ...statement, index: index.value });
    return varying(this.emit(statement.result.type, this.width, { ...statement, ...this.address(statement) }));
  }

  private atomic(statement: StatementOf<"atomic">): Form {
    const take = (register: Register): Register => (this.width > 1 ? this.vector(register) : this.scalar(register));
    const access = {
      ...statement,
      index: take(statement.index),
      operands: statement.operands.map(take),
      mask: this.mask,
    };
    return this.width > 1 ? varying(this.emit(statement.result.type, this.width, access)) : this.keep(access);
  }

  /** Redirects an access to a lane's own array. */
  private ownElement<Kind extends Access>(access: Kind): Kind {
    const { memory: own } = access;
    if (own.space !== "lane" || this.width === 1) return access;
    const key = `${own.id} ${this.width}`;
    const memory = this.laneArrays.get(key) ?? {
      ...own,
      id: this.idCount++,
      space: "private",
      length: own.length * this.width,
    };
    this.laneArrays.set(key, memory);
    const [row, index] = [this.fresh("index", 1), this.fresh("index", 1)];
    this.rewrite([
      {
        kind: "primitive",
        primitive: "mul",
        operands: [access.index, this.constant("index", this.width, 1)],
        result: row,
      },
      { kind: "primitive", primitive: "add", operands: [row, this.lane as Register], result: index },
    ]);
    return { ...access, memory, index };
  }

  private store(statement: StatementOf<"store">): void {
    const { index, value } = statement;
    this.output.push(
      this.areUniform(index, value)
        ? { ...statement, index: this.scalar(index), value: this.scalar(value) }
        : { ...statement, ...this.address(statement), value: this.vector(value) },
    );
  }

  private address(access: Access): Pick<Access, "index" | "stride" | "mask"> {
    const { mask } = this;
    const index = this.form(access.index);
    if (index.kind === "affine" && !(index.stride && mask)) return { index: index.base, stride: index.stride, mask };
    return { index: this.vector(access.index), mask };
  }

  private effect(statement: Exclude<Statement, Computation>): void {
    switch (statement.kind) {
      case "declare":
      case "write":
        this.assign(statement);
        break;
      case "store":
        this.store(this.ownElement(statement));
        break;
      case "if":
        this.branch(statement);
        break;
      case "for":
        this.countedLoop(statement);
        break;
      case "while":
        this.loop(statement);
        break;
      case "lanes":
        this.region(statement);
        break;
      case "barrier":
        this.output.push(statement);
    }
  }

  private region({ width, lane, body }: StatementOf<"lanes">): void {
    if (this.width > 1) throw new Error("Invalid IR: one lanes statement is inside another.");
    const zero = this.constant("index", 0, 1);
    this.forms.set(lane.id, width > 1 ? { kind: "affine", base: zero } : uniform(zero));
    this.width = width;
    this.lane = lane;
    this.confined = confinedVariables(body);
    this.divergence = width > 1 ? findDivergence(body, [lane]) : undefined;
    this.rewrite(body);
    this.width = 1;
    this.divergence = undefined;
  }

  private assign(statement: StatementOf<"declare" | "write">): void {
    const { kind, variable, value } = statement;
    if (kind === "declare") this.variables.delete(variable.id);
    if (!this.divergence?.varying.has(variable.id)) {
      this.output.push({ ...statement, value: this.scalar(value) });
      return;
    }
    if (kind === "declare")
      this.variables.set(variable.id, { wide: { ...variable, lanes: this.width }, mask: this.mask });
    const declared = this.variables.get(variable.id);
    if (!declared) throw new Error("Invalid IR: lanes write a variable that is declared outside them.");
    const { wide } = declared;
    const next = this.vector(value);
    // A lane that has left a loop never again reads what only that loop reads, and a blend would lengthen every round.
    const isConfined =
      this.confined.has(variable.id) && this.confined.get(variable.id) === this.loopOfMask.get(this.mask);
    const merged = declared.mask === this.mask || isConfined ? next : this.whereActive(next, this.read(wide));
    this.output.push({ kind, variable: wide, value: merged });
  }

  private branch({ condition, whenTrue, whenFalse }: StatementOf<"if">): void {
    if (this.areUniform(condition)) {
      const [first, second] = [whenTrue, whenFalse].map((side) => this.nested(() => this.rewrite(side)));
      this.output.push({ kind: "if", condition: this.scalar(condition), whenTrue: first, whenFalse: second });
      return;
    }
    const taken = this.vector(condition);
    const runFor = (lanes: Register, side: Block): void => {
      const mask = this.mask ? this.apply("and", this.mask, lanes) : lanes;
      const body = this.nested(() => this.rewrite(side), mask);
      this.output.push({ kind: "if", condition: this.anyLane(mask), whenTrue: body, whenFalse: [] });
    };
    runFor(taken, whenTrue);
    if (whenFalse.length > 0) runFor(this.apply("not", taken), whenFalse);
  }

  private countedLoop(statement: StatementOf<"for">): void {
    const { counter, start, end, step, body } = statement;
    if (this.areUniform(start, end, step)) {
      const bounds = { start: this.scalar(start), end: this.scalar(end), step: this.scalar(step) };
      this.output.push({ ...statement, ...bounds, body: this.nested(() => this.rewrite(body)) });
      return;
    }
    const variable: Variable = { ...this.fresh("index", 1), mutable: true };
    const [current, condition, next] = [this.fresh("index", 1), this.fresh("bool", 1), this.fresh("index", 1)];
    for (const { id } of [variable, condition]) this.divergence?.varying.add(id);
    const test: Block = [
      { kind: "read", variable, result: current },
      { kind: "primitive", primitive: "lt", operands: [current, end], result: condition },
    ];
    const round: Block = [
      { kind: "read", variable, result: counter },
      ...body,
      { kind: "primitive", primitive: "add", operands: [counter, step], result: next },
      { kind: "write", variable, value: next },
    ];
    this.rewrite([
      { kind: "declare", variable, value: start },
      { kind: "while", test, condition, body: round },
    ]);
  }

  private loop(statement: StatementOf<"while">): void {
    if (!this.divergence?.varying.has(statement.condition.id)) {
      const [test, body] = [statement.test, statement.body].map((block) => this.nested(() => this.rewrite(block)));
      this.output.push({ kind: "while", test, condition: this.scalar(statement.condition), body });
      return;
    }
    const active: Variable = { ...this.fresh("bool", this.width), mutable: true };
    this.output.push({
      kind: "declare",
      variable: active,
      value: this.mask ?? this.constant("bool", true, this.width),
    });
    const rewriteForActive = (block: Block): Register => {
      this.mask = this.read(active);
      this.loopOfMask.set(this.mask, statement);
      this.rewrite(block);
      return this.mask;
    };
    const condition = this.fresh("bool", 1);
    const test = this.nested(() => {
      const remaining = this.apply("and", rewriteForActive(statement.test), this.vector(statement.condition));
      this.output.push({ kind: "write", variable: active, value: remaining });
      this.output.push({ kind: "anyLane", operands: [remaining], result: condition });
    });
    this.output.push({ kind: "while", test, condition, body: this.nested(() => rewriteForActive(statement.body)) });
  }

  private form(register: Register): Form {
    return this.forms.get(register.id) ?? uniform(register);
  }

  private areUniform(...registers: Register[]): boolean {
    return registers.every((register) => this.form(register).kind === "uniform");
  }

  private scalar(register: Register): Register {
    return this.firstLane(this.form(register));
  }

  private firstLane(form: Form): Register {
    if (form.kind === "affine") return form.base;
    return form.kind === "uniform"
      ? form.value
      : this.emit(form.value.type, 1, { kind: "firstLane", operands: [form.value] });
  }

  private vector(register: Register): Register {
    const form = this.form(register);
    if (form.kind === "affine") return this.spread(form, form.base.type);
    return form.kind === "uniform" ? this.splat(form.value) : form.value;
  }

  /** An affine form's lanes, computed in `type`, which may be narrower and so cheaper than `index`. */
  private spread({ base, stride }: Form & { kind: "affine" }, type: ScalarType): Register {
    const widen = (scalar: Register): Register => this.splat(this.convert(scalar, type));
    const numbers = this.emit(type, this.width, { kind: "laneNumbers" });
    return this.apply("add", widen(base), stride ? this.apply("mul", numbers, widen(stride)) : numbers);
  }

  private convert(scalar: Register, type: ScalarType): Register {
    return scalar.type === type ? scalar : this.emit(type, 1, { kind: "convert", operands: [scalar] });
  }

  private splat(scalar: Register): Register {
    const literal = this.literals.get(scalar.id);
    if (literal !== undefined) return this.constant(scalar.type, literal, this.width);
    return this.emit(scalar.type, this.width, { kind: "splat", operands: [scalar] });
  }

  private whereActive(active: Register, idle: Register): Register {
    return this.mask
      ? this.emit(active.type, this.width, { kind: "select", operands: [this.mask, active, idle] })
      : active;
  }

  private anyLane(mask: Register): Register {
    return this.emit("bool", 1, { kind: "anyLane", operands: [mask] });
  }

  private read(variable: Variable): Register {
    return this.emit(variable.type, variable.lanes, { kind: "read", variable });
  }

  private constant(type: ScalarType, value: Literal, lanes: number): Register {
    return this.emit(type, lanes, { kind: "constant", value: literalOf(type, value) });
  }

  private apply(primitive: Primitive, ...operands: Register[]): Register {
    const type = signatureOf(primitive).compares ? "bool" : operands[0].type;
    return this.emit(type, operands[0].lanes, { kind: "primitive", primitive, operands });
  }

  private keep(statement: Computation): Form {
    this.output.push(statement);
    return uniform(statement.result);
  }

  private emit(type: ScalarType, lanes: number, computation: Unassigned<Computation>): Register {
    const result = this.fresh(type, lanes);
    this.output.push({ ...computation, result });
    return result;
  }

  private fresh(type: ScalarType, lanes: number): Register {
    return { id: this.idCount++, type, lanes };
  }
}

const uniform = (value: Register): Form => ({ kind: "uniform", value });
const varying = (value: Register): Form => ({ kind: "varying", value });
