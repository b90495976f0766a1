const COMMENT = String.raw`/\*\*(?:(?!\*/)[^])*\*/`;

/** The comment above the function that a bundle exports under this name. */
function commentOf(code, name) {
  const [, local = name] =
    new RegExp(String.raw`([\w$]+) as ${name}\b`).exec(code.slice(code.lastIndexOf("export {"))) ?? [];
  const declaration = code.search(new RegExp(`^declare (const|function) ${local.replace("$", "\\$")}[:<(]`, "m"));
  return (
    code.slice(code.lastIndexOf("/**", declaration), declaration).match(new RegExp(`^${COMMENT}(?=\n$)`))?.[0] ?? ""
  );
}

/** Gives the methods that are functions too their function's comment. */
const withMethodComments = (code) =>
  code
    .replace(/(?<=^declare namespace elementwise\w* \{\n {2}export \{).*/m, (names) =>
      names.replace(/[\w$]+ as (\w+)/g, (specifier, name) => `\n    ${commentOf(code, name)}\n    ${specifier}`),
    )
    .replace(/^interface LibraryMethods.*?^\}/ms, (members) =>
      members.replace(/(?<!\*\/\n)^ {2}(\w+)/gm, (member, name) => `  ${commentOf(code, name)}\n${member}`),
    );

/** A plugin for the bundler of declarations, which loses the doc comments of namespaces and of what is typed through one. */
export function keepNamespaceComments() {
  const comments = new Map();
  return {
    name: "keep-namespace-comments",
    transform: {
      order: "pre",
      handler(source) {
        for (const [, comment, name] of source.matchAll(/^(\/\*\* .* \*\/\n)export \* as (\w+) /gm))
          comments.set(name, comment);
      },
    },
    generateBundle(_, files) {
      const file = files["index.d.ts"];
      file.code = withMethodComments(file.code).replace(/^declare namespace (\w+) /gm, (declaration, local) => {
        const [, name] = new RegExp(`\\b${local} as (\\w+)`).exec(file.code) ?? [];
        return (comments.get(name) ?? "") + declaration;
      });
    },
  };
}
