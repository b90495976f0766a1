/** The letter in the name of a routine that stands for its type. */
export const LETTERS = { float32: "S", float64: "D", complex64: "C", complex128: "Z" } as const;
export type RoutineType = keyof typeof LETTERS;

/** The prototypes of each routine's variants, which differ only in what their pointers point to. */
export function variantsOf<Prefix extends string, Variant extends string, Routine extends string>(
  prefix: Prefix,
  variants: Readonly<Record<string, Variant>>,
  parameters: Record<Routine, string>,
): Record<`${Prefix}${Variant}${Routine}`, string> {
  const entries = Object.values(variants).flatMap((variant) =>
    Object.entries(parameters).map(([routine, list]) => [prefix + variant + routine, `int (void *, ${list})`]),
  );
  return Object.fromEntries(entries);
}

/** A device address and a leading dimension. */
export const MATRIX = "uint64_t, int";

const isDouble = (dtype: string): boolean => dtype === "float64" || dtype === "complex128";

/** A real alpha or beta. It has an imaginary part, which the real routines never reach. */
export const scalarOf = (dtype: string, value: number): Float32Array | Float64Array =>
  isDouble(dtype) ? Float64Array.of(value, 0) : Float32Array.of(value, 0);

/** The bytes of an n×n identity matrix. */
export function identityOf(dtype: RoutineType, n: number): Uint8Array {
  const parts = dtype.startsWith("complex") ? 2 : 1;
  const values = new (isDouble(dtype) ? Float64Array : Float32Array)(n * n * parts);
  for (let at = 0; at < n; at++) values[at * (n + 1) * parts] = 1;
  return new Uint8Array(values.buffer);
}
