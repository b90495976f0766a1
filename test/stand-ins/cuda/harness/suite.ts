import { judgeScenarios, prepareStandIn } from "../../common/harness.ts";
import { bindDriver, type Driver } from "./bindings.ts";
import { Session } from "./session.ts";

/**
 * Loads a private copy of the stand-in, whose violations do not count against an enclosing run. Scenarios also get what
 * `bindLibrary` finds in the stand-in's folder.
 */
export function useStandIn<Library = undefined>(bindLibrary?: (folder: string) => Library) {
  type Scenario<Result> = (session: Session, library: Library) => Result | Promise<Result>;
  const folder = prepareStandIn("cuda");
  let driver: Driver;
  let library: Library;
  const { clean, faulty } = judgeScenarios("CUDA", folder, () => {
    driver ??= bindDriver(`${folder}/libcuda.so.1`);
    library ??= bindLibrary?.(folder) as Library;
    return new Session(driver);
  });
  return {
    clean: <Result>(scenario: Scenario<Result>) => clean((session) => scenario(session, library)),
    faulty: (message: RegExp, scenario: Scenario<unknown>) => faulty(message, (session) => scenario(session, library)),
  };
}
