/** Discrete Fourier transforms. */
export * as fft from "./fft-functions.ts";
