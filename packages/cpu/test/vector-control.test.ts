import { Builder, findLlvm, HostCompiler, lower } from "@lanewise/compiler";
import { expect, test } from "vitest";
import { NativeDriver } from "../src/native-driver.ts";

const llvm = findLlvm();

function collatzSteps(start) {
  let steps = 0;
  for (let n = start; n > 1; n = n % 2 ? 3 * n + 1 : n / 2) steps++;
  return steps;
}

test.runIf(llvm || process.env.CI)("loops and branches that differ between lanes give each lane its own answer", () => {
  const b = new Builder();
  const output = b.bufferParameter("int32");
  b.lanes(8, (lane) => {
    const at = b.position("group").mul(8).add(lane);
    const [n, total] = [b.variable(at.to("int32")), b.variable(b.constant("int32", 0))];
    b.while(
      () => n.get().gt(1),
      () => {
        b.if(
          n.get().and(1).eq(1),
          () => n.set(n.get().mul(3).add(1)),
          () => n.set(n.get().shr(1)),
        );
        total.set(total.get().add(1));
      },
    );
    // The divisor is zero in lanes that are not running.
    const rounds = at.rem(5);
    b.for(0, rounds, 1, () => total.set(total.get().add(b.index(1200).div(rounds).to("int32"))));
    b.store(output, at, total.get());
  });

  const driver = new NativeDriver(new HostCompiler(llvm));
  const results = new Int32Array(64);
  const memory = driver.allocate(results.byteLength);
  driver.launch(driver.load(lower(b.finish("collatz"))), [memory], 8, Infinity);
  driver.download(memory, 0, new Uint8Array(results.buffer));
  expect([...results]).toEqual(Array.from(results, (_, at) => collatzSteps(at) + (at % 5 ? 1200 : 0)));
});
