import type { Term } from "../ir/builder.ts";

/** `condition ? rare() : usual` for several values at once. `rare` costs nothing unless a lane needs it. */
export function rarelyEach<Values extends Term[]>(condition: Term, rare: () => Values, usual: [...Values]): Values {
  const { builder } = condition;
  const cells = usual.map((value) => builder.variable(value));
  builder.if(condition, () => {
    for (const [position, value] of rare().entries()) cells[position].set(value);
  });
  return cells.map((cell) => cell.get()) as Values;
}

/** `condition ? rare() : usual`. `rare` costs nothing unless a lane needs it. */
export function rarely(condition: Term, rare: () => Term, usual: Term): Term {
  return rarelyEach(condition, () => [rare()], [usual])[0];
}
