import { createRequire } from "node:module";

/** As in the names of prebuilt files. */
export const PLATFORM = `${process.platform}-${process.arch}`;

/** The optional package with a libLLVM for this platform. */
export const PLATFORM_PACKAGE = `@lanewise/llvm-${PLATFORM}`;

let found: NodeJS.Require | undefined;

/**
 * `require`, as from the installed package. A bundler moves this code away from the addon and from the dependencies
 * that are loaded on first use, and does not see either.
 */
export function installed(): NodeJS.Require {
  if (found) return found;
  // A CommonJS bundle has no `import.meta.url`.
  const here = createRequire(import.meta.url ?? __filename);
  try {
    found = createRequire(here.resolve("lanewise/package.json"));
  } catch {
    // The sources, or a copy under another name.
    found = here;
  }
  return found;
}
