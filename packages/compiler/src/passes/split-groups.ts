import {
  type Block,
  type Computation,
  inputsOf,
  type Kernel,
  type Memory,
  mapBlocks,
  type Register,
  type Statement,
  statementsIn,
  type Unassigned,
  type Variable,
} from "../ir/nodes.ts";
import type { Primitive } from "../ir/primitives.ts";
import { isFloat, type ScalarType } from "../ir/types.ts";
import { type Divergence, findDivergence } from "./divergence.ts";

export type Triple<T = number> = readonly [T, T, T];

/** What may differ between the threads of a group. */
export function divergenceInGroups({ body }: Kernel): Divergence {
  const seeds = statementsIn(body).flatMap((each) =>
    each.kind === "position" && each.position !== "group" ? [each.result] : [],
  );
  return findDivergence(body, seeds);
}

/**
 * Lets one thread run a whole group of the given shape. The code between two barriers becomes a loop over the group's
 * threads, `width` at a time, and what lives across a barrier is kept in arrays. No barrier may be divergent.
 */
export function splitGroups(kernel: Kernel, shape: Triple, width: number): Kernel {
  return new Splitter(kernel, shape, Math.min(width, 2 ** Math.ceil(Math.log2(shape[0])))).split();
}

const hasBarrier = (statement: Statement): boolean => statementsIn([statement]).some(({ kind }) => kind === "barrier");

/** Integer arithmetic is repeated instead of kept, so that the vectoriser still sees which addresses are neighbours. */
function isRepeatable(statement: Statement): boolean {
  const isPure = ["primitive", "convert", "select", "position"].includes(statement.kind);
  return isPure && !isFloat((statement as Computation).result.type);
}

/** Where the threads that run together keep their values: the first's place, and each one's own. */
interface Places {
  readonly first: Register;
  readonly own: Register;
}

class Splitter {
  private readonly kernel: Kernel;
  private readonly shape: Triple;
  private readonly width: number;
  private readonly rowLength: number;
  private readonly varying: Set<number>;
  private readonly memories = new Map<number, Memory>();
  /** What each stretch between barriers defines at its top level, where later ones can see it. */
  private readonly definitions = new Map<number, Statement>();
  private readonly kept = new Map<number, Memory>();
  private readonly constants: Block;
  private idCount: number;

  constructor(kernel: Kernel, shape: Triple, width: number) {
    this.kernel = kernel;
    this.shape = shape;
    this.width = width;
    this.rowLength = Math.ceil(shape[0] / width) * width;
    this.varying = divergenceInGroups(kernel).varying;
    this.constants = kernel.body.filter(({ kind }) => kind === "constant");
    this.idCount = kernel.idCount;
    const isSplit = kernel.body.some(hasBarrier);
    for (const memory of kernel.memories) {
      const copies = memory.space === "shared" ? 1 : memory.space === "lane" && isSplit ? this.places : 0;
      const isMoved = copies > 0 && "length" in memory;
      this.memories.set(memory.id, isMoved ? { ...memory, space: "private", length: memory.length * copies } : memory);
    }
  }

  private get places(): number {
    return this.rowLength * this.shape[1] * this.shape[2];
  }

  split(): Kernel {
    const code = this.kernel.body.filter(({ kind }) => kind !== "constant");
    // The first run only finds out what has to be kept.
    this.groupBlock(code);
    const body = this.groupBlock(code);
    const memories = [...this.memories.values(), ...this.kept.values()];
    return { ...this.kernel, body: [...this.constants, ...body], memories, groupSize: 1, idCount: this.idCount };
  }

  /** Rewrites a block that the whole group runs in step. */
  private groupBlock(block: Block): Block {
    const output: Block = [];
    let stretch: Block = [];
    for (const statement of [...block, { kind: "barrier" } as const]) {
      if (!hasBarrier(statement)) {
        stretch.push(statement);
        continue;
      }
      if (stretch.length > 0) output.push(this.threadLoop(stretch));
      stretch = [];
      if (statement.kind !== "barrier") this.groupControl(statement, output);
    }
    return output;
  }

  private groupControl(statement: Statement, output: Block): void {
    const shared = (register: Register, into: Block): Register => {
      if (!this.definitions.has(register.id)) return register;
      const result = this.fresh(register.type);
      this.fetch(register, result, this.constant(0), into);
      return result;
    };
    const control = mapBlocks(statement, (block) => this.groupBlock(block));
    if (control.kind === "for") {
      const [start, end, step] = inputsOf(control).map((bound) => shared(bound, output));
      output.push({ ...control, start, end, step });
    } else if (control.kind === "if" || control.kind === "while") {
      output.push({
        ...control,
        condition: shared(control.condition, control.kind === "while" ? control.test : output),
      });
    }
  }

