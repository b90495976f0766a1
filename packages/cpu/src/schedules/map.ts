import type { Memory, Term } from "@lanewise/compiler";
import {
  bytesOf,
  ceilDivide,
  extended,
  type Fusion,
  findTransposition,
  firstOffsets,
  formOf,
  innerExtent,
  innerStrides,
  KernelTemplate,
  Loops,
  type MapLaunch,
  type MemoryStep,
  memoryOf,
  moveLoop,
  type Nest,
  type NestForm,
  nestFollowing,
  type Program,
  type Runtime,
  sizeOf,
  writeElement,
} from "@lanewise/core";
import { fetchNextRow, rowGatherOf } from "./row-gathers.ts";
import { MOST_SQUARE_SIDE, transposed } from "./squares.ts";
import { A_PAGE_AHEAD, streamingHints, streamsOutput } from "./streaming.ts";
import { CHEAP, type CpuGeometry, doubled, vectorLoop, vectorsFor, widthFor } from "./vectors.ts";

/** A task does about this many operations: enough to hide the cost of claiming it. */
const TASK_WORK = 2 ** 17;
/** Tasks begin at multiples of this, so that they share no cache line and their vectors stay aligned. */
const TASK_UNIT = 256;

const TILE_COLUMNS = 128;
/** Not a power of two, so that a tile's rows do not compete for the same cache sets. */
const PITCH = TILE_COLUMNS + 16;
const MOST_STAGED = 4;
/** How long a stretch of a long axis is taken at a time, when the axes inside it are short. */
const STRIP = 512;
const STRIP_ROWS = 64;

export const taskLength = ({ cost }: Program): number => TASK_UNIT * Math.ceil(TASK_WORK / TASK_UNIT / cost);

interface Context {
  readonly fusion: Fusion;
  readonly nest: Nest;
  /** Elements in a flat task. Rows and columns in a tile. */
  readonly length: number;
  readonly columns: number;
}

interface Variant {
  readonly program: Program;
  readonly form: NestForm;
  readonly width: number;
  readonly streams: boolean;
}

/** Each task takes a range of elements in the order of the loops. */
const flat = new KernelTemplate<Variant & { readonly rowGather?: MemoryStep }, Context>("map", (source, variant) => {
  const { program, form, width, streams, rowGather } = variant;
  const { builder } = source;
  const loops = new Loops(source, "loop", form, ({ nest }) => nest);
  const length = source.index("length", (context) => context.length);
  const first = builder.position("group").mul(length);
  loops.walk(
    firstOffsets(source, loops.accessCount),
    first,
    first.add(length).min(loops.size()),
    ({ offsets, begin, end }) =>
      vectorLoop(builder, vectorsFor(program, width), [begin, end], (position, isWhole) => {
        if (rowGather && isWhole)
          fetchNextRow(source, loops, rowGather, offsets[rowGather.access], position.firstLane());
        writeElement(source, program, loops.advance(offsets, loops.inner, position), {
          hints: streamingHints(streams && isWhole),
          rowHints: A_PAGE_AHEAD,
        });
      }),
  );
});

/** Memory is slow unless it is read a kilobyte or so at a time. The tiles stay in the second-level cache. */
function tileRowsFor({ direct }: Program, staged: readonly number[]): number {
  const bytes = direct.reduce((sum, { access, dtype }) => sum + (staged.includes(access) ? bytesOf(dtype) : 0), 0);
  return MOST_SQUARE_SIDE * Math.ceil(1024 / MOST_SQUARE_SIDE / Math.max(bytes, 4));
}

/** Each task takes some columns of some rows. It first transposes the `staged` loads into the cache. */
const tiled = new KernelTemplate<Variant & { readonly staged: readonly number[] }, Context>(
  "tiled",
  (source, variant) => {
    const { program, width, streams } = variant;
    const { builder } = source;
    const loops = new Loops(source, "loop", variant.form, ({ nest }) => nest);
    const [rowLoop, columnLoop] = [loops.inner - 1, loops.inner];
    const [height, breadth] = [
      source.index("rows", ({ length }) => length),
      source.index("columns", ({ columns }) => columns),
    ];
    const across = ceilDivide(loops.extent(columnLoop), breadth);
    const task = builder.position("group");
    const [top, left] = [task.div(across).mul(height), task.rem(across).mul(breadth)];
    const columns = [left, left.add(breadth).min(loops.extent(columnLoop))] as const;
    const staged = program.direct.filter(({ access }) => variant.staged.includes(access));
    const tiles = new Map(
      staged.map(({ access, dtype }) => [
        access,
        builder.scratch("private", dtype, tileRowsFor(program, variant.staged) * PITCH),
      ]),
    );

    const visitRows = ({ offsets, begin, end }: { offsets: Term[]; begin: Term; end: Term }): void => {
      const at = (row: Term, column: Term): Term[] =>
        loops.advance(loops.advance(offsets, rowLoop, row), columnLoop, column);
      const cell = (row: Term, column: Term): Term => row.sub(begin).mul(PITCH).add(column.sub(left));
      for (const step of staged) {
        const tile = tiles.get(step.access) as Memory;
        const load = (row: Term, column: Term): Term =>
          builder.load(memoryOf(source, step), at(row, column)[step.access]);
        const side = Math.min(width, MOST_SQUARE_SIDE);
        const tail = end.sub(end.sub(begin).rem(side));
        builder.for(columns[0], columns[1], side, (first) => {
          // Past the last column a square repeats it, in cells that are never read.
          const own = Array.from({ length: side }, (_, at) => first.add(at).min(columns[1].sub(1)));
          builder.for(begin, tail, side, (top) =>
            builder.lanes(side, (lane) => {
              for (const [row, term] of transposed(own.map((column) => load(top.add(lane), column))).entries())
                builder.store(tile, cell(top.add(row), first.add(lane)), term);
            }),
          );
        });
        builder.for(tail, end, 1, (row) =>
          builder.for(columns[0], columns[1], 1, (column) => builder.store(tile, cell(row, column), load(row, column))),
        );
      }
      builder.for(begin, end, 1, (row) =>
        vectorLoop(builder, vectorsFor(program, width), columns, (column, isWhole) => {
          const load = (access: number): Term | undefined => {
            const tile = tiles.get(access);
            return tile && builder.load(tile, cell(row, column));
          };
          writeElement(source, program, at(row, column), { load, hints: streamingHints(streams && isWhole) });
        }),
      );
    };
    loops.walk(
      firstOffsets(source, loops.accessCount),
      top,
      top.add(height).min(loops.size(columnLoop)),
      visitRows,
      columnLoop,
    );
  },
);

