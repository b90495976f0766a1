import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { PROGRAMS, ROOT, textOf } from "./pages.ts";
import { FULL, scratchProject } from "./project.ts";

const { folder, write } = scratchProject();

function fileOf(name: string, code = textOf(`test/package/project/${name}.ts`)): string {
  write(`${name}.ts`, code);
  return join(folder, `${name}.ts`);
}

const ofManual = PROGRAMS.filter(({ language }) => language === "ts").map(({ name, code }) => fileOf(name, code));
const everything = [...ofManual, ...["types", "dtypes", "distributed"].map((name) => fileOf(name))];
// The only name that the declarations take from Node's types or the browser's, which are slow to load.
const url = fileOf("url", "declare global { interface URL { href: string } } export {};");

function programOf(files: string[], settings: object): ts.Program {
  const strictly = { strict: true, target: "es2022", lib: ["es2022"], types: [], skipDefaultLibCheck: true };
  const { options, errors } = ts.convertCompilerOptionsFromJson({ ...strictly, ...settings }, folder);
  expect(errors).toEqual([]);
  return ts.createProgram([url, ...files], options);
}

const errorsIn = (program: ts.Program) =>
  ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), ts.createCompilerHost({}));
const program = programOf(everything, { module: "nodenext", skipLibCheck: !FULL });

test("the built types are right under nodenext", () => {
  expect(errorsIn(program)).toBe("");
});

test("the built types are right under bundler", () => {
  const settings = {
    module: "esnext",
    moduleResolution: "bundler",
    exactOptionalPropertyTypes: true,
    skipLibCheck: !FULL,
  };
  expect(errorsIn(programOf(FULL ? everything : ofManual, settings))).toBe("");
});

test("every export has its doc comment in the built declarations", () => {
  const checker = program.getTypeChecker();
  const resolve = (symbol: ts.Symbol) =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const isDocumented = (symbol: ts.Symbol) => symbol.getDocumentationComment(checker).length > 0;
  const exportsOf = (module: ts.Symbol, prefix: string): [string, ts.Symbol][] =>
    checker.getExportsOfModule(module).flatMap((given) => {
      const [name, symbol] = [prefix + given.name, resolve(given)];
      return [[name, symbol], ...(symbol.flags & ts.SymbolFlags.Module ? exportsOf(symbol, `${name}.`) : [])];
    });

  const declarations = program.getSourceFile(join(ROOT, "dist/index.d.ts")) as ts.SourceFile;
  const exported = new Map(exportsOf(checker.getSymbolAtLocation(declarations) as ts.Symbol, ""));
  expect([...exported.keys()]).toEqual(expect.arrayContaining(["hypot", "linalg.solve", "distributed.init"]));
  expect([...exported].filter(([, symbol]) => !isDocumented(symbol)).map(([name]) => name)).toEqual([]);

  const array = checker.getDeclaredTypeOfSymbol(exported.get("NDArray") as ts.Symbol);
  const commentOf = (symbol?: ts.Symbol) => ts.displayPartsToString(symbol?.getDocumentationComment(checker));
  for (const name of ["hypot", "add", "median", "topK", "trace"])
    expect(commentOf(array.getProperty(name))).toBe(commentOf(exported.get(name)));
  const methods = array.getProperties().filter(({ name }) => exported.has(name));
  expect(methods.filter((method) => !isDocumented(method)).map(({ name }) => name)).toEqual([]);
});
