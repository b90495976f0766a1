import {
  addon,
  type Bindings,
  findConfiguredLibrary,
  installed,
  type LibraryReport,
  PLATFORM_PACKAGE,
  type SharedLibrary,
  textIn,
  Will,
} from "@lanewise/native";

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
  LLVMContextSetDiagnosticHandler: "void (void *, void *, void *)",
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
  LLVMOrcLLJITGetExecutionSession: "void *(void *)",
  LLVMOrcExecutionSessionGetSymbolStringPool: "void *(void *)",
  LLVMOrcSymbolStringPoolClearDeadEntries: "void (void *)",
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
const BACK_ENDS = ["X86", "AArch64", "NVPTX"] as const;
export type BackEnd = (typeof BACK_ENDS)[number];

/** One loaded libLLVM, through its C interface. */
export class Llvm implements LibraryReport {
  readonly api: Bindings<typeof PROTOTYPES>;
  readonly version: string;
  readonly major: number;
  private readonly library: SharedLibrary;
  private readonly will = new Will();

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

  /**
   * LLVM's list of targets is the whole process's, and has no lock. So every target that any thread might want is put
   * on it before any thread reads it.
   */
  initialise(backEnd: BackEnd): void {
    const parts = ["Target", "TargetMC", "AsmPrinter"].map((part) => backEnd + part);
    for (const name of [...BACK_ENDS.map((each) => `${each}TargetInfo`), ...parts]) {
      const address = this.library.addressOf(`LLVMInitialize${name}`);
      if (address !== undefined) addon().callOnce(address);
    }
  }

  /** Has an object disposed of when a worker ends, the newest first. */
  keep(object: Pointer, dispose: `LLVM${string}`): Pointer {
    this.will.add(object, this.library.addressOf(dispose), object);
    return object;
  }

  /** As `keep`, for a slow call that writes the object to `out`, and returns an `LLVMErrorRef`. */
  create(make: (out: bigint) => Pointer, dispose: `LLVM${string}`): Pointer {
    const made = this.will.create([this.library.addressOf(dispose)], (out) => {
      this.check(make(out));
      return true;
    });
    return made as bigint;
  }

  /** Comes before disposing of an object that was kept. */
  forget(object: Pointer): void {
    this.will.revoke(object);
  }

  /** Reads and frees a string that LLVM allocated. */
  takeMessage(message: Pointer): string {
    const text = message ? textIn(message) : "";
    this.api.LLVMDisposeMessage(message);
    return text;
  }

  /** Throws if a call returned an `LLVMErrorRef`. */
  check(error: Pointer): void {
    if (!error) return;
    const message = this.api.LLVMGetErrorMessage(error);
    const text = textIn(message);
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

  /**
   * Calls `use` with a context that is disposed of afterwards. LLVM would end the process on an error in a pass. Here
   * the pass goes on, and `checkPasses` throws.
   */
  withContext<Result>(use: (context: Pointer, checkPasses: () => void) => Result): Result {
    const { api } = this;
    // The severity of an error is 0.
    const readers = ["LLVMGetDiagInfoSeverity", "LLVMGetDiagInfoDescription"].map((name) =>
      this.library.addressOf(name),
    );
    const record = BigUint64Array.from([...readers, 0], (address) => BigInt(address as number));
    const context = this.keep(api.LLVMContextCreate(), "LLVMContextDispose");
    try {
      api.LLVMContextSetDiagnosticHandler(context, addon().noteFailure, record);
      return use(context, () => {
        if (record[2]) throw new Error(`LLVM: ${textIn(record[2])}`);
      });
    } finally {
      this.forget(context);
      api.LLVMContextDispose(context);
      api.LLVMDisposeMessage(record[2]);
    }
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

function packaged(): string[] {
  try {
    return [installed().resolve(PLATFORM_PACKAGE)];
  } catch {
    return [];
  }
}

function systemCandidates(): string[] {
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

/** The libLLVM that `LANEWISE_LLVM` names, or else the platform package's, or else the system's newest. */
export function findLlvm(): Llvm | null {
  if (found === undefined) {
    const description = `libLLVM ${OLDEST} to ${NEWEST}`;
    const candidates = [...packaged(), ...systemCandidates()];
    const library = findConfiguredLibrary("LANEWISE_LLVM", candidates, { description, isUsable });
    found = library ? new Llvm(library) : null;
  }
  return found;
}

/** How to get libLLVM, for messages. */
export const LLVM_ADVICE =
  `Install libLLVM: the package ${PLATFORM_PACKAGE} from Lanewise's release, or the system's, ${OLDEST} to ${NEWEST} ` +
  `(${process.platform === "darwin" ? `brew install llvm@${NEWEST}` : "on Debian or Ubuntu, apt install libllvm19"}). ` +
  "Or set LANEWISE_LLVM to its path.";
