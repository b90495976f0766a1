import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import koffi from "koffi";
import { expect } from "vitest";
import { CUBLAS_PROTOTYPES } from "../../packages/cuda/src/cublas-library.ts";
import { CU, DRIVER_PROTOTYPES } from "../../packages/cuda/src/driver-api.ts";
import { inRepository, testUnless, whyNoStandIn } from "./harness.ts";

const test = testUnless(whyNoStandIn());

/** Compiles these statements against NVIDIA's headers, and gives the lines that they print. */
function askHeaders(statements) {
  const folder = mkdtempSync(join(tmpdir(), "lanewise-headers-"));
  const source = `#include <cuda.h>
    #include <cublas_v2.h>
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
    }
    int main() { ${statements.map((statement) => `${statement}; std::cout << "\\n";`).join("\n")} }`;
  const script = 'source "$1"; "$cxx_compiler" -std=c++20 -w -isystem "$headers" -x c++ - -o "$2" && "$2"';
  const tools = inRepository("test/stand-ins/cuda/tools.sh");
  try {
    return execFileSync("bash", ["-c", script, tools, tools, join(folder, "ask")], { input: source, encoding: "utf8" })
      .trimEnd()
      .split("\n");
  } finally {
    rmSync(folder, { recursive: true });
  }
}

test("each binding has the current name, and the sizes of parameters, that the headers give", () => {
  const bindings = Object.entries({ ...DRIVER_PROTOTYPES, ...CUBLAS_PROTOTYPES }).map(([name, prototype]) => {
    const { result, arguments: parameters } = koffi.proto(prototype.replace("(", ` ${name}(`)).proto;
    const outputs = parameters.reduce((bits, { direction }, at) => bits | (direction === "Output" ? 1 << at : 0), 0);
    const sizes = parameters.map(({ type, direction }) =>
      direction === "Output" ? `${type.size}>${type.ref.size}` : type.size,
    );
    return {
      ours: [name, result.size, ...sizes].join(" "),
      question: `std::cout << EXPAND(${name.replace(/_v\d$/, "")}); signature(decltype(&${name}){}, ${outputs})`,
    };
  });
  expect(bindings.map(({ ours }) => ours)).toEqual(askHeaders(bindings.map(({ question }) => question)));
});

test("each constant has the value that cuda.h gives", () => {
  expect(Object.values(CU).map(String)).toEqual(askHeaders(Object.keys(CU).map((name) => `std::cout << ${name}`)));
});
