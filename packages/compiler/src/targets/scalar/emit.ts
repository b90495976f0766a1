import {
  type Access,
  type Block,
  type Computation,
  isMemory,
  type Kernel,
  type Memory,
  type Register,
  type Statement,
  type StatementOf,
  statementsIn,
} from "../../ir/nodes.ts";
import { bitsOf, type ElementType, literalOf, type ScalarType } from "../../ir/types.ts";
import { liveValues } from "../../passes/liveness.ts";
import { atomic, atomicInHalves, convert, number, primitive, shuffle } from "./composed.ts";
import type { Local, Scalar, ScalarMachine } from "./machine.ts";

/** Writes a lowered kernel on a machine, with a scalar for each lane of a vector. */
export function emitScalars(kernel: Kernel, machine: ScalarMachine): void {
  new Emitter(kernel, machine).block(kernel.body);
}

/** The type in which a scalar parameter is passed. */
export const passedType = (kernel: Kernel, type: ScalarType): ElementType =>
  type === "index" ? `int${kernel.indexBits}` : type === "bool" ? "uint8" : type;

/** Whether threads exchange values, so that it matters which of them share a subgroup. */
export const usesSubgroups = (kernel: Kernel): boolean =>
  statementsIn(kernel.body).some(
    (statement) => statement.kind === "exchange" || (statement.kind === "shuffle" && statement.result.lanes === 1),
  );

const eachLane = <T>({ lanes }: Register, at: (lane: number) => T): T[] =>
  Array.from({ length: lanes }, (_, lane) => at(lane));

function stored(memory: Memory): Memory {
  if (memory.type !== "bool") return memory;
  const type = "uint8";
  return memory.space === "constant" ? { ...memory, type, values: memory.values.map(Number) } : { ...memory, type };
}

const isWide = ({ memory, aligned, index, stride, mask }: Access, lanes: number): boolean =>
  memory.space === "global" && aligned === true && index.lanes === 1 && !stride && !mask && lanes <= 4;

class Emitter {
  private readonly kernel: Kernel;
  private readonly machine: ScalarMachine;
  private live: Set<number> | undefined;
  private readonly indexType: ElementType;
  private readonly values = new Map<number, Scalar[]>();
  private readonly locals = new Map<number, Local[]>();

  constructor(kernel: Kernel, machine: ScalarMachine) {
    this.kernel = kernel;
    this.machine = machine;
    this.indexType = passedType(kernel, "index");
    const scalars = new Map<Register, Scalar>();
    for (const parameter of kernel.parameters) {
      if (isMemory(parameter)) machine.declare(stored(parameter));
      else scalars.set(parameter, machine.parameter(passedType(kernel, parameter.type)));
    }
    for (const memory of kernel.memories) machine.declare(stored(memory));
    for (const [register, value] of scalars)
      this.values.set(register.id, [convert(machine, value, this.typeOf(register))]);
  }

  block(statements: Block): void {
    for (const statement of statements) {
      if ("result" in statement) this.values.set(statement.result.id, this.computation(statement));
      else this.effect(statement);
    }
  }

  private computation(statement: Computation): Scalar[] {
    const { machine } = this;
    const { result } = statement;
    const type = this.typeOf(result);
    const operands = "operands" in statement ? statement.operands.map((operand) => this.get(operand)) : [];
    const inLane = (lane: number): Scalar[] => operands.map((lanes) => lanes[lane]);
    const [first] = operands;
    switch (statement.kind) {
      case "constant":
        return eachLane(result, () => machine.constant(type, literalOf(type, statement.value)));
      case "primitive":
        return eachLane(result, (lane) => primitive(machine, statement.primitive, inLane(lane)));
      case "select":
        return eachLane(result, (lane) => machine.select(first[lane], operands[1][lane], operands[2][lane]));
      case "convert":
        return first.map((value) => convert(machine, value, type));
      case "bitcast":
        return first.map((value) => (value.type === type ? value : machine.bitcast(value, type)));
      case "position":
        return [convert(machine, machine.position(statement.position === "group" ? "group" : "thread"), type)];
      case "shuffle":
        if (result.lanes > 1) return eachLane(result, (lane) => first[lane ^ statement.distance]);
        return [shuffle(machine, first[0], "xor", number(machine, "uint32", statement.distance))];
      case "exchange":
        return [shuffle(machine, first[0], "from", operands[1][0])];
      case "firstLane":
      case "splat":
        return eachLane(result, () => first[0]);
      case "anyLane":
        return [first.reduce((any, lane) => machine.apply("or", [any, lane]))];
      case "laneNumbers":
        return eachLane(result, (lane) => number(machine, type, lane));
      case "read":
        return this.localsOf(statement.variable).map((local) => local.get());
      case "atomic":
        return this.fetch(statement, (index, lane) => this.atomic(statement, index, inLane(lane)));
      case "load": {
        const load = (index: Scalar, count: number): Scalar[] =>
          machine.load(stored(statement.memory), index, count).map((value) => convert(machine, value, type));
        if (isWide(statement, result.lanes)) return load(this.get(statement.index)[0], result.lanes);
        return this.fetch(statement, (index) => load(index, 1)[0]);
      }
      default:
        throw new Error("Invalid IR: a kernel reached its target without being lowered.");
    }
  }

