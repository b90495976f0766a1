import { readFileSync } from "node:fs";
import { join } from "node:path";
import { getPixels } from "ndarray-pixels";
import { describe, expect, test } from "vitest";
import { ROOT } from "../manual/pages.ts";
import { MANUAL_DEVICES, scratchProject } from "../manual/project.ts";

/** Sizes that fill no tile, group or vector exactly. Each example throws unless it agrees with its own independent answer. */
const EXAMPLES = [
  { name: "principal-components", sizes: [], picture: [960, 640] },
  { name: "monte-carlo", sizes: [20_001], picture: [960, 640] },
  { name: "heat", sizes: [37, 50], picture: [4 * 37, 37] },
  { name: "mandelbrot", sizes: [41], picture: [41, 31] },
  { name: "image-filter", sizes: [], picture: [1200, 400] },
  { name: "tiled-matmul", sizes: [19] },
  { name: "histogram", sizes: [20_001] },
  { name: "nbody", sizes: [37] },
];

const { folder, node } = scratchProject();
const pictureOf = (name: string) => getPixels(readFileSync(join(folder, `pictures/${name}.png`)), "image/png");

describe.each(MANUAL_DEVICES)("on %s", (device) => {
  test.each(EXAMPLES)("the example $name agrees with an independent answer", async ({ name, sizes, picture }) => {
    const output = await node(device, join(ROOT, `examples/${name}.js`), ...sizes.map(String));
    expect(output).toContain(`on ${device.split(":")[0]} agree with`);
    if (picture) expect((await pictureOf(name)).shape).toEqual([...picture, 4]);
  });

  test("a saved picture has each colour in its place", async () => {
    const script = `import * as lw from "lanewise";
      import { savePicture } from ${JSON.stringify(join(ROOT, "examples/picture.js"))};
      await savePicture("ramp", lw.arange(18).reshape([2, 3, 3]));`;
    await node(device, "--input-type=module", "--eval", script);
    const opaque = [0, 3, 6, 9, 12, 15].flatMap((red) => [red, red + 1, red + 2, 255]);
    expect([...(await pictureOf("ramp")).data]).toEqual(opaque);
  });
});
