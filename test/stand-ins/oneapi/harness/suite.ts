import { readFileSync } from "node:fs";
import { judgeScenarios, prepareStandIn } from "../../common/harness.ts";
import { bindLoader, type Loader } from "./bindings.ts";
import { Session } from "./session.ts";

/** Loads a private copy of the stand-in, whose violations do not count against an enclosing run. */
export function useStandIn() {
  const folder = prepareStandIn("oneapi");
  let loader: Loader | undefined;

  function load(): Loader {
    for (const [, name, value] of readFileSync(`${folder}/environment`, "utf8").matchAll(/^export (\w+)=(.*)$/gm)) {
      process.env[name] = value.replaceAll(/\\(.)/g, "$1");
    }
    return bindLoader(`${folder}/libze_loader.so.1`);
  }

  return judgeScenarios("oneAPI", folder, () => {
    loader ??= load();
    return new Session(loader);
  });
}
