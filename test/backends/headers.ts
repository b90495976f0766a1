import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import koffi from "koffi";
import { inRepository } from "./harness.ts";

const PROLOGUE = `#include <cstddef>
  #include <iostream>
  #include <type_traits>
  #define SPELL(name) #name
  #define EXPAND(name) SPELL(name)
  template <class T> void describe(bool isOutput) {
    std::cout << (std::is_floating_point_v<T> ? " float" : " ") << sizeof(T);
    if constexpr (std::is_pointer_v<T>) {
      if constexpr (requires { sizeof(std::remove_pointer_t<T>); }) if (isOutput) std::cout << ">" << sizeof(std::remove_pointer_t<T>);
    }
  }
  template <class Result, class... Parameters> void signature(Result (*)(Parameters...), unsigned outputs) {
    describe<Result>(false);
    int at = 0;
    (describe<Parameters>(outputs >> at++ & 1), ...);
  }`;

/** Compiles each `question`, a statement, against these headers, with a C++ compiler's command. Gives the lines printed. */
export function askCompiler([compiler, ...flags], headers, questions) {
  const folder = mkdtempSync(join(tmpdir(), "lanewise-headers-"));
  const source = `${headers.map((header) => `#include <${header}>`).join("\n")}
    ${PROLOGUE}
    int main() { ${questions.map(({ question }) => `${question}; std::cout << "\\n";`).join("\n")} }`;
  const program = join(folder, "ask");
  try {
    execFileSync(compiler, [...flags, "-std=c++20", "-w", "-x", "c++", "-", "-x", "none", "-o", program], {
      input: source,
    });
    return execFileSync(program, { encoding: "utf8" }).trimEnd().split("\n");
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The same, against the vendor's headers that a stand-in uses. */
export function askHeaders(standIn, headers, questions) {
  const tools = inRepository(`test/stand-ins/${standIn}/tools.sh`);
  const script = 'source "$0"; "$cxx_compiler" -I "$headers" -idirafter "$nccl_headers" "$@"';
  return askCompiler(["bash", "-c", script, tools], headers, questions);
}

/** koffi needs a new name for each. */
let prototypesMade = 0;

/**
 * For each binding, its current name and the sizes of its result and parameters: `ours`, and the `question` for them.
 * `overloads` has the C++ type of the function that is meant, where a name has several.
 */
export const aboutPrototypes = (prototypes, overloads = {}) =>
  Object.entries(prototypes).map(([name, prototype]) => {
    const id = `prototype${prototypesMade++}`;
    const named = prototype.replace("(", ` ${id}(`).replace(/struct\[(\d+)]/, (_, bytes) => {
      koffi.struct(`${id}_bytes`, { bytes: `uint8_t[${bytes}]` });
      return `${id}_bytes`;
    });
    const { result, arguments: parameters } = koffi.proto(named).proto;
    const outputs = parameters.reduce((bits, { direction }, at) => bits | (direction === "Output" ? 1 << at : 0), 0);
    const sizes = parameters.map(({ type, direction }) =>
      direction === "Output" ? `${type.size}>${type.ref.size}` : type.size,
    );
    const address = name in overloads ? `static_cast<${overloads[name]}>(&${name})` : `&${name}`;
    return {
      ours: [name, result.size, ...sizes].join(" "),
      question: `std::cout << EXPAND(${name.replace(/_v\d$/, "")}); signature(decltype(${address}){}, ${outputs})`,
    };
  });

export const aboutConstants = (constants) =>
  Object.entries(constants).map(([name, value]) => ({
    ours: `${name} ${value}`,
    question: `std::cout << "${name} " << ${name}`,
  }));
