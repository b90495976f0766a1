import { KernelTemplate, type SearchJob, type SortingSchedules, writeSearch } from "@lanewise/core";
import { type CpuGeometry, vectorLoop, widthFor } from "../vectors.ts";
import { itemVariantOf } from "./items.ts";
import { mergeSort } from "./merge-sort.ts";
import { MOST_RANKS, quickselect } from "./quickselect.ts";
import { shortlist, suitsShortlist } from "./shortlist.ts";
import { orderZeros } from "./zeros.ts";

const QUERIES_PER_TASK = 2 ** 12;
/** Rows of up to this many vectors are sorted as quickly as they are partitioned. */
const QUICKLY_SORTED_VECTORS = 64;

const search = new KernelTemplate<Pick<SearchJob, "dtype"> & { width: number }, SearchJob>(
  "search",
  (source, variant) => {
    const { builder } = source;
    const begin = builder.position("group").mul(QUERIES_PER_TASK);
    const end = begin.add(QUERIES_PER_TASK).min(source.index("count", (job) => job.output.size));
    vectorLoop(builder, variant, [begin, end], (at) => writeSearch(source, variant.dtype, at));
  },
);

export const sortingSchedules = (geometry: CpuGeometry): SortingSchedules => ({
  sort(runtime, job) {
    (suitsShortlist(job) ? shortlist : mergeSort)(runtime, itemVariantOf(geometry, job), job);
    if (job.keepsZeroOrder) orderZeros(geometry, runtime, job);
  },
  partition(runtime, job, ranks) {
    const variant = itemVariantOf(geometry, job);
    if (ranks.length > MOST_RANKS || suitsShortlist(job) || job.length <= QUICKLY_SORTED_VECTORS * variant.width)
      return false;
    quickselect(runtime, variant, job, ranks);
    return true;
  },
  search(runtime, job) {
    const { size } = job.output;
    // Many lanes keep many loads under way, and each step of a search waits for one.
    const variant = { dtype: job.dtype, width: widthFor(geometry, 2) };
    search.launch(runtime, variant, job, Math.ceil(size / QUERIES_PER_TASK), 4 * size * Math.log2(job.length + 2));
  },
});