  private effect(statement: Exclude<Statement, Computation>): void {
    const { machine } = this;
    switch (statement.kind) {
      case "declare":
        this.locals.set(
          statement.variable.id,
          this.get(statement.value).map((value) => machine.local(value)),
        );
        break;
      case "write":
        for (const [lane, value] of this.get(statement.value).entries())
          this.localsOf(statement.variable)[lane].set(value);
        break;
      case "store": {
        const memory = stored(statement.memory);
        const values = this.get(statement.value).map((value) => convert(machine, value, memory.type));
        if (isWide(statement, values.length)) machine.store(memory, this.get(statement.index)[0], values);
        else
          for (const [lane, value] of values.entries())
            this.ifActive(statement, lane, (index) => machine.store(memory, index, [value]));
        break;
      }
      case "barrier":
        machine.barrier();
        break;
      case "if": {
        const { condition, whenTrue, whenFalse } = statement;
        const otherwise = whenFalse.length > 0 ? () => this.block(whenFalse) : undefined;
        machine.branch(this.get(condition)[0], () => this.block(whenTrue), otherwise);
        break;
      }
      case "for": {
        const { counter, body } = statement;
        const [start, end, step] = [statement.start, statement.end, statement.step].map((bound) => this.get(bound)[0]);
        const next = machine.local(start);
        const test = (): Scalar => {
          this.values.set(counter.id, [next.get()]);
          return machine.apply("lt", [...this.get(counter), end]);
        };
        machine.loop(test, () => {
          this.block(body);
          next.set(machine.apply("add", [...this.get(counter), step]));
        });
        break;
      }
      case "while": {
        const test = (): Scalar => {
          this.block(statement.test);
          return this.get(statement.condition)[0];
        };
        machine.loop(test, () => this.block(statement.body));
        break;
      }
      case "lanes":
        throw new Error("Invalid IR: a kernel reached its target without being lowered.");
    }
  }

  private atomic({ operation, memory, result }: StatementOf<"atomic">, index: Scalar, operands: Scalar[]): Scalar {
    const { machine } = this;
    if (machine.hasWideAtomics || bitsOf(memory.type) < 64) return atomic(machine, operation, memory, index, operands);
    this.live ??= liveValues(this.kernel);
    const splits = operation === "add" || operation === "and" || operation === "or" || operation === "xor";
    if (!splits || this.live.has(result.id)) {
      throw new Error(
        `this GPU has no atomics on ${memory.type}, other than atomicAdd, atomicSub, atomicAnd, atomicOr and atomicXor ` +
          "whose result is not used. Use an array of 32-bit integers.",
      );
    }
    atomicInHalves(machine, operation, memory, index, operands[0]);
    return number(machine, memory.type, 0);
  }

  /** What `get` gives at each active lane's index, and zero in the idle lanes. */
  private fetch(access: Access & Computation, get: (index: Scalar, lane: number) => Scalar): Scalar[] {
    return eachLane(access.result, (lane) => {
      if (!access.mask) return get(this.indexOf(access, lane), lane);
      const value = this.machine.local(number(this.machine, this.typeOf(access.result), 0));
      this.ifActive(access, lane, (index) => value.set(get(index, lane)));
      return value.get();
    });
  }

  private ifActive(access: Access, lane: number, visit: (index: Scalar) => void): void {
    const run = (): void => visit(this.indexOf(access, lane));
    if (access.mask) this.machine.branch(this.get(access.mask)[lane], run);
    else run();
  }

  private indexOf({ index, stride }: Access, lane: number): Scalar {
    const { machine } = this;
    if (index.lanes > 1 || lane === 0) return this.get(index)[lane];
    const steps = number(machine, this.indexType, lane);
    const distance = stride ? machine.apply("mul", [steps, ...this.get(stride)]) : steps;
    return machine.apply("add", [...this.get(index), distance]);
  }

  private typeOf({ type }: Register): ElementType {
    return type === "index" ? this.indexType : type;
  }

  private get({ id }: Register): Scalar[] {
    return this.values.get(id) as Scalar[];
  }

  private localsOf({ id }: Register): Local[] {
    return this.locals.get(id) as Local[];
  }
}
