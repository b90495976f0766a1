import type { Builder, Cell } from "../ir/builder.ts";
import type { Unassigned } from "./unassigned.ts";

/** The end of a function, a loop, one round of a loop, a switch or a labelled block. */
export class Exit {
  readonly kind: "return" | "break" | "continue" | "label";
  readonly labels: readonly string[];
  /** Set once the thread has jumped here, or further out. */
  readonly isTaken: Cell;
  /** Over all the jumps to here. */
  unassigned: Unassigned = "unreachable";

  constructor(builder: Builder, kind: Exit["kind"], labels: readonly string[] = []) {
    this.kind = kind;
    this.labels = labels;
    this.isTaken = builder.variable(builder.constant("bool", false));
  }
}

/** How a statement may end. The IR has no jumps: the code that one would skip runs only if its flag is clear. */
export interface Flow {
  readonly exits: readonly Exit[];
  /** Whether it may also end normally. */
  readonly goesOn: boolean;
}

export const GOES_ON: Flow = { exits: [], goesOn: true };
export const STOPS: Flow = { exits: [], goesOn: false };

export function either(a: Flow, b: Flow): Flow {
  return { exits: [...new Set([...a.exits, ...b.exits])], goesOn: a.goesOn || b.goesOn };
}

/** The flow as seen from beyond an exit. */
export function beyond(exit: Exit, { exits, goesOn }: Flow): Flow {
  return { exits: exits.filter((each) => each !== exit), goesOn: goesOn || exits.includes(exit) };
}

/** Runs steps in order, each only if none before it has jumped. */
export function inSequence(builder: Builder, steps: readonly (() => Flow)[]): Flow {
  for (const [at, step] of steps.entries()) {
    const flow = step();
    if (!flow.goesOn || at === steps.length - 1) return flow;
    if (flow.exits.length === 0) continue;
    let rest = GOES_ON;
    const hasJumped = flow.exits.map(({ isTaken }) => isTaken.get()).reduce((a, b) => a.or(b));
    builder.if(hasJumped.not(), () => {
      rest = inSequence(builder, steps.slice(at + 1));
    });
    return { ...either(flow, rest), goesOn: rest.goesOn };
  }
  return GOES_ON;
}
