// A user's names and strings stay on the host. Code that is the same whatever they are cannot have them in it.
import * as lw from "lanewise";
import { afterEach, expect, test, vi } from "vitest";
import { onEachDevice } from "./harness/devices.ts";
import { expectError } from "./harness/expectations.ts";

interface Wording {
  /** What a string or a key may hold. */
  readonly text: string;
  readonly names: readonly string[];
}

const PLAIN: Wording = { text: "plain", names: ["a", "b", "c", "d"] };
const AWKWARD: Wording[] = [
  { text: `"'\`\\ */ /* // ; # %s %n %0 @main \${1} }\n\r\0\u2028 é 数 😀 \ud800`, names: ["$é", "数", "$$", "ℵ_"] },
  { text: "__proto__", names: ["kernel", "define", "__proto__", "constructor"] },
  { text: "end", names: ["float", "threadgroup", "v0", "OpLabel"] },
];

function programsIn({ text, names: [own, value, helper, label] }: Wording) {
  const string = JSON.stringify(text);
  const made = (source: string) => new Function(`return ${source}`)();
  const code = made(`function ${own}(t, { [${string}]: ${value} }, ${helper}) {
    ${label}: for (let i = 0; i < 2; i++) {
      if (${value}[i] < 0) throw new Error(${string} + ${value}[i]);
      if (${value}[i] > 5) break ${label};
      t.print(${string}, ${helper}({ [${string}]: ${value}[i] }));
    }
  }`);
  const twice = made(`function ${helper}(${value}) { return 2 * ${value}[${string}]; }`);
  const mapper = made(`function ${own}({ [${string}]: ${value} }) {
    if (${value} < 0) throw ${string};
    return { [${string}]: ${value} + 1 };
  }`);
  const kernel = lw.kernel(code, { name: text });
  return {
    launch: (x: lw.NDArray) => kernel.launch({ size: 1 }, { [text]: x }, twice),
    map: (x: lw.NDArray): lw.NDArray => Object.values(lw.broadcast(mapper, { [text]: x }))[0],
    explain(x: lw.NDArray, options: lw.ExplainOptions): string {
      return kernel.explain(options, { [text]: x }, twice) + lw.explain(this.map(x), options);
    },
  };
}

afterEach(() => vi.restoreAllMocks());

test.each(["ir", "llvm", "asm", "ptx", "spirv", "msl"] as const)(
  "the %s does not depend on names or strings",
  (target) => {
    const x = lw.array([1, 9], { dtype: "float32", device: "cpu" });
    const plain = programsIn(PLAIN).explain(x, { target });
    expect(plain.length).toBeGreaterThan(1000);
    for (const wording of AWKWARD) expect(programsIn(wording).explain(x, { target })).toBe(plain);
  },
);

test("nor does the JavaScript that the reference device runs", () => {
  const Real = Function;
  const scriptsOf = (wording: Wording) => {
    const [programs, x] = [programsIn(wording), lw.array([9, 9], { dtype: "int16", device: "reference" })];
    const scripts: unknown[] = [];
    const construct = (_: unknown, parts: string[]) => {
      scripts.push(parts);
      return new Real(...parts);
    };
    vi.stubGlobal("Function", new Proxy(Real, { construct }));
    programs.launch(x);
    programs.map(x).eval();
    vi.unstubAllGlobals();
    return scripts;
  };
  const plain = scriptsOf(PLAIN);
  expect(plain).toHaveLength(2);
  for (const wording of AWKWARD) expect(scriptsOf(wording)).toEqual(plain);
});

onEachDevice(({ device }) => {
  test.each(AWKWARD)("awkward names and strings come out as they went in (%#)", (wording) => {
    const { launch, map } = programsIn(wording);
    const [good, bad] = [1, -3].map((first) => lw.array([first, 9], { dtype: "float32", device }));
    const log = vi.spyOn(console, "log").mockImplementation(() => {});
    launch(good);
    expect(log.mock.calls).toEqual([["%s", `${wording.text} 2`]]);
    expect(map(good).toArray()).toEqual([2, 10]);
    expectError(() => map(bad).toArray(), lw.KernelError, wording.text);
    launch(bad);
    expectError(() => lw.synchronize(), lw.KernelError, `${wording.text}-3`);
  });
});
