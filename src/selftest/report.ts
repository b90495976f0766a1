import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { homedir, release, tmpdir, userInfo } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

/** What a bug report needs to know of the software. `script` is the command's own file. */
export function describeSystem(script: string) {
  const manifest = JSON.parse(readFileSync(new URL("../package.json", pathToFileURL(script)), "utf8"));
  return {
    lanewise: manifest.version as string,
    node: process.version,
    system: `${process.platform} ${release()} ${process.arch}`,
    settings: Object.fromEntries(Object.entries(process.env).filter(([name]) => name.startsWith("LANEWISE_"))),
  };
}

/** In a container, the user may have no account. */
function ofAccount(read: () => string): string | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Matches any of the texts, except inside a longer word. */
function anyOf(texts: (string | undefined)[]): RegExp {
  const choices = texts
    .filter((text): text is string => text !== undefined && text.length > 1)
    .sort((a, b) => b.length - a.length)
    .map((text) => text.replace(/[^\w\s]/g, "\\$&"));
  return new RegExp(`(?<![A-Za-z0-9])(?:${choices.join("|") || "(?!)"})(?![A-Za-z0-9])`, "g");
}

/** Reports get posted in public, so the home folder and the user's name are taken out. */
function anonymised(report: object): string {
  const homes = anyOf([ofAccount(homedir), ofAccount(() => userInfo().homedir)]);
  const names = anyOf([ofAccount(() => userInfo().username), process.env.USER, process.env.SUDO_USER]);
  const redact = (key: string, value: unknown): unknown =>
    typeof value === "string" && key !== "name" ? value.replace(homes, "~").replace(names, "<user>") : value;
  return `${JSON.stringify(report, redact, 2)}\n`;
}

/** Gives the path written, which is a temporary one if `path` cannot be. */
export function writeReport(path: string, report: object): string {
  const text = anonymised(report);
  try {
    writeFileSync(path, text);
    return resolve(path);
  } catch (error) {
    console.error(`selftest: cannot write ${path}: ${(error as Error).message}`);
    const elsewhere = join(mkdtempSync(join(tmpdir(), "lanewise-")), "selftest.json");
    writeFileSync(elsewhere, text);
    return elsewhere;
  }
}
