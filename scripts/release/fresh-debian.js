// Tries the release, and a clone of HEAD, in minimal Debian trees. It needs root, debootstrap and the network.
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { program } from "commander";
import { attempt, ROOT, run } from "../commands.js";

program
  .argument("[filters...]", "for the clone's `npm test`")
  .option("--keep <folder>", "leave the trees here, and reuse the bare one")
  .option("--only <part>", "tarballs or clone")
  .parse();
const { keep, only } = program.opts();
const folder = keep ? resolve(keep) : mkdtempSync(join(tmpdir(), "lanewise-debian-"));
if (!keep) process.on("exit", () => rmSync(folder, { recursive: true }));

// Of this machine's settings, only how it reaches the network.
const { NODE_EXTRA_CA_CERTS: certificates } = process.env;
const network = Object.entries(process.env).filter(([name]) => /^(https?|no)_proxy$/i.test(name));
const SETTINGS = [
  ...["HOME=/root", "PATH=/usr/local/bin:/usr/sbin:/usr/bin", ...network.map((setting) => setting.join("="))],
  ...(certificates ? ["NODE_EXTRA_CA_CERTS=/etc/network-certificates.pem"] : []),
];

/** `TREE.enter COMMAND` runs a command in the tree. Its mounts are its own, and end with it. */
const entrance = (tree) => `#!/bin/sh
exec unshare --mount sh -ec '
  for folder in proc sys dev; do mount --rbind "/$folder" "$0/$folder"; done
  mount --rbind "$0" "$0" && cd "$0" && pivot_root . mnt && umount --lazy /mnt
  exec chroot . env -i ${SETTINGS.join(" ")} sh -ec "$1"' "${tree}" "$1"
`;

function treeWithNode(name) {
  const [bare, tree] = [join(folder, "base"), join(folder, name)];
  if (!existsSync(bare)) {
    console.log("Running debootstrap…");
    mkdirSync(folder, { recursive: true });
    run(["debootstrap", "--variant=minbase", "bookworm", bare]);
  }
  rmSync(tree, { recursive: true, force: true });
  run(["cp", "--archive", bare, tree]);
  // What nodejs.org's archive holds.
  for (const path of ["bin/node", "bin/npm", "bin/npx", "include/node", "lib/node_modules/npm"]) {
    const source = join(dirname(process.execPath), "..", path);
    cpSync(source, join(tree, "usr/local", path), { recursive: true, verbatimSymlinks: true });
  }
  cpSync("/etc/hosts", join(tree, "etc/hosts"), { dereference: true });
  if (certificates) cpSync(certificates, join(tree, "etc/network-certificates.pem"), { dereference: true });
  writeFileSync(`${tree}.enter`, entrance(tree), { mode: 0o755 });
  return tree;
}

function inside(tree, command) {
  console.log(`\n$ ${command}`);
  const { ok, status } = attempt([`${tree}.enter`, command], { stdio: "inherit" });
  if (!ok) process.exit(status);
}

// Without libLLVM there is no assembly to show, and the example would only have warned.
const SIMD_CHECK = `import { match } from "node:assert";
import * as lw from "lanewise";
const x = lw.ones([4096], { dtype: "float32" }).eval();
match(lw.explain(x.multiply(x), { target: "asm" }), /mulps|fmul\\s+v\\d+\\.4s/);
console.log("The kernel has SIMD instructions.");`;

function tryTarballs() {
  const tree = treeWithNode("tarballs");
  const project = join(tree, "project");
  cpSync(join(ROOT, "release"), join(tree, "release"), { recursive: true });
  mkdirSync(project);
  writeFileSync(
    join(project, "example.mjs"),
    /```js\n(.*?)```/s.exec(readFileSync(join(ROOT, "README.md"), "utf8"))[1],
  );
  writeFileSync(join(project, "simd.mjs"), SIMD_CHECK);
  const tarballs = readdirSync(join(tree, "release")).map((name) => `/release/${name}`);
  for (const flag of ["--ignore-scripts", "--ignore-scripts=false"]) {
    inside(tree, `cd /project; rm -rf node_modules package*.json; npm install ${flag} ${tarballs.join(" ")}`);
    inside(tree, "cd /project; npx lanewise doctor; node example.mjs; node simd.mjs");
  }
}

function tryClone() {
  const tree = treeWithNode("clone");
  run(["git", "clone", "--bare", "--no-local", ROOT, join(tree, "lanewise.git")]);
  inside(tree, "apt-get update -qq; apt-get install -qqy --no-install-recommends git g++ >/dev/null 2>&1");
  inside(tree, "git clone /lanewise.git /lanewise; cd /lanewise; npm start");
  inside(tree, `cd /lanewise; npm test -- ${program.args.join(" ")}`);
}

if (only !== "clone") tryTarballs();
if (only !== "tarballs") tryClone();
