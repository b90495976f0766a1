import { spawnSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";

const at = (path) => fileURLToPath(new URL(path, import.meta.url));
const PYTHON_PREFIX = at("../.cache/bench-python");
const CONDA_PACKAGES = ["python=3.12", "numpy", "scipy", "jax", "jaxlib=*=cpu*", "pytorch-cpu", "numba"];

// A side has a `command` that measures it, and may have a `start`: a whole program that prints sum([1, 2, 3] + 1).
// One with `suites` takes part only in those.

const javascript = (name, folder, file, start) => ({
  name,
  folder: at(folder),
  command: [process.execPath, file],
  start: start && [process.execPath, "--input-type=module", "--eval", start],
});

export const OURS = {
  hasSettings: true,
  ...javascript(
    "lanewise",
    ".",
    "lanewise.js",
    `import * as lw from "lanewise"; console.log(lw.array([1, 2, 3]).add(1).sum().item())`,
  ),
};

const javascriptPeer = (name, start) => ({
  ...javascript(name, "peers", `${name}.js`, start),
  group: "JavaScript",
  suites: ["arrays"],
  install: installJavaScriptPeers,
});

/** The peers on a kind of device. The first is the one that results are checked against. */
export function peersOn(kind, interpreter) {
  // On a GPU, the machine's own Python has the builds that fit its driver.
  const isOwnPython = !interpreter && kind !== "cuda";
  const program = isOwnPython ? `${PYTHON_PREFIX}/bin/python` : (interpreter ?? "python3");
  const python = (name, group, start) => ({
    name,
    group,
    folder: at("peers"),
    command: [program, `${name.replace("-", "_")}_side.py`],
    start: start && [program, "-c", start],
    install: isOwnPython ? installPythonPeers : undefined,
  });
  const startOf = (module) => `import ${module} as xp; print((xp.asarray([1, 2, 3]) + 1).sum().item())`;
  const torchStart = `import torch; print((torch.tensor([1, 2, 3], device="${kind}") + 1).sum().item())`;

  if (kind === "cuda") {
    return [
      python("cupy", "eager", startOf("cupy")),
      python("torch", "eager", torchStart),
      python("jax", "compiled", startOf("jax.numpy")),
      python("torch-compiled", "compiled"),
    ];
  }
  return [
    python("numpy", undefined, startOf("numpy")),
    python("jax", undefined, startOf("jax.numpy")),
    python("torch", undefined, torchStart),
    python("numba"),
    python("scipy"),
    javascriptPeer("numpy-ts", `import * as np from "numpy-ts"; console.log(np.array([1, 2, 3]).add(1).sum())`),
    javascriptPeer(
      "jax-js",
      `import { init, numpy } from "@jax-js/jax"; await init("wasm"); console.log(numpy.array([1, 2, 3]).add(1).sum().item())`,
    ),
    javascriptPeer(
      "tfjs",
      `import tf from "@tensorflow/tfjs-core"; import "@tensorflow/tfjs-backend-wasm"; await tf.setBackend("wasm");
       console.log(tf.sum(tf.add([1, 2, 3], 1)).arraySync())`,
    ),
    javascriptPeer(
      "ndarray-ops",
      `import ndarray from "ndarray"; import ops from "ndarray-ops"; console.log(ops.sum(ops.addseq(ndarray([1, 2, 3]), 1)))`,
    ),
    { ...javascriptPeer("plain-js"), install: undefined },
  ];
}

function installPythonPeers() {
  installInto(PYTHON_PREFIX, [
    "micromamba",
    "create",
    "-qy",
    "-p",
    PYTHON_PREFIX,
    "-c",
    "conda-forge",
    ...CONDA_PACKAGES,
  ]);
}

function installJavaScriptPeers() {
  installInto(at("peers/node_modules"), [
    "npm",
    "install",
    "--no-package-lock",
    "--ignore-scripts",
    "--loglevel=error",
  ]);
}

function installInto(folder, [program, ...parameters]) {
  if (existsSync(folder)) return;
  console.error(`Installing peers: ${program} ${parameters.join(" ")}`);
  const { status, error } = spawnSync(program, parameters, { cwd: at("peers"), stdio: ["ignore", 2, 2] });
  if (status === 0) return;
  rmSync(folder, { recursive: true, force: true });
  console.error(`Could not install them${error ? `, as there is no ${program}` : ""}. See also --python.`);
}
