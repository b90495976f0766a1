import { cpSync, existsSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { INSTALL_TIMEOUT, newProject, PROGRAM_RESULTS, ROOT, run } from "./user.ts";

const scratch = mkdtempSync(join(tmpdir(), "lanewise-package-"));
afterAll(() => rmSync(scratch, { recursive: true }), INSTALL_TIMEOUT);

async function tarball(): Promise<string> {
  const [{ filename }] = JSON.parse(await run(ROOT, "npm", "pack", "--json", "--pack-destination", scratch));
  return join(scratch, filename);
}

/** A repository of the working tree, so that changes are tested before they are committed. */
async function gitUrl(): Promise<string> {
  const repository = join(scratch, "repository");
  const files = await run(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  for (const file of files.split("\0")) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(repository, file));
  }
  const settings = ["user.name=Test", "user.email=test@example.com", "commit.gpgSign=false"];
  await run(repository, "git", "init");
  await run(repository, "git", "add", ".");
  await run(repository, "git", ...settings.flatMap((setting) => ["-c", setting]), "commit", "--message=Snapshot");
  return `git+${pathToFileURL(repository)}`;
}

describe.each([
  { from: "its tarball", source: tarball },
  { from: "a git URL", source: gitUrl },
])("installed from $from", ({ source }) => {
  const project = join(scratch, source.name);

  beforeAll(async () => {
    newProject(project);
    await run(project, "npm", "install", "--prefer-offline", await source());
  }, INSTALL_TIMEOUT);

  test("the library computes, exchanges with ndarray, and keeps its class names", async () => {
    expect(JSON.parse(await run(project, process.execPath, "program.js"))).toEqual(PROGRAM_RESULTS);
  });

  test("the command reports the CPU", async () => {
    const { devices } = JSON.parse(await run(project, "node_modules/.bin/lanewise", "doctor", "--json"));
    expect(devices).toContainEqual(expect.objectContaining({ kind: "cpu" }));
  });

  test("the types pass a strict check, and refuse a wrong dtype", async () => {
    // Inferred types that get spelt out in the declarations can keep a user's compiler busy for minutes.
    expect(statSync(join(project, "node_modules/lanewise/dist/index.d.ts")).size).toBeLessThan(2 ** 20);
    const compiler = join(ROOT, "node_modules/typescript/bin/tsc");
    expect(
      await run(project, process.execPath, compiler, "--noEmit", "--strict", "--module", "nodenext", "types.ts"),
    ).toBe("");
  });
});
