import * as lw from "lanewise";

/** Calls a method as untyped JavaScript would: by a computed name, or with arguments that the types forbid. */
export function callMethod(receiver: object, name: string, ...operands: unknown[]): lw.NDArray {
  const method = Reflect.get(receiver, name);
  if (typeof method !== "function") throw new Error(`There is no function or method called ${name}.`);
  return Reflect.apply(method, receiver, operands);
}

export const callFunction = (name: string, ...operands: unknown[]) => callMethod(lw, name, ...operands);
