import { expect, test as testAnywhere } from "vitest";
import { HostCompiler } from "../src/targets/llvm/host.ts";
import { findLlvm } from "../src/targets/llvm/library.ts";

const llvm = findLlvm();
const test = testAnywhere.runIf(llvm || process.env.CI);

const kernel = (body = "") => `define void @entry(ptr %arguments, i64 %group) {\n${body}\nret void\n}\n`;

test("an error in the code generator is thrown, and the compiler carries on", () => {
  const compiler = new HostCompiler(llvm);
  const refused = `${kernel("call void @forbidden()")}declare void @forbidden() "dontcall-error"="not from here"`;
  expect(() => compiler.compile(refused)).toThrow(/^LLVM: .*not from here/);
  expect(compiler.assembly(kernel())).toMatch(/\bret/);
});

test("code that fails to link leaves its name free for another try", () => {
  const compiler = new HostCompiler(llvm);
  const source = kernel();
  const good = compiler.compile(source);
  const [symbol] = /entry_[0-9a-f]{32}/.exec(good.toString("latin1"));
  const { machine } = compiler;
  const unlinkable = `${kernel("call void @nowhere()").replace("entry", symbol)}declare void @nowhere()`;
  expect(() => compiler.load(source, machine.compile(unlinkable, "object"))).toThrow(/^LLVM: /);
  expect(compiler.load(source, good).address).toBeGreaterThan(0);
});
