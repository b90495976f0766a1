import { judgeScenarios, prepareStandIn } from "../../common/harness.ts";
import { bindRuntime, type Runtime, Session } from "./session.ts";

/** Loads a private copy of the stand-in, whose violations do not count against an enclosing run. */
export function useStandIn() {
  const folder = prepareStandIn("metal");
  let runtime: Runtime | undefined;
  return judgeScenarios("Metal", folder, () => {
    runtime ??= bindRuntime(folder);
    return new Session(runtime);
  });
}
