// How the examples write pictures: as PNG files, in the folder `pictures` under the current one.
import { mkdirSync, writeFileSync } from "node:fs";
import * as lw from "lanewise";
import { savePixels } from "ndarray-pixels";

/** Saves an array of shape [height, width, 3], whose values run from 0 to 255. */
export async function savePicture(name, colours) {
  // ndarray-pixels has the width first, and garbles a picture that has no alpha channel.
  const opaque = lw.concat([colours, lw.fullLike(colours.get("...", ":1"), 255)], 2);
  const pixels = opaque.round().clip(0, 255).astype("uint8").transpose([1, 0, 2]).toNdarray();
  mkdirSync("pictures", { recursive: true });
  writeFileSync(`pictures/${name}.png`, await savePixels(pixels, "image/png"));
  console.log(`Wrote pictures/${name}.png`);
}

// biome-ignore format: a table.
const FIRE = { red: [4, 70, 180, 250, 255], green: [4, 16, 50, 150, 250], blue: [24, 110, 95, 20, 200] };

/** Colours for values from 0 to 1, from night blue through red to pale yellow. */
export function fire(values) {
  const stops = lw.linspace(0, 1, FIRE.red.length);
  const channels = Object.values(FIRE).map((levels) => lw.interp(values, stops, levels));
  return lw.stack(channels, -1);
}