  private threadLoop(stretch: Block): Statement {
    const [z, y, left, lane] = [0, 1, 2, 3].map(() => this.fresh("index"));
    const head: Block = [];
    const row = this.apply(head, "add", this.apply(head, "mul", z, this.constant(this.shape[1])), y);
    const first = this.apply(head, "add", this.apply(head, "mul", row, this.constant(this.rowLength)), left);
    const x = this.apply(head, "add", left, lane);
    const places = { first, own: this.apply(head, "add", first, lane) };

    const body = this.localise(this.withKeptValues(stretch, places), { x, y, z }, places.own);
    if (this.rowLength === this.shape[0]) head.push(...body);
    else
      head.push({
        kind: "if",
        condition: this.apply(head, "lt", x, this.constant(this.shape[0])),
        whenTrue: body,
        whenFalse: [],
      });

    const loop = (counter: Register, end: number, step: number, inner: Statement): Statement => {
      const bounds = { start: this.constant(0), end: this.constant(end), step: this.constant(step) };
      return { kind: "for", counter, ...bounds, body: [inner] };
    };
    const lanes: Statement = { kind: "lanes", width: this.width, lane, body: head };
    return loop(z, this.shape[2], 1, loop(y, this.shape[1], 1, loop(left, this.rowLength, this.width, lanes)));
  }

  /** The stretch, after it has fetched what earlier ones left, and before it leaves what later ones need. */
  private withKeptValues(stretch: Block, places: Places): Block {
    const placeOf = ({ id }: Register): Register => (this.varying.has(id) ? places.own : places.first);
    const own = stretch.flatMap((each) => {
      const defined = "result" in each ? each.result : each.kind === "declare" ? each.variable : undefined;
      if (defined) this.definitions.set(defined.id, each);
      return defined ? [defined] : [];
    });
    const present = new Set(own.map(({ id }) => id));
    const output: Block = [];
    const bring = (register: Register): void => {
      const definition = this.definitions.get(register.id);
      if (!definition || present.has(register.id)) return;
      present.add(register.id);
      if (isRepeatable(definition)) {
        for (const input of inputsOf(definition)) bring(input);
        output.push(definition);
      } else if (definition.kind === "declare") {
        const value = this.fresh(register.type);
        this.fetch(register, value, placeOf(register), output);
        output.push({ kind: "declare", variable: definition.variable, value });
      } else {
        this.fetch(register, register, placeOf(register), output);
      }
    };
    const changed = new Map(own.map((register) => [register.id, register]));
    for (const statement of statementsIn(stretch)) {
      for (const input of inputsOf(statement)) bring(input);
      if ("variable" in statement) bring(statement.variable);
      if (statement.kind === "write") changed.set(statement.variable.id, statement.variable);
    }

    output.push(...stretch);
    for (const register of changed.values()) {
      const memory = this.kept.get(register.id);
      if (!memory) continue;
      const isVariable = "mutable" in register;
      const value = isVariable
        ? this.compute(output, register.type, { kind: "read", variable: register as Variable })
        : register;
      const stored =
        value.type === memory.type ? value : this.compute(output, memory.type, { kind: "convert", operands: [value] });
      output.push({ kind: "store", memory, index: placeOf(register), value: stored });
    }
    return output;
  }

  private fetch({ id, type }: Register, result: Register, index: Register, output: Block): void {
    const stored = type === "index" ? "int64" : type;
    const memory: Memory = this.kept.get(id) ?? {
      id: this.idCount++,
      type: stored,
      space: "private",
      length: this.places,
    };
    this.kept.set(id, memory);
    if (stored === type) output.push({ kind: "load", memory, index, result });
    else
      output.push({
        kind: "convert",
        operands: [this.compute(output, stored, { kind: "load", memory, index })],
        result,
      });
  }

  /** Gives the thread its coordinates, and its part of each array that has moved. */
  private localise(block: Block, coordinates: Record<string, Register>, place: Register): Block {
    const output: Block = [];
    for (const statement of block) {
      if (statement.kind === "position" && statement.position !== "group") {
        const operands = [coordinates[statement.position], this.constant(0)];
        output.push({ kind: "primitive", primitive: "add", operands, result: statement.result });
      } else if ("memory" in statement) {
        const memory = this.memories.get(statement.memory.id) ?? statement.memory;
        const isInterleaved = statement.memory.space === "lane" && memory.space !== "lane";
        const row = isInterleaved && this.apply(output, "mul", statement.index, this.constant(this.places));
        output.push({ ...statement, memory, index: row ? this.apply(output, "add", row, place) : statement.index });
      } else {
        output.push(mapBlocks(statement, (inner) => this.localise(inner, coordinates, place)));
      }
    }
    return output;
  }

  private constant(value: number): Register {
    return this.compute(this.constants, "index", { kind: "constant", value });
  }

  private apply(output: Block, primitive: Primitive, ...operands: Register[]): Register {
    return this.compute(output, primitive === "lt" ? "bool" : "index", { kind: "primitive", primitive, operands });
  }

  private compute(output: Block, type: ScalarType, computation: Unassigned<Computation>): Register {
    const result = this.fresh(type);
    output.push({ ...computation, result });
    return result;
  }

  private fresh(type: ScalarType): Register {
    return { id: this.idCount++, type, lanes: 1 };
  }
}
