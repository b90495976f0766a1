// A chart with axes and a legend, drawn as SVG, which ndarray-pixels turns into pixels.
import * as lw from "lanewise";
import { getPixels } from "ndarray-pixels";
import { savePicture } from "./picture.js";

const [WIDTH, HEIGHT, MARGIN] = [960, 640, 70];
const COLOURS = ["#e8790c", "#1f6fb5", "#7b3fa0"];

/** Places an axis's values between two pixels. Its `ticks` are in order, and span it. */
function scale({ ticks }, from, to) {
  return (value) => from + ((to - from) * (value - ticks[0])) / (ticks.at(-1) - ticks[0]);
}

const text = (x, y, words, style = 'text-anchor="middle"') => `<text x="${x}" y="${y}" ${style}>${words}</text>`;
const line = (points, style) => `<polyline points="${points.join(" ")}" fill="none" ${style}/>`;
const dot = ([x, y], colour) => `<circle cx="${x}" cy="${y}" r="5" fill="${colour}" opacity="0.75"/>`;

/** Each axis is `{ label, ticks }`. Each series has a `name`, and `dots` or `lines` of [x, y] points. */
export async function saveChart(name, { title, x, y, series }) {
  const [left, right, top, bottom] = [MARGIN, WIDTH - MARGIN / 2, MARGIN, HEIGHT - MARGIN];
  const [across, up] = [scale(x, left, right), scale(y, bottom, top)];
  const place = ([a, b]) => [across(a), up(b)];
  const rule = (...ends) => line(ends, 'stroke="#ddd"');
  const marks = [
    text(left, 30, title, 'font-size="20"'),
    text((left + right) / 2, HEIGHT - 20, x.label),
    text(-HEIGHT / 2, 24, y.label, 'text-anchor="middle" transform="rotate(-90)"'),
    x.ticks.map((tick) => [rule(across(tick), top, across(tick), bottom), text(across(tick), bottom + 22, tick)]),
    y.ticks.map((tick) => [rule(left, up(tick), right, up(tick)), text(left - 20, up(tick) + 5, tick)]),
    series.map(({ name, dots = [], lines = [] }, at) => [
      dot([left + 5 + 200 * at, 51], COLOURS[at]),
      text(left + 16 + 200 * at, 56, name, ""),
      dots.map((point) => dot(place(point), COLOURS[at])),
      lines.map((points) => line(points.map(place), `stroke="${COLOURS[at]}" opacity="0.55"`)),
    ]),
  ];
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}" font-family="sans-serif" font-size="15">
    <rect width="100%" height="100%" fill="white"/>${marks.flat(3).join("")}</svg>`;
  const pixels = lw.array(await getPixels(Buffer.from(svg), "image/svg+xml"));
  await savePicture(name, pixels.transpose([1, 0, 2]).get("...", ":3"));
}
