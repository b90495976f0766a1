const INDEX_LIKE = /^-?\d/;

function refuseIndex(key: string | symbol, advice: string): void {
  if (typeof key === "string" && INDEX_LIKE.test(key)) throw new TypeError(`Brackets do not index an array. ${advice}`);
}

/**
 * The end of the arrays' prototype chain. Only a property that arrays lack gets this far, so it costs nothing, and
 * `x[0]` is an error instead of a silent `undefined`.
 */
export const bracketGuard: object = new Proxy(
  {},
  {
    get(target, key, receiver) {
      refuseIndex(key, "Use get(i) for an array, or item(i) for a number.");
      return Reflect.get(target, key, receiver);
    },
    set(target, key, value, receiver) {
      refuseIndex(key, "Use set(i, value).");
      return Reflect.set(target, key, value, receiver);
    },
  },
);
