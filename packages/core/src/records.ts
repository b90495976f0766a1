/** `{ ...base, ...more }`, for code that runs with each call: Node 20 takes a microsecond for each key added after a spread. */
export const extended = <Base extends object, More extends object>(base: Base, more: More): Base & More =>
  Object.assign({}, base, more);
