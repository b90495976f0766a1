/** Factorizations, linear systems and norms, of matrices and of stacks of them in the last two axes. */
export * as linalg from "./linalg-functions.ts";
