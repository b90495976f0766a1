import { describe, expect, test } from "vitest";
import { COMPLETED, FAILED, type Id, kernel, type Session } from "./harness/session.ts";
import { useStandIn } from "./harness/suite.ts";

const { clean, faulty } = useStandIn();
type Fault = [name: string, message: RegExp, scenario: (session: Session) => unknown];
const catches = (faults: Fault[]) => test.for(faults)("catches %s", ([, message, run]) => faulty(message, run));

const COPY = "copyFromBuffer:sourceOffset:toBuffer:destinationOffset:size:";
const copy = (s: Session, from: Id, to: Id, bytes = 4) =>
  s.encode("blit", (encoder) => s.send(encoder, COPY, from, 0, to, 0, bytes));
const compute = (s: Session, name: string, ...values: unknown[]) =>
  s.encode("compute", (encoder) => s.send(encoder, name, ...values));
const unownedBuffer = (s: Session) => s.send(s.device, "newBufferWithLength:options:", 4, 0);

describe("objects", () => {
  test("the device says what it is", () =>
    clean((s) => expect(s.objc.text(s.send(s.device, "name"), "UTF8String")).toContain("stand-in")));

  catches([
    ["a leak", /leaked 1 MTLBuffer/, unownedBuffer],
    ["a leak of a retained object", /leaked 1 NSString/, (s) => s.objc.retain(s.string("kept"))],
    ["an over-release", /over-release of a MTLBuffer/, (s) => s.objc.release(s.buffer(4))],
    ["the release of a borrowed object", /over-release of a MTLCommandBuffer/, (s) => s.objc.release(s.commands())],
    ["an unknown selector", /contents: unrecognized selector/, (s) => s.send(s.queue, "contents")],
    ["an argument of another class", /in place of MTLBuffer/, (s) => copy(s, s.queue, s.buffer(4))],
    ["an unbalanced pool", /unbalanced/, (s) => s.objc.pop(s.pool + 1n)],
    [
      "a message to an object that went with its pool",
      /dead MTLCommandBuffer/,
      (s) => {
        const [pool, commands] = [s.objc.push(), s.commands()];
        s.objc.pop(pool);
        s.send(commands, "commit");
      },
    ],
    [
      "an autorelease with no pool",
      /no pool/,
      (s) => {
        s.objc.pop(s.pool);
        s.string("lost");
        s.pool = s.objc.push();
      },
    ],
  ]);
});

