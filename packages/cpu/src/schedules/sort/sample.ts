import type { Term } from "@lanewise/compiler";

export const LEAST_SAMPLE = 32;
export const MOST_SAMPLE = 1024;

/** How many of `size` items to sample, and about how far a rank in that sample strays from where it is expected. */
export function samplingOf(size: Term): { count: Term; deviation: Term } {
  const { builder } = size;
  const [count, deviation] = [LEAST_SAMPLE, 3].map((start) => builder.variable(builder.index(start)));
  builder.while(
    () => count.get().mul(64).lt(size).and(count.get().lt(MOST_SAMPLE)),
    () => {
      count.set(count.get().mul(2));
      deviation.set(deviation.get().mul(3).div(2));
    },
  );
  return { count: count.get(), deviation: deviation.get() };
}

/** Draws one position from anywhere in each of `count` stretches, so that no period in the data can bias the sample. */
export function drawSample(size: Term, count: Term, take: (at: Term, position: Term) => void): void {
  const { builder } = size;
  const spacing = size.div(count);
  const random = builder.variable(size.to("uint32"));
  builder.for(0, count, 1, (at) => {
    random.set(random.get().mul(1664525).add(1013904223));
    const within = random.get().shr(16).to("int64").mul(spacing.to("int64")).shr(16).to("index");
    take(at, at.mul(spacing).add(within));
  });
}
