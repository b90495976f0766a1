import { join } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** An export, or a member of one. */
export interface Entry {
  readonly name: string;
  readonly kind: "function" | "class" | "namespace" | "type" | "value";
  /** The source file that declares it. */
  readonly file: string;
  readonly comment: string;
  /** The types that it extends. */
  readonly bases: readonly string[];
  /** The parameters of each way to call it. */
  readonly calls: readonly string[];
  readonly options: readonly string[];
  readonly members: readonly Entry[];
}

/** Everything that the package exports, in the order of the sources. */
export function readEntries(): Entry[] {
  const { config } = ts.readConfigFile(join(ROOT, "tsconfig.json"), ts.sys.readFile);
  const entryPoint = join(ROOT, "src/index.ts");
  const program = ts.createProgram([entryPoint], ts.parseJsonConfigFileContent(config, ts.sys, ROOT).options);
  const checker = program.getTypeChecker();

  const exportsOf = (path: string) =>
    checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(path) as ts.Node) as ts.Symbol);
  const resolve = (symbol: ts.Symbol) =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const lastAliasOf = (symbol: ts.Symbol): ts.Symbol => {
    const next = symbol.flags & ts.SymbolFlags.Alias ? checker.getImmediateAliasedSymbol(symbol) : undefined;
    return next && next.flags & ts.SymbolFlags.Alias ? lastAliasOf(next) : symbol;
  };
  const commentOf = (symbol?: ts.Symbol) =>
    ts.displayPartsToString(symbol?.getDocumentationComment(checker)).replace(/\s*\n\s*/g, " ");
  const fileOf = (symbol: ts.Symbol) => symbol.declarations?.[0]?.getSourceFile().fileName ?? "";

  /** The names of a call's parameters, with a `?` on optional ones, and their types. A rest tuple is spelt out. */
  function parametersOf(signature: ts.Signature): [string, ts.Type][][] {
    let forms: [string, ts.Type][][] = [[]];
    for (const parameter of signature.parameters) {
      const type = checker.getTypeOfSymbol(parameter);
      const node = parameter.valueDeclaration as ts.ParameterDeclaration | undefined;
      const alternatives = type.isUnion() ? type.types : [type];
      const spelt =
        node?.dotDotDotToken && alternatives.every(checker.isTupleType)
          ? alternatives.map((tuple) => elementsOf(tuple as ts.TupleTypeReference))
          : [[[label(parameter.name, node), type] as [string, ts.Type]]];
      forms = forms.flatMap((form) => spelt.map((rest) => [...form, ...rest]));
    }
    return forms;
  }

  function elementsOf(tuple: ts.TupleTypeReference): [string, ts.Type][] {
    return checker.getTypeArguments(tuple).map((type, at) => {
      const node = tuple.target.labeledElementDeclarations?.[at];
      return [label(node?.name.getText() ?? "value", node), type];
    });
  }

  /** The options that a parameter takes. One with another name may take them too, as `axis` often does. */
  function optionsIn(type: ts.Type, isNamedSo: boolean): string[] {
    const given = checker.getNonNullableType(type);
    const known = checker.getBaseConstraintOfType(given) ?? given;
    if (known.isUnion()) return known.types.flatMap((each) => optionsIn(each, false));
    if (!(known.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) return [];
    const properties = known.getProperties();
    if (!isNamedSo && !properties.every(({ flags }) => flags & ts.SymbolFlags.Optional)) return [];
    return properties.filter(isOurs).map(({ name }) => name);
  }

  const isOurs = (symbol: ts.Symbol) => !fileOf(symbol).includes("node_modules") && /^[a-z]\w*$/i.test(symbol.name);

  function entryOf(name: string, given: ts.Symbol): Entry {
    const symbol = resolve(given);
    const declaration = symbol.valueDeclaration;
    const shorthand = declaration && checker.getShorthandAssignmentValueSymbol(declaration);
    const isValue = symbol.flags & ts.SymbolFlags.Value;
    const type = isValue ? checker.getTypeOfSymbol(symbol) : checker.getDeclaredTypeOfSymbol(symbol);
    const signatures = type.getCallSignatures();
    const kind = given.declarations?.some(ts.isTypeOnlyExportDeclaration) ? "type" : kindOf(symbol, type);
    const forms = (kind === "type" ? [] : signatures).flatMap(parametersOf);
    const options = forms.flat().flatMap(([name, type]) => optionsIn(type, name.startsWith("options")));

    const hasMembers = symbol.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface);
    const members = hasMembers
      ? checker.getDeclaredTypeOfSymbol(symbol).getProperties()
      : kind === "namespace"
        ? type.getProperties()
        : [];
    // An interface leaves inherited members to the one that declares them.
    const isOwn = (member: ts.Symbol) =>
      kind !== "type" || symbol.declarations?.includes(member.declarations?.[0].parent as ts.Declaration);
    const comment =
      commentOf(symbol) ||
      commentOf(shorthand && resolve(shorthand)) ||
      commentAbove(lastAliasOf(given).declarations?.[0]);
    return {
      name,
      kind,
      file: fileOf(symbol),
      comment,
      bases: kind === "type" ? basesOf(symbol) : [],
      calls: [...new Set(forms.map((form) => form.map(([name]) => name).join(", ")))],
      options: [...new Set(options)].sort(),
      members: members
        .filter(isOurs)
        .filter(isOwn)
        .map((member) => entryOf(member.name, member)),
    };
  }

  const positionOf = (symbol: ts.Symbol) => resolve(symbol).declarations?.[0].pos ?? 0;
  return exportsOf(entryPoint)
    .sort((a, b) => fileOf(resolve(a)).localeCompare(fileOf(resolve(b)), "en") || positionOf(a) - positionOf(b))
    .map((symbol) => entryOf(symbol.name, symbol));
}

/** The doc comment of `export * as name`, which TypeScript does not attach to the name. */
function commentAbove(node?: ts.Node): string {
  if (!node || !ts.isNamespaceExport(node)) return "";
  const [, text = ""] = /\/\*\*(.*)\*\//s.exec(node.parent.getFullText()) ?? [];
  return text.replace(/\s*\n\s*\*?\s*/g, " ").trim();
}

function basesOf({ declarations = [] }: ts.Symbol): string[] {
  const clauses = declarations
    .filter(ts.isInterfaceDeclaration)
    .flatMap(({ heritageClauses }) => heritageClauses ?? []);
  return clauses.flatMap(({ types }) => types.map((type) => type.getText().replace(/\bT\./g, "")));
}

function label(name: string, node?: ts.ParameterDeclaration | ts.NamedTupleMember): string {
  const isOptional = node?.questionToken || (node && ts.isParameter(node) && node.initializer);
  return `${node?.dotDotDotToken ? "..." : ""}${name}${isOptional ? "?" : ""}`;
}

function kindOf(symbol: ts.Symbol, type: ts.Type): Entry["kind"] {
  if (!(symbol.flags & ts.SymbolFlags.Value)) return "type";
  if (type.getConstructSignatures().length > 0) return "class";
  if (type.getCallSignatures().length > 0) return "function";
  return symbol.flags & (ts.SymbolFlags.Variable | ts.SymbolFlags.ValueModule) ? "namespace" : "value";
}