describe("command buffers", () => {
  test("work runs at the second poll, and fresh memory is NaN until then", () =>
    clean((s) => {
      const result = s.buffer(4);
      const commands = copy(s, s.buffer([7]), result);
      s.send(commands, "commit");
      expect(s.objc.number(commands, "status")).toBeLessThan(COMPLETED);
      expect(s.read(result, 1, "float")).toEqual([Number.NaN]);
      expect(s.objc.number(commands, "status")).toBe(COMPLETED);
      expect(s.read(result, 1)).toEqual([7]);
    }));

  test("a wait runs earlier work first, which keeps its buffers alive", () =>
    clean((s) => {
      const [middle, result] = [unownedBuffer(s), s.buffer(4)];
      s.send(copy(s, s.buffer([7]), middle), "commit");
      const last = copy(s, middle, result);
      s.objc.release(middle);
      s.finish(last);
      expect(s.read(result, 1)).toEqual([7]);
    }));

  test("a fault ends in the error status", () =>
    faulty(/out of bounds/, (s) => {
      const commands = s.dispatch(kernel("out[9999] = 0u;"), [s.buffer(4), s.buffer(4)]);
      s.finish(commands);
      expect(s.objc.number(commands, "status")).toBe(FAILED);
    }));

  catches([
    ["fast math", /fast math/, (s) => s.pipeline("", s.options({ "setLanguageVersion:": 0x30000, "setMathMode:": 0 }))],
    ["no language version", /version is unset/, (s) => s.pipeline("", s.options({ "setFastMathEnabled:": false }))],
    ["an empty buffer", /zero bytes/, (s) => s.buffer(0)],
    ["a buffer that is too long", /maxBufferLength/, (s) => s.buffer(2 ** 40)],
    ["a 32nd buffer", /31 buffers/, (s) => compute(s, "setBuffer:offset:atIndex:", s.buffer(4), 0, 31)],
    ["too many bytes", /4 KB/, (s) => compute(s, "setBytes:length:atIndex:", new Uint8Array(4097), 4097, 0)],
    ["an unbound argument", /buffer 1 is not bound/, (s) => s.dispatch(kernel(""), [s.buffer(4)])],
    ["too large a group", /limit of 64/, (s) => s.dispatch(kernel(""), [s.buffer(4), s.buffer(4)], 65)],
    ["a misaligned copy", /misaligned/, (s) => copy(s, s.buffer(4), s.buffer(4), 3)],
    ["a copy out of bounds", /out of bounds/, (s) => copy(s, s.buffer(8), s.buffer(4), 8)],
    ["a 65th command buffer", /over 64/, (s) => Array.from({ length: 65 }, () => s.commands())],
    ["a wait with no commit", /never return/, (s) => s.send(s.commands(), "waitUntilCompleted")],
    ["teardown before the work is done", /1 unfinished/, (s) => s.send(s.commands(), "commit")],
    ["an encoder that never ends", /without endEncoding/, (s) => s.send(s.commands(), "blitCommandEncoder")],
    ...["computeCommandEncoder", "commit"].map(
      (name): Fault => [
        `${name} with an encoder open`,
        /open encoder/,
        (s) => {
          const commands = s.commands();
          s.send(commands, "blitCommandEncoder");
          s.send(commands, name);
        },
      ],
    ),
    [
      "a write by the host to a buffer in use",
      /the host wrote/,
      (s) => {
        const source = s.buffer([1]);
        const commands = copy(s, source, s.buffer(4));
        s.write(source, [2]);
        s.finish(commands);
      },
    ],
  ]);
});

describe("MPS", () => {
  const DESCRIBE = "matrixDescriptorWithRows:columns:rowBytes:dataType:";
  const INIT = "initWithDevice:transposeLeft:transposeRight:resultRows:resultColumns:interiorColumns:alpha:beta:";

  function matrix(s: Session, rows: number, columns: number, buffer = s.buffer(rows * columns * 4)): Id {
    const descriptor = s.send("MPSMatrixDescriptor", DESCRIBE, rows, columns, columns * 4, 0x10000020);
    return s.own(s.send(s.send("MPSMatrix", "alloc"), "initWithBuffer:offset:descriptor:", buffer, 0, descriptor));
  }

  /** Twice the product, with the right operand transposed. */
  function multiply(s: Session, sizes: number[], matrices: Id[]): void {
    const [blank, commands] = [s.send("MPSMatrixMultiplication", "alloc"), s.commands()];
    const product = s.own(s.send(blank, INIT, s.device, false, true, ...sizes, Float64Array.of(2), Float64Array.of(0)));
    s.send(product, "encodeToCommandBuffer:leftMatrix:rightMatrix:resultMatrix:", commands, ...matrices);
    s.finish(commands);
  }

  test("multiplies row-major matrices", () =>
    clean((s) => {
      const [left, right, result] = [s.buffer([1, 2, 3], "float"), s.buffer([1, 0, 1, 4, 5, 6], "float"), s.buffer(8)];
      multiply(s, [1, 2, 3], [matrix(s, 1, 3, left), matrix(s, 2, 3, right), matrix(s, 1, 2, result)]);
      expect(s.read(result, 2, "float")).toEqual([8, 64]);
    }));

  const dot = (s: Session, length: number, depth = length) =>
    multiply(s, [1, 1, depth], [matrix(s, 1, length), matrix(s, 1, length), matrix(s, 1, 1)]);

  catches([
    ["short rows", /rowBytes/, (s) => s.send("MPSMatrixDescriptor", DESCRIBE, 2, 2, 4, 0x10000020)],
    ["a matrix larger than its buffer", /out of bounds/, (s) => matrix(s, 2, 2, s.buffer(12))],
    ["an operand that is too small", /left matrix is 1 by 2/, (s) => dot(s, 2, 3)],
    ["a shape at which MPS fails", /known to be wrong/, (s) => dot(s, 32767)],
  ]);
});
