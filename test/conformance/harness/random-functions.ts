import { epsilonOf, type FloatType } from "../model/dtypes.ts";
import { type Agreement, within } from "./expectations.ts";
import { type RandomSource, randomSource } from "./inputs.ts";

/** The names that the code being written can use. Integers are int32s, and bigints have at most 40 bits. */
interface Names {
  readonly floats: readonly string[];
  readonly integers: readonly string[];
  readonly bigints: readonly string[];
  /** Integers that must not be assigned to, so that every loop ends. */
  readonly counters: readonly string[];
  /** Lists of four floats. */
  readonly lists: readonly string[];
  /** Functions from a float and an integer to a float. */
  readonly helpers: readonly string[];
  readonly jumps: readonly string[];
  readonly result: (names: Names) => string;
}

const EXACT_MATH = ["abs", "floor", "ceil", "trunc", "round", "sign", "sqrt"];
export const ROUNDED_MATH =
  "acos acosh asin asinh atan atanh cbrt cos cosh exp expm1 log log10 log1p log2 sin sinh tan tanh".split(" ");
const FLOAT_LITERALS = ["0.5", "1.25", "(-2.5)", "0.1", "3.75", "1e10 / 3", "(-0)", "Math.PI", "(-7.5)"];
const INTEGER_LITERALS = [
  "0",
  "1",
  "2",
  "3",
  "(-1)",
  "7",
  "31",
  "33",
  "(-100)",
  "65535",
  "2147483647",
  "(-2147483648)",
];

/** V8's functions and ours are each within a few units in the last place, which stop shrinking at the least normal number. */
export function upToRounding(float: FloatType): Agreement {
  const isClose = within(4 * epsilonOf(float), float === "float32" ? 2 ** -126 : 2 ** -1022);
  return (found, expected, flat) => (expected === 0 ? Object.is(found, expected) : isClose(found, expected, flat));
}

/** JavaScript computes in float32 if it is told to round at each step. */
const held = (float: FloatType, text: string) => (float === "float32" ? `Math.fround(${text})` : text);

/** The helper that every random function is handed as its last argument. */
export const passedHelper = (float: FloatType) => `(p, q) => {
  for (let k = 0; k < (q & 3); k++) { if (p > 4) return ${held(float, "p - k")}; p = ${held(float, "p * -1.5")}; }
  return p;
}`;

/**
 * The text of a function of two floats, two int32s and a helper, which returns a float, an integer, a boolean and
 * the result of a function that IEEE 754 does not fix. The first three must have JavaScript's very bits: they round
 * only as the standard says, and their integers keep away from −0 and from 2^53.
 */
export function randomFunction(seed: number, float: FloatType): string {
  return new Writer(randomSource(seed), float).whole();
}

class Writer {
  private readonly random: RandomSource;
  private readonly floatType: FloatType;
  private nameCount = 0;

  constructor(random: RandomSource, floatType: FloatType) {
    this.random = random;
    this.floatType = floatType;
  }

  whole(): string {
    const result = (names: Names) =>
      `[${[...names.floats.slice(-3), this.float(names, 1)].reduce((a, b) => this.held(`${a} + ${b}`))}, ${names.integers.join(" ^ ")}, ${this.test(names, 1)}, ${this.rounded(names)}]`;
    const [floats, integers] = [
      ["x", "y"],
      ["m", "n"],
    ];
    const names = { floats, integers, bigints: [], counters: [], lists: [], helpers: ["passed"], jumps: [], result };
    return `(x, y, m, n, passed) => {\n${this.statements(names, 3, this.random.integer(3, 6), true)}\n}`;
  }

  private one(...choices: (() => string)[]): string {
    return this.random.pick(choices)();
  }

  private held(text: string): string {
    return held(this.floatType, text);
  }

  /** An assignment to a float. In float32 a compound one is spelt out, to round it, and reads `current`. */
  private assignment(place: string, operator: string, value: string, current = place): string {
    if (this.floatType === "float64" || !/^[-+*/]=$/.test(operator)) return `${place} ${operator} ${value}`;
    return `${place} = ${this.held(`${current} ${operator[0]} ${value}`)}`;
  }

