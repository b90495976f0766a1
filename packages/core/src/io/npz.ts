import { show } from "../errors.ts";
import type { Value } from "../graph/value.ts";
import { PLACEMENT, placementOf } from "../ops/creation.ts";
import { asValue } from "../ops/operand.ts";
import { checkFlag, checkOptions, isPlainObject } from "../ops/options.ts";
import { checkPath, InputFile, OutputFile } from "./files.ts";
import { readNpy, writeNpy } from "./npy.ts";
import { listMembers, locate, openMember, writeDirectory, writeMember } from "./zip.ts";

const SUFFIX = ".npy";
const MOST_NAME_BYTES = 0xffff - SUFFIX.length;

export function loadNpz(path: unknown, given?: unknown): Record<string, Value> {
  const options = checkOptions("loadNpz", given, [...PLACEMENT, "names"]);
  const placement = placementOf("loadNpz", options);
  const { names } = options;
  if (names !== undefined && !(Array.isArray(names) && names.every((name) => typeof name === "string")))
    throw new TypeError(`loadNpz: names must be a list of strings, not ${show(names)}.`);

  return InputFile.use("loadNpz", checkPath("loadNpz", path), (file) => {
    const listed = listMembers(file);
    // An archive that macOS made has a twin of each file, for its attributes.
    const isArray = ({ name }: { name: string }): boolean => name.endsWith(SUFFIX) && !name.startsWith("__MACOSX/");
    const arrays = listed.filter(isArray);
    // One that is passed over may be an array whose name is damaged.
    if (!names) for (const member of listed) if (!isArray(member)) locate(file, member);
    if (arrays.length === 0 && listed.length > 0)
      throw file.origin.refusal(`holds no .npy files, only ${show(listed.map(({ name }) => name))}.`);
    const members = new Map(arrays.map((member) => [member.name.slice(0, -SUFFIX.length), member]));
    const chosen = (names ?? [...members.keys()]).map((name) => {
      const member = members.get(name);
      if (!member) throw file.origin.refusal(`has no array ${show(name)}. It has ${show([...members.keys()])}.`);
      return [name, member] as const;
    });
    return Object.fromEntries(chosen.map(([name, member]) => [name, readNpy(...openMember(file, member), placement)]));
  });
}

export function saveNpz(givenPath: unknown, given: unknown, options?: unknown): void {
  const path = checkPath("saveNpz", givenPath);
  if (!isPlainObject(given) && !Array.isArray(given))
    throw new TypeError("saveNpz: give the arrays by name, as in saveNpz(path, { x, y }), or in a list.");
  const compressed = checkFlag("saveNpz", "compressed", checkOptions("saveNpz", options, ["compressed"]).compressed);
  const arrays = Object.entries(given).map(([key, each]) => {
    const name = Array.isArray(given) ? `arr_${key}` : key;
    if (/[\0\p{Surrogate}]/u.test(name) || Buffer.byteLength(name) > MOST_NAME_BYTES)
      throw new RangeError(
        `saveNpz: an archive cannot hold the name ${show(name)}. Use a plain one of up to ${MOST_NAME_BYTES} bytes.`,
      );
    if (name === "compressed" && typeof each === "boolean")
      throw new TypeError("saveNpz: options come after the arrays, as in saveNpz(path, { x }, { compressed: true }).");
    return [name, asValue("saveNpz", each)] as const;
  });
  OutputFile.use("saveNpz", path, (file) => {
    const members = arrays.map(([name, x]) =>
      writeMember(file, name + SUFFIX, compressed, (sink) => writeNpy(x, sink)),
    );
    writeDirectory(file, members);
  });
}
