import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { deflateRawSync } from "node:zlib";
import * as lw from "lanewise";
import { afterAll, describe, expect, test } from "vitest";
import { onEachDevice } from "./harness/devices.ts";
import { costOf, expectError } from "./harness/expectations.ts";
import { npyFile } from "./harness/npy-files.ts";

const folder = fs.mkdtempSync(join(tmpdir(), "lanewise-files-"));
afterAll(() => fs.rmSync(folder, { recursive: true }));

function fileOf(contents: string | Uint8Array): string {
  const path = join(folder, "sample");
  fs.writeFileSync(path, contents);
  return path;
}

const npyOf = (fields: string, data: number[] = []) => npyFile(fields, Buffer.from(data));
const fieldsOf = (descr: string, shape: string) => `{'descr': '${descr}', 'fortran_order': False, 'shape': ${shape}}`;

function archiveOf(x: lw.Operand, compressed: boolean): Buffer {
  lw.saveNpz(join(folder, "sample"), { x }, { compressed });
  return fs.readFileSync(join(folder, "sample"));
}

onEachDevice(({ device, float }) => {
  test("a save that fails keeps the old file, and leaves nothing else", () => {
    const place = fs.mkdtempSync(join(folder, "atomic-"));
    const [old, fresh] = [join(place, "old"), join(place, "fresh")];
    const x = lw.arange(3, { device });
    const failed = x.get(lw.array([7], { dtype: "int32", device }));
    fs.writeFileSync(old, "before");
    for (const path of [old, fresh]) {
      expectError(() => lw.save(path, failed), lw.IndexError);
      expectError(() => lw.saveNpz(path, { x, failed }), lw.IndexError);
      expectError(() => lw.saveCsv(path, failed), lw.IndexError);
    }
    expect([fs.readdirSync(place), fs.readFileSync(old, "utf8")]).toEqual([["old"], "before"]);
  });

  test("any byte but zero is a true bool", () => {
    const x = lw.load(fileOf(npyOf(fieldsOf("|b1", "(3,)"), [0, 1, 200])), { device });
    expect([x.toArray(), x.sum().item()]).toEqual([[false, true, true], 2]);
  });

  test("a loaded array is placed as asked, and can be written to", () => {
    const like = lw.zeros([], { dtype: "int16", device });
    const x = lw.load(fileOf(npyOf(fieldsOf("|u1", "(2,)"), [1, 255])), { like });
    x.set(0, -7);
    expect([x.toArray(), x.dtype, x.device]).toEqual([[-7, 255], "int16", like.device]);
  });

  test("loadCsv gives the device's float, or exact integers", () => {
    const path = fileOf("id,n\n9007199254740993,1.0\n-5,2e3\n");
    expect(lw.loadCsv(path, { device }).data.dtype).toBe(float);
    expect(lw.loadCsv(path, { dtype: "int64", device }).data.toArray({ bigint: true })).toEqual([
      [9007199254740993n, 1n],
      [-5n, 2000n],
    ]);
    for (const dtype of ["int16", "float16"] as const)
      expect(lw.loadCsv(path, { dtype, device, columns: ["n"] }).data.toArray()).toEqual([[1], [2000]]);
  });

  test("saveCsv keeps every bit of a view, and its names", () => {
    const x = lw.array([0.1, 1 / 3, -0, NaN, -Infinity, 16777216], { dtype: "float32", shape: [3, 2], device }).T;
    const [path, columns] = [join(folder, "table.csv"), ["a", 'b "c"', "d;e"]];
    lw.saveCsv(path, x, { columns, separator: ";" });
    expect(fs.readFileSync(path, "utf8")).toBe('a;"b ""c""";"d;e"\n0.1;-0;-Infinity\n0.33333334;NaN;16777216\n');
    const back = lw.loadCsv(path, { like: x });
    expect([back.columns, back.data.toArray()]).toEqual([columns, x.toArray()]);
  });
});