  private fresh(prefix: string): string {
    return `${prefix}${this.nameCount++}`;
  }

  private float(names: Names, depth: number): string {
    const { pick } = this.random;
    if (depth <= 0) return pick(names.floats);
    const float = () => this.float(names, depth - this.random.integer(1, 2));
    const integer = () => this.integer(names, depth - 1);
    const operand = () => this.held(this.one(float, float, integer, () => `(${pick(FLOAT_LITERALS)})`));
    const arithmetic = () => this.held(`(${float()} ${pick(["+", "-", "*", "/", "%", "+", "-"])} ${operand()})`);
    return this.one(
      arithmetic,
      arithmetic,
      () => this.held(`(${this.held(integer())} / ${this.held(pick([integer(), "4"]))})`),
      () => `(- ${float()})`,
      () => this.held(`Math.${pick(EXACT_MATH)}(${float()})`),
      () => `Math.${pick(["min", "max"])}(${float()}, ${operand()}, ${operand()})`,
      // A choice that is known while compiling could give the integer, which has no −0. So both choices depend on m.
      () => `(${this.test(names, depth - 1)} !== !(m & 4) ? ${float()} : ${operand()})`,
      () => `(${float()} ${pick(["||", "&&"])} ${operand()})`,
      () => `${pick(names.helpers)}(${float()}, ${integer()})`,
      () => `(${this.assignment(pick(names.floats), pick(["=", "+=", "*=", "||=", "&&="]), float())})`,
      () => (names.lists.length > 0 ? `${pick(names.lists)}[${integer()} & 3]` : arithmetic()),
      () => `[${float()}, ${operand()}][(${integer()} ^ m) & 1]`,
    );
  }

  private rounded(names: Names): string {
    const { pick } = this.random;
    const name = pick([...ROUNDED_MATH, "atan2", "hypot", "pow"]);
    return this.held(
      `Math.${name}(${pick(names.floats)}${ROUNDED_MATH.includes(name) ? "" : `, ${pick(names.floats)}`})`,
    );
  }

  private integer(names: Names, depth: number): string {
    const { pick } = this.random;
    if (depth <= 0) return pick([...names.integers, ...names.counters, pick(INTEGER_LITERALS)]);
    const integer = () => this.integer(names, depth - this.random.integer(1, 2));
    const any = () => this.one(integer, integer, () => this.float(names, depth - 1));
    return this.one(
      () => `(${any()} ${pick(["&", "|", "^", "<<", ">>"])} ${any()})`,
      () => `((${any()} >>> ${integer()}) % 1000)`,
      () => `(${integer()} ${pick(["+", "-"])} ${integer()} | 0)`,
      () => `((${integer()} * (${integer()} & 1023) + ${integer()}) % ${pick(["7", "1000003", "-5"])} | 0)`,
      () => `(${integer()} % (${integer()} | 1) | 0)`,
      // A cube is a float, and so is a variable that it is assigned to. Only float64 holds every int32.
      () => `((${integer()} & 63) ** ${pick([0, 1, 2, 3])}${this.floatType === "float32" ? " | 0" : ""})`,
      () => `(~${any()})`,
      () => `Math.imul(${any()}, ${any()})`,
      () => `Math.clz32(${any()})`,
      () => `Math.${pick(["min", "max"])}(${integer()}, ${integer()})`,
      () => `(Math.${pick(["abs", "sign", "round"])}(${integer()}) >> ${pick([0, 1])})`,
      () => `(${this.test(names, depth - 1)} ? ${integer()} : ${integer()})`,
      () => `(${this.test(names, depth - 1)} + ${this.test(names, 0)})`,
      () => `Number(${this.bigint(names, depth - 1)} % 100003n)`,
    );
  }

