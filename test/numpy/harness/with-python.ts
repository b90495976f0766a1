import { describe, type TestContext, test } from "vitest";
import { NO_PYTHON, PYTHON } from "./python.ts";

/** Defines tests that need Python. Without it they are a skip, and in CI a failure. */
export function describeWithPython(title: string, define: () => void): void {
  describe(title, () => {
    if (PYTHON) return define();
    test("Python is unavailable", (context: TestContext) => {
      if (!process.env.CI) context.skip(NO_PYTHON);
      throw new Error(NO_PYTHON);
    });
  });
}