describe("arrays in files", () => {
  test("a save follows a link, keeps the mode, and takes a URL", () => {
    const [target, link] = [join(folder, "target"), join(folder, "link")];
    fs.writeFileSync(target, "", { mode: 0o600 });
    fs.symlinkSync(target, link);
    lw.save(pathToFileURL(link), Int8Array.of(1, 2));
    expect([fs.lstatSync(link).isSymbolicLink(), fs.statSync(target).mode & 0o777]).toEqual([true, 0o600]);
    expect(lw.load(pathToFileURL(target)).toArray()).toEqual([1, 2]);
  });

  test("headers of Python 2 and of other writers load", () => {
    const fields = `{"shape":(1L,2L),"fortran_order":False,"descr":u"<u1"}`;
    expect(lw.load(fileOf(npyOf(fields, [3, 4, 99]))).toArray()).toEqual([[3, 4]]);
  });

  test.each([
    ["", "truncated"],
    ["a,b\n1,2\n", "not a .npy file"],
    [Buffer.from([0x80, 4, 0x95, 0, 0, 0, 0, 0]), "pickle"],
    ["PK\x03\x04....", "loadNpz"],
    [Buffer.from("\x93NUMPY\x04\0....", "latin1"), "version 4.0"],
    [Buffer.from("\x93NUMPY\x02\0\xff\xff\xff\xff", "latin1"), "oversized header"],
    [npyOf(fieldsOf("<f4", "(2,)")).subarray(0, 30), "within its header"],
    [npyOf(fieldsOf("<f4", "(100000000000,)"), [1]), "takes 400000000000 bytes, and it has 1"],
    [npyOf(fieldsOf("<f4", "(0, 99999999999999999999)")), "past the limit"],
    [npyOf(fieldsOf("<f4", "(-1,)")), "no valid shape"],
    [npyOf(fieldsOf("<f16", "(0,)")), '"<f16"'],
  ])("a bad file is refused before anything is allocated: %#", (contents, cause) => {
    const refuse = () => expectError(() => lw.load(fileOf(contents)), Error, "load: ", "sample", cause);
    expect(costOf(refuse).peakBytes).toBe(0);
  });

  test.each([false, true])("no damage to an archive gives other values or a raw error (compressed: %s)", (packs) => {
    const archive = archiveOf(Int16Array.of(1, 2, 3), packs);
    for (let at = 0; at < archive.length; at++) {
      expectError(() => lw.loadNpz(fileOf(archive.subarray(0, at))), lw.LanewiseError, "truncated");
      for (const bits of [0x01, 0xff]) {
        const damaged = archive.map((byte, index) => (index === at ? byte ^ bits : byte));
        let values: unknown;
        try {
          values = Object.values(lw.loadNpz(fileOf(damaged))).map((x) => x.toArray());
        } catch (error) {
          expect(error, `byte ${at}`).toBeInstanceOf(lw.LanewiseError);
          continue;
        }
        expect(values, `byte ${at}`).toEqual([[1, 2, 3]]);
      }
    }
  });

  test("a member's claimed size is not allocated on trust", () => {
    const header = npyOf(fieldsOf("|u1", "(1000000000,)"));
    const archive = archiveOf(lw.zeros([2 ** 21], { dtype: "uint8" }), false);
    const entry = archive.lastIndexOf("PK\x01\x02");
    deflateRawSync(Buffer.concat([header, Buffer.alloc(3e6)])).copy(archive, archive.indexOf("NUMPY") - 1);
    archive.writeUInt16LE(8, entry + 10);
    const claim = (size: number) => {
      archive.writeBigUInt64LE(BigInt(size), entry + 46 + "x.npy".length + 4);
      return () => lw.loadNpz(fileOf(archive));
    };
    const cost = costOf(() => expectError(claim(header.length + 1e9), lw.LanewiseError, "the archive claims"));
    expect(cost.peakBytes).toBeLessThan(2 ** 23);
    expectError(claim(2 ** 50), lw.LanewiseError, "cannot hold");
  });

  test("misuse names the way out", () => {
    const path = fileOf(archiveOf([1], false));
    expectError(() => lw.loadNpz(path, { names: ["y"] }), lw.LanewiseError, 'no array "y"', '["x"]');
    expectError(() => lw.saveNpz(path, { x: [1], compressed: true }), TypeError, "options come after");
    expectError(() => lw.saveNpz(path, lw.ones([1]) as never), TypeError, "{ x, y }");
    expectError(() => lw.save(lw.ones([1]) as never, path as never), TypeError, "must be a path");
    expectError(() => lw.load(path, { dtpye: "int8" } as never), TypeError, "dtpye");
    expectError(() => lw.save(folder, [1]), lw.LanewiseError, "not a regular file");
    expect(() => lw.save(join(folder, "missing", "x.npy"), [1])).toThrow(/ENOENT.*missing'/);
    lw.save(path, [1]);
    expectError(() => lw.loadNpz(path), lw.LanewiseError, "Use load.");
  });
});

describe("loadCsv", () => {
  const read = (contents: string | Uint8Array, options?: lw.CsvOptions) => {
    const { data, columns } = lw.loadCsv(fileOf(contents), { device: "cpu", ...options });
    return [columns, ...(data.toArray() as number[][])];
  };
  const CLEAN = "a,b é,c\n1.5,,1234.5\n-2,0.25,3\n";
  const NUMBERS = [
    [1.5, NaN, 1234.5],
    [-2, 0.25, 3],
  ];

  test.each(
    Object.entries({
      clean: CLEAN,
      "a byte-order mark and CRLF": `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`,
      "mixed line ends, and none last": "a,b é,c\r1.5,,1234.5\r\n-2,0.25,3",
      "UTF-16 and tabs": Buffer.from(`\ufeff${CLEAN.replaceAll(",", "\t")}`, "utf16le"),
      "semicolons and decimal commas": "a;b é;c\n1,5;;1.234,5\n-2;0,25;3\n",
      "semicolons and points": CLEAN.replaceAll(",", ";"),
      "quoted decimal commas": 'a,b é,c\n"1,5","","1234,5"\n-2,"0,25",3\n',
      "quotes, spaces and thousands": '"a", "b é" , c\n 1.5 , NA, "1,234.5"\n−2, .25, +3e0\n',
      "every cell quoted": '"a","b é","c"\n"1.5","","1234.5"\n""\n"-2","0.25","3"\n',
      "empty rows": "\n,,\na,b é,c\n\n1.5,,1234.5\n  \n,,\n-2,0.25,3\n\n",
      "separators at the ends": CLEAN.replaceAll("\n", ",,\n"),
      "a title and comments": `Results,,\n\n# made, today\n${CLEAN}#end\n`,
      "a declared separator": `sep=:\n${CLEAN.replaceAll(",", ":")}`,
      "aligned columns": '  a  "b é"       c\n1.5    nan  1234.5\n -2\t0.25       3 \n',
    }),
  )("reads a table with %s", (_, contents) => {
    expect(read(contents)).toEqual([["a", "b é", "c"], ...NUMBERS]);
  });

  test.each<[string | Uint8Array, lw.CsvOptions, unknown[]]>([
    ["1,5;;1234,5\n-2;0,25;3", {}, [[], ...NUMBERS]],
    ["Results,,\n\n1.5,,1234.5\n-2,0.25,3", {}, [[], ...NUMBERS]],
    ['"1"\n"2"\n', {}, [[], [1], [2]]],
    ["#N/A,1\n", {}, [[], [NaN, 1]]],
    ["id,b\n#1,2\n", { columns: ["b"], comments: false }, [["b"], [2]]],
    ["id,b\n#1,2\n3,4\n", { columns: ["b"], comments: true }, [["b"], [4]]],
    [
      "#,x\n1,2\n",
      {},
      [
        ["#", "x"],
        [1, 2],
      ],
    ],
    ['wind speed\n1.5\n\n""\n2\n', {}, [["wind speed"], [1.5], [NaN], [2]]],
    ["a;b\n", {}, [["a", "b"]]],
    ["x\n1,5\n", { separator: ";" }, [["x"], [1.5]]],
    ["1,234;2\n", {}, [[], [1.234, 2]]],
    ["1.234;2,5\n", {}, [[], [1234, 2.5]]],
    ["1.234;2\n", { decimal: "." }, [[], [1.234, 2]]],
    [
      "x,2020\n1,2\n",
      { header: true },
      [
        ["x", "2020"],
        [1, 2],
      ],
    ],
    [
      'who,x,y\n"A;\nB",1,2\n',
      { columns: ["y", 1] },
      [
        ["y", "x"],
        [2, 1],
      ],
    ],
    ["Al,1,2\n", { columns: [-1], header: false }, [[], [2]]],
    [
      '"run,7\nx,y\n1,2\n',
      { skipRows: 1 },
      [
        ["x", "y"],
        [1, 2],
      ],
    ],
    [Buffer.from("é\n1\n", "latin1"), { encoding: "windows-1252" }, [["é"], [1]]],
    ["TRUE,false\n", { dtype: "bool" }, [[], [true, false]]],
  ])("reads %j with %j", (contents, options, expected) => {
    expect(read(contents, options)).toEqual(expected);
  });

  test.each<[string | Uint8Array, lw.CsvOptions, string]>([
    ["a,b\n\n1,2\n3,x7\n", {}, '"x7" in row 4, column 2 ("b"), which is not a number'],
    ["1,2\n0x10,3\n", {}, '"0x10" in row 2, column 1'],
    ["id,b\n#1,2\n", { columns: ["b"] }, '"#1" at the start of row 2, which may be data or a comment'],
    ["1,2\n#DIV/0!,3\n", {}, '"#DIV/0!" in row 2, column 1'],
    ["1,oops\n3,4\n", {}, "{ header: true }"],
    ["a,b\n1,2\n3\n", {}, "1 cell in row 3, but 2 in row 1"],
    ["x\n1,5\n2,25\n", {}, "{ separator }"],
    ["a;b\n1.234;2\n", {}, '"1.234" in row 2, column 1 ("a"), which may be a fraction or thousands'],
    ['a,b\n"1,234",2\n', {}, "{ decimal"],
    ["1,5;2\n3.25;4\n", {}, 'decimal mark is ","'],
    ['a,b\n1,"2\n3,4\n', {}, "quote in row 2"],
    ["\n\n", {}, "is empty"],
    ["PK\x03\x04\0\0", {}, "not text"],
    [Buffer.from("é\n1\n", "latin1"), {}, "{ encoding"],
    ["a,b\n1,\n", { dtype: "int32" }, 'an empty cell in row 2, column 2 ("b"), which does not fit int32'],
    ["256\n", { dtype: "uint8" }, "does not fit uint8"],
    ["a,b\n1,2\n", { columns: ["c"] }, 'Its names are ["a", "b"]'],
    ["a,a\n1,2\n", { columns: ["a"] }, "2 columns named"],
    ["1,2\n", { columns: [2] }, "no column 2"],
  ])("refuses %j with %j", (contents, options, cause) => {
    expect(() => read(contents, options)).toThrow(cause);
  });
});

test.each([
  ["a name", (archive: Buffer) => archive.write("z", archive.lastIndexOf("y.npy")), "another name"],
  ["a name's suffix", (archive: Buffer) => archive.write("y.txt", archive.lastIndexOf("y.npy")), "another name"],
  [
    "the length of a comment, which then covers the next entry",
    (archive: Buffer) =>
      archive.writeUInt16LE(
        archive.lastIndexOf("y.npy") - archive.lastIndexOf("x.npy"),
        archive.lastIndexOf("x.npy") - 14,
      ),
    "damaged directory",
  ],
])("damage to %s in an archive's directory does not rename or hide an array", (_, damage, mention) => {
  lw.saveNpz(join(folder, "sample"), { x: [1], y: [2] });
  const archive = fs.readFileSync(join(folder, "sample"));
  damage(archive);
  expect(() => lw.loadNpz(fileOf(archive))).toThrow(mention);
});
