import type { Kernel } from "../ir/nodes.ts";
import { verify } from "../ir/verify.ts";
import { vectorise } from "./vectorise.ts";

/** Takes a kernel as a schedule wrote it to the verified form that targets accept. */
export function lower(kernel: Kernel): Kernel {
  verify(kernel);
  const lowered = vectorise(kernel);
  verify(lowered);
  return lowered;
}