  private bigint(names: Names, depth: number): string {
    const { pick } = this.random;
    if (depth <= 0) return pick([...names.bigints, "5n", "(-3n)", "0xfedcba987n", `BigInt(${this.integer(names, 0)})`]);
    const bigint = () => this.bigint(names, depth - 1);
    return this.one(
      () => `((${bigint()} ${pick(["+", "-", "*", "&", "|", "^"])} ${bigint()}) & ((1n << 40n) - 1n))`,
      () => `(${bigint()} ${pick(["/", "%"])} (${bigint()} | 1n))`,
      () => `((${bigint()} << 20n) ${pick([">> (20n +", "<< (-20n -"])} (${bigint()} & 31n)))`,
      // Terser writes a negated negative bigint as `--6n`, which does not parse.
      () => `(${pick(["0n -", "~"])} ${bigint()})`,
    );
  }

  private test(names: Names, depth: number): string {
    const { pick } = this.random;
    const comparison = pick(["<", "<=", ">", ">=", "<", ">", "===", "!=="]);
    const [float, integer] = [() => this.float(names, depth - 1), () => this.integer(names, depth - 1)];
    const simple = [
      () => `(${float()} ${comparison} ${this.held(this.one(float, integer))})`,
      () => `(${integer()} ${comparison} ${integer()})`,
      () => `(!(${pick(names.integers)} & ${pick([1, 2, 3, 4])}))`,
    ];
    if (depth <= 0) return this.one(...simple);
    return this.one(
      ...simple,
      () => `(${this.test(names, depth - 1)} ${pick(["&&", "||", "!=="])} ${this.test(names, depth - 1)})`,
      () => `(!${float()})`,
      () => `Number.${pick(["isNaN", "isFinite", "isInteger", "isSafeInteger"])}(${float()})`,
    );
  }

  private statements(outer: Names, depth: number, count = this.random.integer(1, 3), returns = false): string {
    let names = outer;
    const lines = [];
    for (let i = 0; i < count; i++) {
      if (this.random.unit() < 0.4) {
        const [line, added] = this.declaration(names, depth);
        lines.push(line);
        names = extended(names, added);
      }
      lines.push(depth > 0 && this.random.unit() < 0.55 ? this.compound(names, depth - 1) : this.simple(names));
    }
    return [...lines, ...(returns ? [`return ${names.result(names)};`] : [])].join("\n");
  }

  private declaration(names: Names, depth: number): [string, Partial<Names>] {
    const { pick } = this.random;
    const [a, b] = [this.fresh("v"), this.fresh("v")];
    const [float, integer] = [() => this.float(names, 2), () => this.integer(names, 2)];
    const pair = { floats: [a], integers: [b] };
    const test = () => this.test(names, 1);
    const helper = () => {
      const inner = extended(
        { ...names, jumps: [], result: (each) => this.held(`${this.float(each, 2)} * 0.5`) },
        { floats: [`${a}p`], integers: [b] },
      );
      return `{\n${this.statements(inner, Math.min(depth - 1, 1), 1, true)}\n}`;
    };
    return pick<() => [string, Partial<Names>]>([
      () => [`${pick(["let", "var"])} ${a} = ${float()}, ${b} = ${integer()};`, pair],
      () => [`let ${a} = 0, ${b}; if (${test()}) ${b} = ${integer()}; else ${b} = 1; ${a} += ${float()};`, pair],
      () => [`let [${a}, , ${b} = 4] = ${test()} ? [${float()}, 0, 1] : [0.5, 0, ${integer()}];`, pair],
      () => [`let { p: ${a}, q: [${b}] } = { q: [${integer()}], p: ${float()} };`, pair],
      () => [`const ${a} = { p: ${float()}, q: ${integer()} };`, { floats: [`${a}.p`], integers: [`${a}.q`] }],
      () => [`const ${a} = [${float()}, 1, ${float()}, 0.5];`, { lists: [a], floats: [`${a}[2]`] }],
      () => [
        `const ${a} = new ${pick([`F${this.floatType.slice(1)}Array(4)`, "Array(4).fill(0.5)"])};`,
        { lists: [a] },
      ],
      () => [
        `const ${a} = new ${pick(["Int8", "Uint8", "Int16", "Uint16", "Int32"])}Array(2);`,
        { integers: [`${a}[m & 1]`] },
      ],
      () => [`let ${a} = ${this.bigint(names, 2)};`, { bigints: [a] }],
      () => [`const ${a} = (${a}p, ${b} = 1) => ${helper()};`, { helpers: [a] }],
      () => [`function ${a}(${a}p, ${b}) ${helper()}`, { helpers: [a] }],
    ])();
  }

