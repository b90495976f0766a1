import type { Term } from "@lanewise/compiler";
import type { Runtime } from "../../device/runtime.ts";
import { firstOffsets, memoryOf, writeElement } from "../../kernels/element.ts";
import type { Fusion } from "../../kernels/fusion.ts";
import { ceilDivide, Loops } from "../../kernels/loops.ts";
import {
  formOf,
  innerExtent,
  innerStrides,
  isAligned,
  type Nest,
  type NestForm,
  nestFollowing,
} from "../../kernels/nest.ts";
import type { MapLaunch } from "../../kernels/plans.ts";
import type { Program } from "../../kernels/program.ts";
import { KernelTemplate } from "../../kernels/template.ts";
import { sizeOf } from "../../layout/shape.ts";
import { findTransposition } from "../transposition.ts";
import { type GpuGeometry, groupSizeOf, indexBitsOf, vectorWidthFor } from "./geometry.ts";

const TILE = 32;
/** One element of padding puts a tile's columns in different banks. */
const PITCH = TILE + 1;

interface Context {
  readonly fusion: Fusion;
  readonly nest: Nest;
}

interface Share {
  readonly width: number;
  readonly spacing: number;
}

interface Variant {
  readonly program: Program;
  readonly form: NestForm;
  readonly groupSize: number;
  readonly indexBits: 32 | 64;
}

/**
 * Each thread takes `width` elements of the innermost loop, so that it has several loads in flight. They are neighbours
 * in one aligned vector, or else `spacing` apart, with the threads of a subgroup in between. Either way loads coalesce.
 */
const flat = new KernelTemplate<Variant & Share, Context>("map", (source, variant) => {
  const { program, width, spacing, groupSize } = variant;
  const { builder } = source;
  source.groupSize = groupSize;
  source.indexBits = variant.indexBits;
  const loops = new Loops(source, "loop", variant.form, ({ nest }) => nest);
  const { inner } = loops;
  const length = loops.extent(inner);
  const perRow = ceilDivide(length, width * spacing).mul(spacing);
  const item = builder.position("group").mul(groupSize).add(builder.position("thread"));

  builder.if(item.lt(perRow.mul(loops.size(inner))), () => {
    const row = inner === 0 ? builder.index(0) : item.div(perRow);
    const place = item.sub(row.mul(perRow));
    const first = spacing === 1 ? place.mul(width) : place.add(place.div(spacing).mul((width - 1) * spacing));
    const offsets = loops.locate(firstOffsets(source, loops.accessCount), row, inner);
    const element = (column: Term, aligned: boolean): void => {
      writeElement(source, program, loops.advance(offsets, inner, column), { hints: () => ({ aligned }) });
    };
    if (width === 1) {
      element(first, false);
      return;
    }
    builder.if(
      first.add((width - 1) * spacing).lt(length),
      () => builder.lanes(width, (lane) => element(first.add(lane.mul(spacing)), spacing === 1)),
      () => builder.for(first, length, spacing, (column) => element(column, false)),
    );
  });
});