/** Where the inner loops are too short for a vector, the nest with a long one moved inside them. */
function withLongLoopInside(nest: Nest, width: number): Nest | undefined {
  if (innerExtent(nest) >= width) return undefined;
  const long = nest.extents.findLastIndex((extent) => extent >= 4 * width);
  const inside = long < 0 ? Infinity : sizeOf(nest.extents.slice(long + 1));
  return inside <= STRIP_ROWS ? moveLoop(nest, long, nest.extents.length - 1) : undefined;
}

/** The nest to walk in strips, if it has a short axis. Otherwise a long loop across one would read each line many times. */
function inStrips(nest: Nest, width: number): Nest | undefined {
  const outer = nest.extents.length - 2;
  const crosses = innerStrides(nest).some((stride, access) => stride > 1 && nest.strides[outer][access] === 1);
  const isWide = nest.extents[outer] <= STRIP_ROWS && innerExtent(nest) > STRIP;
  return crosses && isWide ? nest : withLongLoopInside(nest, width);
}

/** Cheap work on a long run takes several registers at once, so that a narrow result still fills one. */
export function mapWidth(geometry: CpuGeometry, program: Program, nest: Nest): number {
  const width = widthFor(geometry, program.widestBytes);
  // Each round of a loop, and each step of a long formula, waits for the last. A second vector fills the gaps.
  const isChained =
    program.hasLoop ||
    (program.cost > CHEAP && !program.gathers && (nest.extents.length === 1 || innerExtent(nest) >= 8 * width));
  if (isChained) return doubled(geometry, width);
  const isPlain =
    program.cost <= CHEAP &&
    nest.extents.length === 1 &&
    innerStrides(nest).every((stride) => stride <= 1 && stride >= 0);
  return isPlain ? Math.min(4 * width, widthFor(geometry, program.narrowestBytes)) : width;
}

/** Made apart from the planning, so that it keeps no fusion alive. */
const launching =
  (launch: (runtime: Runtime, context: Context) => void, nest: Nest, length: number, columns = 0): MapLaunch =>
  (runtime, fusion) =>
    launch(runtime, { fusion, nest, length, columns });

export function planMap(geometry: CpuGeometry, fusion: Fusion, program: Program): MapLaunch {
  const size = sizeOf(fusion.shape);
  const work = size * program.cost;
  const natural = nestFollowing(fusion.shape, fusion.accesses, program.scatters ? undefined : program.target);
  const width = mapWidth(geometry, program, natural);
  const transposition = natural.extents.length > 1 ? findTransposition(program, natural, MOST_STAGED) : undefined;
  const tiling = natural.extents.length > 1 ? (transposition?.nest ?? inStrips(natural, width)) : undefined;
  const nest = tiling ?? natural;
  const variant = { program, form: formOf(nest), width, streams: streamsOutput(program, fusion, nest, size, width) };

  if (!tiling) {
    const length = taskLength(program);
    const rowGather = rowGatherOf(program, nest, width);
    return launching(flat.prepare(extended(variant, { rowGather }), Math.ceil(size / length), work), nest, length);
  }
  const columns = transposition ? TILE_COLUMNS : STRIP;
  const rows = transposition ? tileRowsFor(program, transposition.staged) : STRIP_ROWS;
  const tasks = Math.ceil(size / innerExtent(nest) / rows) * Math.ceil(innerExtent(nest) / columns);
  return launching(
    tiled.prepare(extended(variant, { staged: transposition?.staged ?? [] }), tasks, work),
    nest,
    rows,
    columns,
  );
}

export function mapInOrder(geometry: CpuGeometry, runtime: Runtime, fusion: Fusion): void {
  const program = fusion.program();
  const length = sizeOf(fusion.shape);
  const nest = nestFollowing(fusion.shape, fusion.accesses, undefined);
  const variant = { program, form: formOf(nest), width: widthFor(geometry, program.widestBytes), streams: false };
  flat.launch(runtime, variant, { fusion, nest, length, columns: 0 }, 1, length * program.cost);
}
