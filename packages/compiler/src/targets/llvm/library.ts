import { type Bindings, ffi, findConfiguredLibrary, type LibraryReport, type SharedLibrary } from "@lanewise/native";

const OLDEST = 15;
const NEWEST = 22;

const PROTOTYPES = {
  LLVMGetVersion: "void (_Out_ unsigned int *, _Out_ unsigned int *, _Out_ unsigned int *)",
  LLVMGetDefaultTargetTriple: "void *()",
  LLVMGetHostCPUName: "void *()",
  LLVMGetHostCPUFeatures: "void *()",
  LLVMDisposeMessage: "void (void *)",
  LLVMGetErrorMessage: "void *(void *)",
  LLVMDisposeErrorMessage: "void (void *)",

  LLVMContextCreate: "void *()",
  LLVMContextDispose: "void (void *)",
  LLVMCreateMemoryBufferWithMemoryRangeCopy: "void *(const void *, size_t, const char *)",
  LLVMGetBufferStart: "void *(void *)",
  LLVMGetBufferSize: "size_t (void *)",
  LLVMDisposeMemoryBuffer: "void (void *)",
  LLVMParseIRInContext: "int (void *, void *, _Out_ void **, _Out_ void **)",
  LLVMVerifyModule: "int (void *, int, _Out_ void **)",

  LLVMGetTargetFromTriple: "int (const char *, _Out_ void **, _Out_ void **)",
  LLVMCreateTargetMachine: "void *(void *, const char *, const char *, const char *, int, int, int)",
  LLVMCreateTargetDataLayout: "void *(void *)",
  LLVMCopyStringRepOfTargetData: "void *(void *)",
  LLVMDisposeTargetData: "void (void *)",
  LLVMCreatePassBuilderOptions: "void *()",
  LLVMRunPasses: "void *(void *, const char *, void *, void *)",
  LLVMTargetMachineEmitToMemoryBuffer: "int (void *, void *, int, _Out_ void **, _Out_ void **)",

  LLVMOrcCreateLLJIT: "void *(_Out_ void **, void *)",
  LLVMOrcLLJITGetMainJITDylib: "void *(void *)",
  LLVMOrcLLJITGetGlobalPrefix: "char (void *)",
  LLVMOrcCreateDynamicLibrarySearchGeneratorForProcess: "void *(_Out_ void **, char, void *, void *)",
  LLVMOrcJITDylibAddGenerator: "void (void *, void *)",
  LLVMOrcJITDylibCreateResourceTracker: "void *(void *)",
  LLVMOrcLLJITAddObjectFileWithRT: "void *(void *, void *, void *)",
  LLVMOrcLLJITLookup: "void *(void *, _Out_ uint64_t *, const char *)",
  LLVMOrcResourceTrackerRemove: "void *(void *)",
  LLVMOrcReleaseResourceTracker: "void (void *)",
};

export type Pointer = bigint | null;
export type BackEnd = "X86" | "AArch64" | "NVPTX";

/** One loaded libLLVM, through its C interface. */
export class Llvm implements LibraryReport {
  readonly api: Bindings<typeof PROTOTYPES>;
  readonly version: string;
  readonly major: number;
  private readonly library: SharedLibrary;

  constructor(library: SharedLibrary) {
    this.library = library;
    this.api = library.bind(PROTOTYPES);
    this.version = versionOf(library);
    this.major = Number.parseInt(this.version, 10);
  }

  get path(): string {
    return this.library.pathOf("LLVMContextCreate");
  }

  supports(backEnd: BackEnd): boolean {
    return this.library.has(`LLVMInitialize${backEnd}Target`);
  }

  initialise(backEnd: BackEnd): void {
    for (const part of ["TargetInfo", "Target", "TargetMC", "AsmPrinter"]) {
      const name = `LLVMInitialize${backEnd}${part}`;
      this.library.bind({ [name]: "void ()" })[name]();
    }
  }

  /** Reads and frees a string that LLVM allocated. */
  takeMessage(message: Pointer): string {
    const text = message ? ffi().decode.string(message) : "";
    this.api.LLVMDisposeMessage(message);
    return text;
  }

  /** Throws if a call returned an `LLVMErrorRef`. */
  check(error: Pointer): void {
    if (!error) return;
    const message = this.api.LLVMGetErrorMessage(error);
    const text = ffi().decode.string(message);
    this.api.LLVMDisposeErrorMessage(message);
    throw new Error(`LLVM: ${text}`);
  }

  /** Makes a call that reports failure by its result, with a message in its last parameter. */
  checkStatus(call: (message: Pointer[]) => number): void {
    const message: Pointer[] = [null];
    const failed = call(message);
    const text = this.takeMessage(message[0]);
    if (failed) throw new Error(`LLVM: ${text}`);
  }

  memoryBuffer(bytes: Uint8Array): Pointer {
    return this.api.LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes, bytes.length, "kernel");
  }
}

function versionOf(library: SharedLibrary): string {
  // LLVMGetVersion came with 16, and LLVMContextSetOpaquePointers with 15.
  if (!library.has("LLVMGetVersion")) return library.has("LLVMContextSetOpaquePointers") ? "15" : "0";
  const parts = [[0], [0], [0]];
  library.bind(PROTOTYPES).LLVMGetVersion(...parts);
  return parts.join(".");
}

function candidates(): string[] {
  const majors = Array.from({ length: NEWEST - OLDEST + 1 }, (_, age) => NEWEST - age);
  // The library's name changed with 18.
  if (process.platform !== "darwin")
    return majors.flatMap((major) =>
      major >= 18 ? [`libLLVM.so.${major}.1`] : [`libLLVM-${major}.so.1`, `libLLVM-${major}.so`],
    );
  // Homebrew keeps LLVM off the loader's path. Its plain `llvm` comes last, since it may be too new.
  const prefixes = [process.env.HOMEBREW_PREFIX, "/opt/homebrew", "/usr/local"].filter(Boolean);
  return [...majors.map((major) => `llvm@${major}`), "llvm"].flatMap((formula) =>
    prefixes.map((prefix) => `${prefix}/opt/${formula}/lib/libLLVM.dylib`),
  );
}

function isUsable(library: SharedLibrary): boolean {
  const major = Number.parseInt(versionOf(library), 10);
  return major >= OLDEST && major <= NEWEST;
}

let found: Llvm | null | undefined;

/** The libLLVM that `LANEWISE_LLVM` names, or else the system's newest. */
export function findLlvm(): Llvm | null {
  if (found === undefined) {
    const description = `libLLVM ${OLDEST} to ${NEWEST}`;
    const library = findConfiguredLibrary("LANEWISE_LLVM", candidates(), { description, isUsable });
    found = library ? new Llvm(library) : null;
  }
  return found;
}

/** How to get libLLVM, for messages. */
export const LLVM_ADVICE =
  `Install libLLVM ${OLDEST} to ${NEWEST} ` +
  `(${process.platform === "darwin" ? `brew install llvm@${NEWEST}` : "on Debian or Ubuntu, apt install libllvm19"}), ` +
  "or set LANEWISE_LLVM to its path.";
