import { run } from "../commands.js";

// What the smallest Debian has, since apt and dpkg use them.
const IN_EVERY_DEBIAN = /^(ld-linux.*|lib(c|m|dl|pthread|gcc_s|stdc\+\+|z|zstd))\.so/;
const IN_MACOS = /^\/usr\/lib\//;

const captures = (text, pattern) => [...text.matchAll(pattern)].map(([, capture]) => capture);
const newest = (versions) => versions.sort((a, b) => a.localeCompare(b, "en", { numeric: true })).at(-1);

/** The libraries that a binary loads which a bare system lacks, and the oldest system that it runs on. */
export function needsOf(binary) {
  if (process.platform === "darwin") {
    const commands = run(["otool", "-l", binary]);
    const loaded = captures(commands, /cmd LC_LOAD_DYLIB\n.*\n\s*name (\S+)/g);
    return {
      foreign: loaded.filter((path) => !IN_MACOS.test(path)),
      floor: `macOS ${newest(captures(commands, /minos (\S+)/g))}`,
    };
  }
  const headers = run(["objdump", "--private-headers", binary]);
  const version = (name) => `${name}_${newest(captures(headers, new RegExp(` ${name}_([\\d.]+)`, "g")))}`;
  return {
    foreign: captures(headers, /NEEDED\s+(\S+)/g).filter((name) => !IN_EVERY_DEBIAN.test(name)),
    floor: `${version("GLIBC")} and ${version("GLIBCXX")}`,
  };
}
