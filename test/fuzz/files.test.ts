import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import * as lw from "lanewise";
import { afterAll, expect, test } from "vitest";
import { npyFile } from "../conformance/harness/npy-files.ts";
import { Model } from "../conformance/model/array.ts";
import { range, sizeOf } from "../conformance/model/shapes.ts";
import { device, fuzz, mutated, unlessRefused } from "./properties.ts";

const folder = mkdtempSync(join(tmpdir(), "lanewise-fuzz-"));
const path = join(folder, "input");
afterAll(() => rmSync(folder, { recursive: true }));

const DATA = Buffer.from(range(96).map((i) => (37 * i) % 61));
const byte = fc.oneof(fc.nat(255), fc.constantFrom(0, 1, 0x7f, 0x80, 0xff, ...Buffer.from("0123456789(),' ")));

/** No file here is over a kilobyte, so no claim in it may be believed so far as to take a megabyte. */
function reading<Result>(bytes: Uint8Array, read: () => Result): Result | undefined {
  writeFileSync(path, bytes);
  const before = lw.stats().peakBytes;
  const result = unlessRefused(/^load(Npz)?: /, read);
  expect(lw.stats().peakBytes - before).toBeLessThan(2 ** 20);
  return result;
}

const READERS: Record<string, (view: DataView, at: number, isLittle: boolean) => number> = {
  u1: (view, at) => view.getUint8(at),
  i2: (view, at, isLittle) => view.getInt16(2 * at, isLittle),
  u4: (view, at, isLittle) => view.getUint32(4 * at, isLittle),
  f4: (view, at, isLittle) => view.getFloat32(4 * at, isLittle),
  f8: (view, at, isLittle) => view.getFloat64(8 * at, isLittle),
};

test("a .npy header in any spelling gives its array, unless the file is too short for it", () => {
  const length = fc.oneof({ arbitrary: fc.nat(4), weight: 9 }, fc.constantFrom(2 ** 31, 2 ** 32 + 1, 2 ** 47, 1e20));
  const headers = fc.record({
    code: fc.constantFrom(...Object.keys(READERS)),
    isLittle: fc.boolean(),
    isFortran: fc.boolean(),
    shape: fc.array(length, { maxLength: 4 }),
    order: fc.shuffledSubarray([0, 1, 2], { minLength: 3 }),
    quote: fc.constantFrom("'", '"'),
    gap: fc.constantFrom("", " ", " \t "),
    version: fc.constantFrom(1, 2, 3),
  });
  fuzz(100, headers, ({ code, isLittle, isFortran, shape, order, quote, gap, version }) => {
    const fields = [
      `'descr':${gap}'${isLittle ? "<" : ">"}${code}'`,
      `'fortran_order'${gap}:${isFortran ? "True" : "False"}`,
      `'shape':${gap}(${shape.map((each) => `${each},`).join(gap)})`,
    ];
    const header = `{${order.map((at) => fields[at]).join(`,${gap}`)}}`.replaceAll("'", quote);
    const x = reading(npyFile(header, DATA, version), () => lw.load(path, { device }));
    const fits = sizeOf(shape) * Number(code[1]) <= DATA.length && sizeOf(shape.map((each) => each || 1)) <= 2 ** 48;
    expect(x?.shape).toEqual(fits ? shape : undefined);
    if (!x || x.size === 0) return false;
    const view = new DataView(Uint8Array.from(DATA).buffer);
    const stored = Model.from("float64", isFortran ? shape.toReversed() : shape, (at) =>
      READERS[code](view, at, isLittle),
    );
    expect([...x.toTypedArray()]).toEqual((isFortran ? stored.transpose() : stored).values);
    return true;
  });
});

/** Edited, or cut short, or with a run of bytes at their greatest, as in a length. */
const damaged = (file: Uint8Array) =>
  fc
    .oneof(
      mutated([...file], byte),
      fc.nat(file.length).map((length) => [...file.subarray(0, length)]),
      fc
        .tuple(fc.noBias(fc.nat(file.length)), fc.nat(8), byte)
        .map(([at, n, value]) => [...file].fill(value, at, at + n)),
    )
    .map((bytes) => Buffer.from(bytes));

test("a damaged .npy file is refused, or gives the bytes that follow its header", () => {
  const file = npyFile("{'descr': '<i2', 'fortran_order': False, 'shape': (3, 4), }", DATA.subarray(0, 24));
  fuzz(200, damaged(file), (bytes) => {
    const x = reading(bytes, () => lw.load(path, { device }));
    if (!x) return false;
    const start = 10 + bytes.readUInt16LE(8);
    const header = bytes.toString("latin1", 10, start);
    expect(header.replace(/[\sL]|(?<!\d)0+(?=\d)|,\s*(?=\))/g, "")).toContain(`(${x.shape})`);
    const found = x.toTypedArray();
    if (!header.includes(">") && x.dtype !== "float16")
      expect(Buffer.from(found.buffer)).toEqual(bytes.subarray(start, start + found.byteLength));
    return true;
  });
});

test.each([false, true])(
  "a damaged .npz archive (compressed: %s) is refused, or gives all its arrays",
  (compressed) => {
    const lists = { a: [range(5), range(5)], second: [1.5, -2] };
    lw.saveNpz(path, { a: lw.array(lists.a, { device }), second: lw.array(lists.second, { device }) }, { compressed });
    fuzz(100, damaged(readFileSync(path)), (bytes) => {
      const arrays = reading(bytes, () => lw.loadNpz(path, { device }));
      if (arrays) expect(JSON.stringify(arrays)).toBe(JSON.stringify(lists));
      return arrays !== undefined;
    });
  },
);
