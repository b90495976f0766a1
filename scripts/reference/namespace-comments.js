/** A plugin for the bundler of declarations, which drops the doc comment of an `export * as name`. */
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
      file.code = file.code.replace(/^declare namespace (\w+) /gm, (declaration, local) => {
        const [, name] = new RegExp(`\\b${local} as (\\w+)`).exec(file.code) ?? [];
        return (comments.get(name) ?? "") + declaration;
      });
    },
  };
}
