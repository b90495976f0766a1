import { Builder, isFloat, isInteger, lower, TYPED_ARRAYS, TYPES } from "@lanewise/compiler";
import { PRIMITIVES } from "../../packages/compiler/src/ir/primitives.ts";

export const ELEMENT_TYPES = Object.keys(TYPED_ARRAYS);

/** A lowered kernel that does with one type all that the IR allows, whether or not any operation asks for it. */
export function everyInstruction(type, types = ELEMENT_TYPES, { hasWideAtomics = true } = {}) {
  const builder = new Builder();
  const buffer = builder.bufferParameter(type);
  const given = builder.scalarParameter(type);
  const thread = builder.position("thread");
  const at = builder.position("group").mul(64).add(thread);
  const x = builder.load(buffer, at);
  let stores = 0;
  const keep = (term) => builder.store(buffer, at.add(++stores), term.to(type));

  for (const [primitive, { arity, accepts }] of Object.entries(PRIMITIVES))
    if (accepts(type)) keep(x[primitive](...[given, x].slice(0, arity - 1)));
  for (const other of types) {
    keep(x.to(other));
    if (type !== "bool" && other !== "bool" && TYPES[other].bytes === TYPES[type].bytes) keep(x.bitcast(other));
  }
  keep(x.shuffleXor(1));
  keep(x.exchange(thread.rem(8)));
  keep(builder.load(builder.table(type, [1, 0]), thread.rem(2)));
  for (const value of isFloat(type) ? [NaN, -Infinity, -0, 1 / 3, 1e-45] : [-1, 2 ** 31, 2 ** 63]) keep(x.like(value));

  const [shared, own] = [builder.scratch("shared", type, 64), builder.scratch("lane", type, 2)];
  builder.store(shared, thread, x);
  builder.barrier();
  builder.for(0, 2, 1, (round) => builder.store(own, round, builder.load(shared, round)));
  keep(builder.load(own, thread.rem(2)));

  for (const memory of TYPES[type].bytes >= 4 ? [buffer, shared] : []) {
    if (TYPES[type].bytes === 8 && !hasWideAtomics) {
      for (const operation of ["add", "and", "or", "xor"]) builder.atomic(operation, memory, thread, x);
      continue;
    }
    for (const operation of ["add", "min", "max", "exchange", ...(isInteger(type) ? ["and", "or", "xor"] : [])])
      keep(builder.atomic(operation, memory, thread, x));
    if (isInteger(type)) keep(builder.atomic("compareExchange", memory, thread, x, given));
  }

  builder.lanes(2, (lane) => {
    const place = at.mul(2).add(lane);
    const value = builder.load(buffer, place, { aligned: true });
    builder.store(buffer, place, value.shuffleXor(1), { aligned: true });
    builder.store(buffer, place.mul(3), value);
    builder.if(value.eq(given), () => builder.store(buffer, place, builder.load(buffer, place.mul(place))));
  });
  return lower(builder.finish("everything", { groupSize: 64 }));
}
