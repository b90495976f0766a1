import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { configuredLibrary } from "@lanewise/core";
import { findConfiguredLibrary, type LibraryReport, SharedLibrary, textIn } from "@lanewise/native";

/** Raised with every change to the shim's interface or behaviour, so that an older build is not used. */
const SHIM_VERSION = 2;

/** The functions of `shim/products.cpp`. Text is null on success, and valid until the thread's next call. */
export const SHIM_PROTOTYPES = {
  lanewise_onemkl_shim_version: "int ()",
  lanewise_onemkl_version: "void (char *, int)",
  lanewise_onemkl_open: "const char *(uint64_t, uint64_t, uint64_t, uint64_t, _Out_ void **)",
  lanewise_onemkl_close: "void (void *)",
  lanewise_onemkl_out_of_memory: "bool ()",
  lanewise_onemkl_gemv:
    "const char *(void *, bool, double, double, bool, int64_t, int64_t, uint64_t, int64_t, uint64_t, int64_t, uint64_t, int64_t)",
  lanewise_onemkl_gemm: `const char *(void *, bool, double, double, bool, bool, int64_t, int64_t, int64_t, int64_t${", uint64_t, int64_t, int64_t".repeat(3)})`,
};

/** Where `lanewise build-onemkl` puts the shim. It is data, not cache: nothing would rebuild it if it were cleared. */
export function shimPath(): string {
  const { XDG_DATA_HOME } = process.env;
  const data = XDG_DATA_HOME && isAbsolute(XDG_DATA_HOME) ? XDG_DATA_HOME : join(homedir(), ".local/share");
  return join(data, "lanewise", `liblanewise-onemkl.so.${SHIM_VERSION}`);
}

const isUsable = (library: SharedLibrary): boolean =>
  Object.keys(SHIM_PROTOTYPES).every((name) => library.has(name)) &&
  library.bind(SHIM_PROTOTYPES).lanewise_onemkl_shim_version() === SHIM_VERSION;

/** The shim that `LANEWISE_ONEMKL` names, or else the one that was built. */
export function findOneMkl(): SharedLibrary | undefined {
  if (process.env.LANEWISE_ONEMKL) {
    const description = "a library that `lanewise build-onemkl` of this version made";
    return configuredLibrary(() => findConfiguredLibrary("LANEWISE_ONEMKL", [], { description, isUsable }));
  }
  return builtShim();
}

function builtShim(): SharedLibrary | undefined {
  const path = shimPath();
  if (!existsSync(path)) return undefined;
  let reason = "it is not Lanewise's oneMKL shim";
  try {
    const library = new SharedLibrary(path);
    if (isUsable(library)) return library;
  } catch (error) {
    reason = (error as Error).message;
  }
  // An upgrade of oneMKL can break the shim, which must not stop a program that asked for neither.
  process.emitWarning(
    `Products will use generated code, since ${path} cannot be used: ${reason}. Run \`lanewise build-onemkl\` again.`,
    "LanewiseWarning",
  );
  return undefined;
}

/** The shim that would be used, and the version of the oneMKL behind it. */
export function reportOneMkl(): LibraryReport | null {
  const library = findOneMkl();
  if (!library) return null;
  const text = new Uint8Array(256);
  library.bind(SHIM_PROTOTYPES).lanewise_onemkl_version(text, text.length - 1);
  const version = /Version (\S+?)(-Product)? /.exec(textIn(text))?.[1] ?? "unknown";
  return { path: library.pathOf("lanewise_onemkl_open"), version };
}
