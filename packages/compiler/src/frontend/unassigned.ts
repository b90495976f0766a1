/** The variables without a value at one point of a function, each with whether that is so on every path to it. */
export type Unassigned = ReadonlyMap<object, "surely" | "perhaps"> | "unreachable";

/** Where two paths meet. */
export function merge(a: Unassigned, b: Unassigned): Unassigned {
  if (a === "unreachable" || b === "unreachable") return a === "unreachable" ? b : a;
  const variables = [...a.keys(), ...b.keys()];
  return new Map(variables.map((each) => [each, a.get(each) === b.get(each) ? (a.get(each) ?? "perhaps") : "perhaps"]));
}

/** At the top of a loop, where an earlier round may have assigned to any of them. */
export const inLoop = (before: Unassigned): Unassigned => merge(before, new Map());

export function mark(before: Unassigned, variable: object, hasValue: boolean): Unassigned {
  if (before === "unreachable" || (hasValue && !before.has(variable))) return before;
  const after = new Map(before);
  if (hasValue) after.delete(variable);
  else after.set(variable, "surely");
  return after;
}
