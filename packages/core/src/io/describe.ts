import { show } from "../errors.ts";
import type { Value } from "../graph/value.ts";
import { sizeOf } from "../layout/shape.ts";
import { formatElements, shownShape } from "./format.ts";
import { download } from "./to-host.ts";

/** The ends of many short axes are still nearly the whole array. */
const MOST_PRINTED = 2 ** 17;

/** Just the items that printing shows: each shortened axis becomes its two ends. */
function shownPart(x: Value): Value {
  const halves = shownShape(x.shape).map((shown, axis) => {
    const [length, stride] = [x.shape[axis], x.strides[axis]];
    if (shown === length) return { shape: [length], strides: [stride] };
    return { shape: [2, shown / 2], strides: [(length - shown / 2) * stride, stride] };
  });
  return x.view({
    shape: halves.flatMap(({ shape }) => shape),
    strides: halves.flatMap(({ strides }) => strides),
    offset: x.offset,
  });
}

/** An array as NumPy would print it, with its shape, dtype and device. */
export function describe(x: Value, className: string): string {
  const part = shownPart(x);
  const body =
    sizeOf(part.shape) > MOST_PRINTED
      ? "[...]"
      : formatElements(download(part), x.shape, x.dtype, className.length + 1);
  const separator = body.includes("\n") ? `\n${" ".repeat(className.length + 1)}` : " ";
  return `${className}(${body},${separator}shape=${show(x.shape)}, dtype=${x.dtype}, device=${x.device})`;
}
