import type { Solver } from "@lanewise/core";
import { geqrf, getrf, getrs, orgqr, potrf, trsm } from "./direct.ts";
import { gesvd, syevd } from "./spectral.ts";
import type { Tools } from "./stacks.ts";

/** Factorizations in cuSOLVER, and in cuBLAS where that has the routine for a stack. */
export const solverOf = (tools: Tools): Solver<number> => ({
  potrf: (call) => potrf(tools, call),
  getrf: (call) => getrf(tools, call),
  getrs: (call) => getrs(tools, call),
  trsm: (call) => trsm(tools, call),
  geqrf: (call) => geqrf(tools, call),
  orgqr: (call) => orgqr(tools, call),
  syevd: (call) => syevd(tools, call),
  gesvd: (call) => gesvd(tools, call),
});
