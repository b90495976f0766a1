import { asBits } from "../operands.ts";
import type { Operation, Rule, Rules } from "../operation.ts";
import { bitsOf } from "../syntax.ts";

export const ROUNDINGS = { rn: "ROUND_NEAREST", rz: "ROUND_ZERO", rm: "ROUND_DOWN", rp: "ROUND_UP" };

/** A wrapper for inputs and results, which replaces subnormals by zero if the instruction has `.ftz`. */
export function flusher(operation: Operation): (value: string) => string {
  return operation.take("ftz") ? (value) => `ptx_flush(${value})` : (value) => value;
}

/** A correctly rounded operation. The `.approx` and `.full` forms have no exact answer, and are refused. */
const rounded =
  (arity: number, formula: (operands: string[], type: string) => string): Rule =>
  (operation) => {
    const rounding = operation.take("rn", "rz", "rm", "rp") ?? "rn";
    const flush = flusher(operation);
    const operands = Array.from({ length: arity }, (_, index) => flush(operation.source(index + 1)));
    const value = flush(formula(operands, operation.type));
    const statement = operation.result(operation.take("sat") ? `ptx_saturate(${value})` : value);
    if (rounding === "rn") return statement;
    return `ptx_set_rounding(${ROUNDINGS[rounding]});${statement}ptx_set_rounding(ROUND_NEAREST);`;
  };

const extreme =
  (name: string): Rule =>
  (operation) => {
    const flush = flusher(operation);
    const keepsNaN = operation.take("NaN") ? 1 : 0;
    // From sm_100 on there may be three inputs.
    const inputs = operation.instruction.operands.slice(1).map((_, index) => flush(operation.source(index + 1)));
    return operation.result(inputs.reduce((a, b) => `ptx_${name}(${a},${b},${keepsNaN})`));
  };

const suffix = (type: string) => (type === "f32" ? "f" : "");
const fused = rounded(3, (operands, type) => `fma${suffix(type)}(${operands})`);

function copySign(operation: Operation): string {
  const type = asBits(operation.type);
  const sign = `(1ull<<${bitsOf(type) - 1})`;
  // The sign comes first, the reverse of C's order.
  return operation.result(`(${operation.source(1, type)}&${sign})|(${operation.source(2, type)}&~${sign})`, type);
}

function testProperty(operation: Operation): string {
  const value = operation.source(1);
  const subnormal = `(${value}!=0&&__builtin_isfinite(${value})&&!__builtin_isnormal(${value}))`;
  const tests: Record<string, string> = {
    finite: `__builtin_isfinite(${value})`,
    infinite: `__builtin_isinf(${value})`,
    number: `${value}==${value}`,
    notanumber: `${value}!=${value}`,
    // PTX counts zero as normal.
    normal: `__builtin_isnormal(${value})||${value}==0`,
    subnormal,
  };
  return operation.result(`!!(${tests[operation.require(...Object.keys(tests))]})`, "pred");
}

export const floatRules: Rules = {
  add: rounded(2, ([a, b]) => `${a}+${b}`),
  sub: rounded(2, ([a, b]) => `${a}-${b}`),
  mul: rounded(2, ([a, b]) => `${a}*${b}`),
  div: rounded(2, ([a, b]) => `${a}/${b}`),
  rcp: rounded(1, ([a]) => `1/${a}`),
  sqrt: rounded(1, ([a], type) => `sqrt${suffix(type)}(${a})`),
  fma: fused,
  mad: fused,
  neg: rounded(1, ([a]) => `-${a}`),
  abs: rounded(1, ([a], type) => `__builtin_fabs${suffix(type)}(${a})`),
  min: extreme("minimum"),
  max: extreme("maximum"),
  copysign: copySign,
  testp: testProperty,
};
