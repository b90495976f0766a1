import { orFallback, orGeneratedProducts, type Solver } from "@lanewise/core";
import { Cublas } from "./cublas.ts";
import { CUBLAS_LIBRARY } from "./cublas-library.ts";
import { Cufft } from "./cufft.ts";
import { CUFFT_LIBRARY } from "./cufft-library.ts";
import { Cusolver } from "./cusolver.ts";
import { CUSOLVER_LIBRARY } from "./cusolver-library.ts";
import { UUID_FUNCTION } from "./driver-api.ts";
import { findNvidiaLibrary } from "./libraries.ts";
import { Nccl } from "./nccl.ts";
import { NCCL_LIBRARY } from "./nccl-library.ts";
import type { Queue } from "./queue.ts";
import { solverOf } from "./solver/index.ts";

/** NVIDIA's libraries on one GPU. Each is loaded when it is first needed, and is null from then on if it is missing. */
export class VendorLibraries {
  private readonly queue: Queue;
  private readonly newestRelease: number;
  private cublas: Cublas | null | undefined;
  private cusolver: Cusolver | null | undefined;
  private cufft: Cufft | null | undefined;
  private nccl: Nccl | null | undefined;

  constructor(queue: Queue, newestRelease: number) {
    this.queue = queue;
    this.newestRelease = newestRelease;
  }

  blas(): Cublas | undefined {
    if (this.cublas === undefined) {
      const file = findNvidiaLibrary(CUBLAS_LIBRARY, this.newestRelease);
      this.cublas = file ? orGeneratedProducts(() => new Cublas(file, this.queue)) : null;
    }
    return this.cublas ?? undefined;
  }

  /** It takes cuBLAS as well as cuSOLVER. */
  solver(): Solver<number> | undefined {
    const { queue } = this;
    if (this.cusolver === undefined) {
      const file = findNvidiaLibrary(CUSOLVER_LIBRARY, this.newestRelease);
      const fallback = "Factorizations will run on the host";
      this.cusolver = file && this.blas() ? orFallback(fallback, () => new Cusolver(file, queue)) : null;
    }
    const { cublas, cusolver } = this;
    return cublas && cusolver ? solverOf({ cublas, cusolver, queue }) : undefined;
  }

  fourier(): Cufft | undefined {
    if (this.cufft === undefined) {
      const file = findNvidiaLibrary(CUFFT_LIBRARY, this.newestRelease);
      this.cufft = file ? new Cufft(file, this.queue) : null;
    }
    return this.cufft ?? undefined;
  }

  transport(): Nccl | undefined {
    if (this.nccl === undefined) {
      const { context } = this.queue;
      const file = findNvidiaLibrary(NCCL_LIBRARY, this.newestRelease);
      this.nccl = file && context.api.file.has(UUID_FUNCTION) ? new Nccl(file, context) : null;
    }
    return this.nccl ?? undefined;
  }

  release(): void {
    for (const library of [this.nccl, this.cufft, this.cusolver, this.cublas]) library?.release();
  }
}