  private simple(names: Names): string {
    const { pick } = this.random;
    const [float, integer] = [pick(names.floats), pick(names.integers)];
    const jump = () => `if (${this.test(names, 1)}) ${pick([...names.jumps, `return ${names.result(names)}`])};`;
    const assignment = () => `${this.assignment(float, pick(["=", "+=", "-=", "*=", "/="]), this.float(names, 2))};`;
    return this.one(
      assignment,
      jump,
      names.jumps.length > 0 ? jump : assignment,
      () => `${integer} ${pick(["=", "^=", "|=", "<<=", ">>="])} ${this.integer(names, 2)};`,
      () => `${float}${pick(["++", "--"])};${this.floatType === "float32" ? ` ${float} = ${this.held(float)};` : ""}`,
      () => `[${float}, ${pick(names.floats)}] = [${this.float(names, 1)}, ${float}];`,
      () => `${this.test(names, 1)} ${pick(["&&", "||"])} (${integer} = ${this.integer(names, 1)});`,
      () =>
        names.lists.length > 0
          ? `${this.assignment(`${pick(names.lists)}[${this.integer(names, 1)} & 3]`, "+=", this.float(names, 1), `${names.lists[0]}[m & 3]`)};`
          : assignment(),
      () => (names.bigints.length > 0 ? `${pick(names.bigints)} = ${this.bigint(names, 2)};` : assignment()),
    );
  }

  private compound(names: Names, depth: number): string {
    const { pick } = this.random;
    const [label, counter] = [this.fresh("label"), this.fresh("i")];
    const block = (added: Partial<Names> = {}) => `{\n${this.statements(extended(names, added), depth)}\n}`;
    const jumps = ["break", "continue", `break ${label}`, `continue ${label}`];
    const body = () => block({ counters: [counter], jumps });
    const bound = () => pick(["3", `(${this.integer(names, 1)} & 3)`, `(${pick(names.integers)} & 7)`]);
    const test = () => this.test(names, 2);
    const cases = () => {
      const heads = ["case 0", "case 2", `case ${this.integer(names, 1)} & 3`];
      heads.splice(this.random.integer(0, 3), 0, pick(["default", "case 3"]));
      return heads.map((head) => `${head}: ${block({ jumps: ["break"] })} ${pick(["break;", ""])}`).join("\n");
    };
    return this.one(
      () => `if (${test()}) ${block()}`,
      () => `if (${test()}) ${block()} else ${block()}`,
      () => `${label}: ${block({ jumps: [`break ${label}`] })}`,
      () => `switch (${this.integer(names, 1)} & 3) {\n${cases()}\n}`,
      () => `${label}: for (let ${counter} = 0; ${counter} < ${bound()}; ${counter}++) ${body()}`,
      () => `let ${counter} = ${bound()}; ${label}: while (${counter}-- > 0 && ${test()}) ${body()}`,
      () => `let ${counter} = 0; ${label}: do ${body()} while (++${counter} < ${bound()});`,
      () => `let ${counter} = 0; ${label}: for (;;) { if (++${counter} > ${bound()}) break; ${body()} }`,
      () =>
        `${label}: for (let ${counter} of ${pick([...names.lists, "[x, y]"])}) ${block({ floats: [counter], jumps })}`,
    );
  }
}

function extended(names: Names, added: Partial<Names>): Names {
  const lists = Object.entries(added).map(([kind, more]) => [
    kind,
    [...(names[kind as keyof Names] as string[]), ...(more as string[])],
  ]);
  return { ...names, ...Object.fromEntries(lists) };
}
