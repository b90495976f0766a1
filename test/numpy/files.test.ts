import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as lw from "lanewise";
import { afterAll, beforeAll, expect, test } from "vitest";
import { FULL, onEachDevice } from "../conformance/harness/devices.ts";
import { expectError } from "../conformance/harness/expectations.ts";
import { runPython } from "./harness/python.ts";
import { describeWithPython } from "./harness/with-python.ts";

const folder = mkdtempSync(join(tmpdir(), "lanewise-numpy-files-"));
afterAll(() => rmSync(folder, { recursive: true }));

/** A folder of further `.npy` and `.npz` files, each of which must load as it does in NumPy. */
const SAMPLES = process.env.LANEWISE_TEST_NPY_FOLDER;

interface Contents {
  dtype: string;
  shape: number[];
  /** Row-major and little-endian, in hexadecimal. */
  bytes: string;
}

function contentsOf(x: lw.NDArray): Contents {
  const elements = (x.dtype === "float16" ? x.view("uint16") : x).toTypedArray();
  return { dtype: x.dtype, shape: [...x.shape], bytes: Buffer.from(elements.buffer).toString("hex") };
}

const contentsOfAll = (arrays: Record<string, lw.NDArray>) =>
  Object.fromEntries(Object.entries(arrays).map(([name, x]) => [name, contentsOf(x)]));

/** For each file, its arrays by name as NumPy loads them, or null if NumPy refuses it. */
function numpyReads(paths: string[]): (Record<string, Contents> | null)[] {
  const script = `
import json, zipfile
def contents(a):
    return dict(dtype=a.dtype.name, shape=a.shape, bytes=a.astype(a.dtype.newbyteorder("<")).tobytes().hex())
def read(path):
    try: loaded = np.load(path)
    except ValueError: return None
    if not path.endswith(".npz"): return {"": contents(loaded)}
    assert zipfile.ZipFile(path).testzip() is None
    return {name: contents(a) for name, a in loaded.items()}
print(json.dumps([read(path) for path in sys.argv[1:]]))`;
  return JSON.parse(runPython(script, ...paths));
}

const weRead = (path: string, options: lw.CreationOptions) =>
  contentsOfAll(path.endsWith(".npz") ? lw.loadNpz(path, options) : { "": lw.load(path, options) });

const WRITE_SAMPLES = `
import os
os.chdir(sys.argv[1])
random = np.random.default_rng(1)
shapes = [(2, 3, 4), (5,), (), (3, 0), (4, 7)]
for at, code in enumerate("b1 i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8 c8 c16".split()):
    arrays = {}
    for turn, (end, order) in enumerate([("<", "C"), (">", "F"), (">", "C"), ("<", "F"), ("<", "C")]):
        shape, dtype = shapes[(at + turn) % 5], np.dtype(end + code)
        raw = random.integers(0, 2 if code == "b1" else 120, int(np.prod(shape)) * dtype.itemsize, dtype="u1")
        a = arrays[f"größe {turn}"] = raw.view(dtype).reshape(shape, order=order)
        with open(f"{dtype.name}-{turn}.npy", "wb") as file: np.lib.format.write_array(file, a, (turn % 3 + 1, 0))
    (np.savez, np.savez_compressed)[at % 2](f"{dtype.name}-all.npz", **arrays)
np.save("long.npy", np.arange(700_001, dtype=">i4"))
np.savez_compressed("long.npz", a=np.arange(2_500_001, dtype="i4") // 3)
np.save("doubles.npy", np.array([[0.1, -2.5], [1e300, 16777217]], ">f8", order="F"))
np.save("waves.npy", np.array([0.1 + 2j], ">c16"))
np.savez("doubles.npz", x=np.array([0.1, 16777217]))
np.save("objects.npy", np.array([[1], "a"], dtype=object))
np.save("records.npy", np.zeros(2, [("a", "f4"), ("ü", "i2")]))
np.save("strings.npy", np.array(["abc"]))
np.save("dates.npy", np.array(["2020-01-01"], "M8[D]"))
np.save("raw.npy", np.array([0x3FC0, 0xC000], "u2").view("V2"))
np.savez("mixed.npz", x=np.arange(3, dtype="i4"), labels=np.array(["a", "b"]))
np.savetxt("table.txt", [[1.5, np.nan], [-np.inf, 4]], header="a b")
np.savetxt("table.csv", [[1.5, np.nan], [-np.inf, 4]], header="a,b", delimiter=",")`;

