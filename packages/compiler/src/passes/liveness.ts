import { inputsOf, type Kernel, statementsIn } from "../ir/nodes.ts";

/** The ids of the registers and variables on which a store, an atomic or the control flow depends. */
export function liveValues(kernel: Kernel): Set<number> {
  const sources = new Map<number, number[]>();
  const live = new Set<number>();
  for (const statement of statementsIn(kernel.body)) {
    const inputs = inputsOf(statement).map(({ id }) => id);
    if (statement.kind === "read") inputs.push(statement.variable.id);
    const target = "result" in statement ? statement.result : "variable" in statement && statement.variable;
    if (target && statement.kind !== "atomic") sources.set(target.id, [...(sources.get(target.id) ?? []), ...inputs]);
    else for (const id of inputs) live.add(id);
  }
  // A set's loop also visits what is added during it.
  for (const id of live) for (const source of sources.get(id) ?? []) live.add(source);
  return live;
}