/** Each group reads a square of the `staged` loads along their rows, and takes it from shared memory along the output's. */
const tiled = new KernelTemplate<Variant & { readonly staged: readonly number[] }, Context>(
  "transpose",
  (source, variant) => {
    const { program, groupSize } = variant;
    const { builder } = source;
    source.groupSize = groupSize;
    source.indexBits = variant.indexBits;
    const loops = new Loops(source, "loop", variant.form, ({ nest }) => nest);
    const [rowLoop, columnLoop] = [loops.inner - 1, loops.inner];
    const [rows, columns] = [loops.extent(rowLoop), loops.extent(columnLoop)];
    const [down, across] = [ceilDivide(rows, TILE), ceilDivide(columns, TILE)];
    const [group, thread] = [builder.position("group"), builder.position("thread")];
    const [top, left] = [group.div(across).rem(down).mul(TILE), group.rem(across).mul(TILE)];
    const plane = loops.locate(firstOffsets(source, loops.accessCount), group.div(across).div(down), rowLoop);

    const inTile = (row: Term, column: Term, visit: (offsets: Term[], cell: Term) => void): void => {
      const [y, x] = [top.add(row), left.add(column)];
      builder.if(y.lt(rows).and(x.lt(columns)), () =>
        visit(loops.advance(loops.advance(plane, rowLoop, y), columnLoop, x), column.mul(PITCH).add(row)),
      );
    };
    const [fast, slow, lines] = [thread.rem(TILE), thread.div(TILE), groupSize / TILE];
    const staged = program.direct.filter(({ access }) => variant.staged.includes(access));
    const tiles = new Map(staged.map(({ access, dtype }) => [access, builder.scratch("shared", dtype, TILE * PITCH)]));

    for (let line = 0; line < TILE; line += lines) {
      inTile(fast, slow.add(line), (offsets, cell) => {
        for (const [at, tile] of [...tiles.values()].entries()) {
          builder.store(tile, cell, builder.load(memoryOf(source, staged[at]), offsets[staged[at].access]));
        }
      });
    }
    builder.barrier();
    builder.for(slow, TILE, lines, (row) =>
      inTile(row, fast, (offsets, cell) => {
        const load = (access: number): Term | undefined => {
          const tile = tiles.get(access);
          return tile && builder.load(tile, cell);
        };
        writeElement(source, program, offsets, { load });
      }),
    );
  },
);

function shareOf({ subgroupSize }: GpuGeometry, program: Program, fusion: Fusion, nest: Nest): Share {
  // Lanes go in step, so a loop in a user's function would run as long as its slowest of many more elements.
  if (program.scatters || program.hasLoop) return { width: 1, spacing: 1 };
  const width = vectorWidthFor(program);
  const isWide = program.direct.every(
    ({ access }) => innerStrides(nest)[access] === 0 || isAligned(nest, access, fusion.accesses[access].offset, width),
  );
  const gathers = program.steps.some((step) => step.kind === "displace");
  const isSpaced = width > 1 && innerExtent(nest) >= 4 * width * subgroupSize && (!isWide || gathers);
  if (isSpaced) return { width, spacing: subgroupSize };
  return { width: isWide ? width : 1, spacing: 1 };
}

/** Made apart from the planning, so that it keeps no fusion alive. */
const launching =
  (launch: (runtime: Runtime, context: Context) => void, nest: Nest): MapLaunch =>
  (runtime, fusion) =>
    launch(runtime, { fusion, nest });

export function planMap(geometry: GpuGeometry, fusion: Fusion, program: Program): MapLaunch {
  const size = sizeOf(fusion.shape);
  const work = size * program.cost;
  const groupSize = groupSizeOf(geometry);
  const indexBits = indexBitsOf(fusion);
  const nest = nestFollowing(fusion.shape, fusion.accesses, program.scatters ? undefined : program.target);

  const tilesThatFit = groupSize < TILE ? 0 : Math.floor(geometry.sharedBytes / (TILE * PITCH * program.widestBytes));
  const transposition = findTransposition(program, nest, tilesThatFit);
  if (transposition) {
    const { nest, staged } = transposition;
    const [rows, columns] = nest.extents.slice(-2);
    const groups = (size / rows / columns) * Math.ceil(rows / TILE) * Math.ceil(columns / TILE);
    return launching(tiled.prepare({ program, form: formOf(nest), groupSize, indexBits, staged }, groups, work), nest);
  }
  const { width, spacing } = shareOf(geometry, program, fusion, nest);
  const items = (size / innerExtent(nest)) * Math.ceil(innerExtent(nest) / width / spacing) * spacing;
  const variant = { program, form: formOf(nest), groupSize, indexBits, width, spacing };
  return launching(flat.prepare(variant, Math.ceil(items / groupSize), work), nest);
}
