/** Discrete Fourier transforms. */
export * as fft from "./fft.ts";