const at = (name: string) => join(folder, name);

describeWithPython("files beside NumPy", () => {
  let paths: string[];
  let expected: Record<string, Contents>[];
  beforeAll(() => {
    runPython(WRITE_SAMPLES, folder);
    paths = readdirSync(folder)
      .filter((name) => name.includes("-"))
      .map(at);
    expected = numpyReads(paths) as typeof expected;
  });

  onEachDevice(({ device, hasFloat64 }) => {
    const isUsable = (contents: object) => hasFloat64 || !/float64|complex128/.test(JSON.stringify(contents));

    test("every dtype, byte order, layout and version loads bit for bit, and NumPy reads it back", () => {
      expect(paths).toHaveLength(14 * 6);
      const usable = paths.map((path, turn) => ({ path, turn })).filter(({ turn }) => isUsable(expected[turn]));
      const copies = usable.map(({ path, turn }) => {
        expect(weRead(path, { device }), path).toEqual(expected[turn]);
        const copy = at(`copy${turn}${path.slice(-4)}`);
        if (path.endsWith(".npy")) lw.save(copy, lw.load(path, { device }));
        else lw.saveNpz(copy, lw.loadNpz(path, { device }), { compressed: path.includes("int") });
        return copy;
      });
      expect(numpyReads(copies)).toEqual(usable.map(({ turn }) => expected[turn]));
    });

    test("NumPy reads views, empty archives, lists and tables that we write", () => {
      const x = lw.arange(6, { dtype: "int32", device }).reshape([2, 3]);
      const brain = lw.array([1.5, 2 ** 100], { dtype: "bfloat16", device });
      lw.saveNpz(at("views.npz"), [x.T, x.get("::-1", "::2"), x.get(1).broadcastTo([2, 3]), x.get(1, 2), brain]);
      lw.saveNpz(at("none.npz"), {});
      lw.saveCsv(at("ours.csv"), lw.array([[0.1, NaN, -Infinity]], { dtype: "float32", device }));
      const script = `
print([a.tolist() for a in np.load(sys.argv[1]).values()], np.load(sys.argv[1])["arr_4"].dtype)
print(list(np.load(sys.argv[2])), np.loadtxt(sys.argv[3], delimiter=",").tolist())`;
      expect(runPython(script, at("views.npz"), at("none.npz"), at("ours.csv")).split("\n")).toEqual([
        "[[[0, 3], [1, 4], [2, 5]], [[3, 5], [0, 2]], [[3, 4, 5], [3, 4, 5]], 5, [1.5, 1.2676506002282294e+30]] float32",
        "[] [0.1, nan, -inf]",
        "",
      ]);
    });

    test("files of several pieces move whole, both ways", () => {
      const long = lw.load(at("long.npy"), { device });
      expect((long.toTypedArray() as Int32Array).every((value, index) => value === index)).toBe(true);
      const { a } = lw.loadNpz(at("long.npz"), { device });
      expect((a.toTypedArray() as Int32Array).every((value, index) => value === Math.floor(index / 3))).toBe(true);
      lw.saveNpz(at("back.npz"), { back: long.get("::-1") }, { compressed: true });
      const script = `print(np.array_equal(np.load(sys.argv[1])["back"], np.arange(700_001)[::-1]), ${a.size})`;
      expect(runPython(script, at("back.npz"))).toBe("True 2500001\n");
    });

    test("a dtype converts doubles, on a device without them too", () => {
      const [options, tenth] = [{ dtype: "float32", device } as const, Math.fround(0.1)];
      expect(lw.load(at("doubles.npy"), options).toArray()).toEqual([
        [tenth, -2.5],
        [Infinity, 16777216],
      ]);
      expect(lw.loadNpz(at("doubles.npz"), options).x.toArray()).toEqual([tenth, 16777216]);
      expect(lw.loadNpz(at("doubles.npz"), { dtype: "int32", device }).x.toArray()).toEqual([0, 16777217]);
      expect(lw.load(at("waves.npy"), { dtype: "complex64", device }).toArray()).toEqual([{ re: tenth, im: 2 }]);
      if (hasFloat64) return;
      expectError(() => lw.load(at("doubles.npy"), { device }), lw.DTypeError, '{ dtype: "float32" }');
      expectError(() => lw.loadNpz(at("doubles.npz"), { device }), lw.DTypeError, '"x.npy"', '{ dtype: "float32" }');
      expectError(() => lw.load(at("waves.npy"), { device }), lw.DTypeError, '{ dtype: "complex64" }');
    });

    test.runIf(SAMPLES)("each sample file loads as in NumPy, or is refused by both", () => {
      const samples = readdirSync(SAMPLES as string).filter((name) => /\.np[yz]$/.test(name));
      const files = samples.map((name) => join(SAMPLES as string, name));
      expect(files).not.toEqual([]);
      for (const [turn, contents] of numpyReads(files).entries()) {
        const read = () => weRead(files[turn], { device });
        if (contents && isUsable(contents)) expect(read(), samples[turn]).toEqual(contents);
        else expectError(read, lw.DTypeError, samples[turn]);
      }
    });
  });

  test("what is not numbers is refused by name", () => {
    const causes = { objects: "pickled", records: "structured", strings: "strings", dates: "dates", raw: "bfloat16" };
    for (const [name, cause] of Object.entries(causes))
      expectError(() => lw.load(at(`${name}.npy`)), lw.DTypeError, `${name}.npy`, cause);
    expect(lw.load(at("raw.npy"), { dtype: "bfloat16" }).toArray()).toEqual([1.5, -2]);
    expectError(() => lw.loadNpz(at("mixed.npz")), lw.DTypeError, '"labels.npy"', "strings");
    expect(lw.loadNpz(at("mixed.npz"), { names: ["x"] }).x.toArray()).toEqual([0, 1, 2]);
  });

  test.each(["table.txt", "table.csv"])("loadCsv reads the %s of savetxt", (name) => {
    const { data, columns } = lw.loadCsv(at(name));
    expect([columns, ...(data.toArray() as number[][])]).toEqual([
      ["a", "b"],
      [1.5, NaN],
      [-Infinity, 4],
    ]);
  });

  test.runIf(FULL).each([
    ["huge.npy", "np.save(path, a)"],
    ["huge.npz", "np.savez(path, a=a, after=a[-2:])"],
    ["packed.npz", "np.savez_compressed(path, a=a, after=a[-2:])"],
  ])("%s holds more than 4 GB, both ways", { timeout: 900_000 }, (name, numpySaves) => {
    const [path, length, device] = [at(name), 2 ** 32 + 9, "cpu"];
    const marks = [5, 2 ** 31 + 1, length - 2];
    const fill = `path = sys.argv[1]; a = np.zeros(${length}, "u1"); a[[${marks}]] = [1, 2, 3]`;
    runPython(`${fill}\n${numpySaves}`, path);
    const arrays = name.endsWith(".npy") ? { a: lw.load(path, { device }) } : lw.loadNpz(path, { device });
    expect([arrays.a.size, arrays.a.sum().item(), arrays.a.get(marks).toArray()]).toEqual([length, 6, [1, 2, 3]]);
    rmSync(path);
    if (name.endsWith(".npy")) lw.save(path, arrays.a);
    else lw.saveNpz(path, arrays, { compressed: name === "packed.npz" });
    arrays.a.dispose();
    const script = `
loaded = np.load(sys.argv[1])
a, after = (loaded, loaded[-2:]) if isinstance(loaded, np.ndarray) else (loaded["a"], loaded["after"])
print(a.size, np.count_nonzero(a), a[[${marks}]], after)`;
    expect(runPython(script, path)).toBe(`${length} 3 [1 2 3] [3 0]\n`);
    rmSync(path);
  });
});
