import type { Input, Term } from "@lanewise/compiler";
import type { Nest, NestForm } from "./nest.ts";
import type { Source } from "./template.ts";

/** A stretch of one loop: `offsets` are those of its coordinate 0, and `first` is that element's flat number. */
export interface Run {
  readonly offsets: Term[];
  readonly begin: Term;
  readonly end: Term;
  readonly first: Term;
}

export const ceilDivide = (count: Term, unit: Input): Term => count.add(unit).sub(1).div(unit);

/** A nest as a kernel sees it. `offsets` always lists where each access is. */
export class Loops<Context> {
  readonly rank: number;
  readonly accessCount: number;
  private readonly source: Source<Context>;
  private readonly name: string;
  private readonly form: NestForm;
  private readonly nestOf: (context: Context) => Nest;

  constructor(source: Source<Context>, name: string, form: NestForm, nestOf: (context: Context) => Nest) {
    this.source = source;
    this.name = name;
    this.form = form;
    this.nestOf = nestOf;
    this.rank = form[0];
    this.accessCount = (form.length - 1) / this.rank;
  }

  get inner(): number {
    return this.rank - 1;
  }

  extent(loop: number): Term {
    const { nestOf } = this;
    return this.source.index(`${this.name}Extent${loop}`, (context) => nestOf(context).extents[loop]);
  }

  /** How many rounds the outermost `depth` loops make together. */
  size(depth = this.rank): Term {
    return depth === 0 ? this.source.builder.index(1) : this.size(depth - 1).mul(this.extent(depth - 1));
  }

  stride(loop: number, access: number): Term {
    const { nestOf } = this;
    const known = this.form[1 + loop * this.accessCount + access];
    if (known < 2) return this.source.builder.index(known);
    return this.source.index(`${this.name}Stride${loop}_${access}`, (context) => nestOf(context).strides[loop][access]);
  }

  advance(offsets: Term[], loop: number, steps: Term): Term[] {
    return offsets.map((offset, access) => offset.add(steps.mul(this.stride(loop, access))));
  }

  /** Goes to the element with this flat number within the outermost `depth` loops. */
  locate(offsets: Term[], flat: Term, depth = this.rank): Term[] {
    if (depth <= 1) return depth === 0 ? offsets : this.advance(offsets, 0, flat);
    const extent = this.extent(depth - 1);
    const outer = flat.div(extent);
    return this.advance(this.locate(offsets, outer, depth - 1), depth - 1, flat.sub(outer.mul(extent)));
  }

  /** Walks a range of flat numbers within the outermost `depth` loops, as runs of the last. It divides only at the start. */
  walk(offsets: Term[], begin: Term, end: Term, visit: (run: Run) => void, depth = this.rank): void {
    const { builder } = this.source;
    if (depth === 1) {
      visit({ offsets, begin, end, first: builder.index(0) });
      return;
    }
    const extent = this.extent(depth - 1);
    const visitRows = (rows: Run): void =>
      builder.for(rows.begin, rows.end, 1, (row) => {
        const first = rows.first.add(row).mul(extent);
        const range = { begin: begin.sub(first).max(0), end: end.sub(first).min(extent) };
        visit({ offsets: this.advance(rows.offsets, depth - 2, row), ...range, first });
      });
    this.walk(offsets, begin.div(extent), ceilDivide(end, extent), visitRows, depth - 1);
  }
}
