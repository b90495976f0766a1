import type { Kernel } from "../ir/nodes.ts";
import { verify } from "../ir/verify.ts";
import { expand } from "./expand.ts";
import { vectorise } from "./vectorise.ts";

/** Takes a kernel as a schedule wrote it to the verified form that targets accept. */
export function lower(kernel: Kernel): Kernel {
  verify(kernel);
  const lowered = vectorise(expand(kernel));
  verify(lowered);
  return lowered;
}
