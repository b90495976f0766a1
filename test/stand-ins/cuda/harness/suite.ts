import { judgeScenarios, prepareStandIn } from "../../common/harness.ts";
import { bindCublas, bindDriver, type Cublas, type Driver } from "./bindings.ts";
import { Session } from "./session.ts";

type Scenario<Result> = (session: Session, cublas: Cublas) => Result | Promise<Result>;

/** Loads a private copy of the stand-in, whose violations do not count against an enclosing run. */
export function useStandIn() {
  const folder = prepareStandIn("cuda");
  let driver: Driver;
  let cublas: Cublas;
  const { clean, faulty } = judgeScenarios("CUDA", folder, () => {
    driver ??= bindDriver(`${folder}/libcuda.so.1`);
    cublas ??= bindCublas(`${folder}/libcublas.so.13`);
    return new Session(driver);
  });
  return {
    clean: <Result>(scenario: Scenario<Result>) => clean((session) => scenario(session, cublas)),
    faulty: (message: RegExp, scenario: Scenario<unknown>) => faulty(message, (session) => scenario(session, cublas)),
  };
}
