import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as lw from "lanewise";
import { type Case, WIDE_FLOATS } from "../harness/case.ts";

// Each side writes a file and reads it back. In ../files.test.ts, each reads what the other wrote.
function throughFile<Result>(use: (path: string) => Result): Result {
  const folder = mkdtempSync(join(tmpdir(), "lanewise-case-"));
  try {
    return use(join(folder, "file"));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const numpyThroughFile = (write: string, read: string) => `import tempfile
with tempfile.TemporaryDirectory() as folder:
    with open(folder + "/file", "wb") as file: ${write}
    with open(folder + "/file", "rb") as file: back = ${read}
back`;

const archiveCase = (compressed: boolean): Case => ({
  name: compressed ? "saveNpz compressed" : "saveNpz and back",
  covers: ["loadNpz"],
  draw: (draw) => ({ x: draw.array(), y: draw.array() }),
  ours: ({ x, y }) =>
    throughFile((path) => {
      lw.saveNpz(path, { x, y }, { compressed });
      return lw.loadNpz(path);
    }),
  numpy: numpyThroughFile(`np.savez${compressed ? "_compressed" : ""}(file, x=x, y=y)`, "dict(np.load(file))"),
  timed: (sized) => ({ x: sized.vector(), y: sized.array([10]) }),
  largest: 1e6,
});

export const cases: Case[] = [
  {
    name: "save and back",
    covers: ["load"],
    draw: (draw) => ({ x: draw.array() }),
    ours: ({ x }) =>
      throughFile((path) => {
        lw.save(path, x);
        return lw.load(path);
      }),
    numpy: numpyThroughFile("np.save(file, x)", "np.load(file)"),
    draws: 20,
    timed: (sized) => ({ x: sized.vector() }),
  },
  archiveCase(false),
  archiveCase(true),
  {
    name: "saveCsv and back",
    covers: ["loadCsv"],
    draw: (draw) => ({ x: draw.array({ dtype: WIDE_FLOATS, shape: [draw.integer(1, 40), draw.integer(1, 9)] }) }),
    ours: ({ x }) =>
      throughFile((path) => {
        lw.saveCsv(path, x);
        return lw.loadCsv(path, { dtype: x.dtype }).data;
      }),
    numpy: numpyThroughFile('np.savetxt(file, x, delimiter=",")', 'np.loadtxt(file, x.dtype, delimiter=",", ndmin=2)'),
    timed: (sized) => ({ x: sized.matrix() }),
    largest: 1e6,
  },
];
