import { basename } from "node:path";
import type { Entry } from "./entries.ts";

/** Each section's title, and the source files or namespaces that it lists. */
const SECTIONS = {
  "Making arrays": ["constructors"],
  "Elementwise functions": ["elementwise-functions"],
  "Products, reductions and views": ["functions"],
  "Joining, splitting and rearranging": ["manipulation"],
  "Scans, masks and indices": ["scans"],
  "Sorting, searching and counting": ["sorting"],
  Statistics: ["statistics"],
  "Numerical routines": ["scripts"],
  "Random numbers": ["random"],
  Files: ["files"],
  "Compiled functions and kernels": ["compiled"],
  "Jobs of several processes": ["distributed"],
  "Devices and inspection": ["index", "device", "registry", "stats", "profile"],
  Errors: ["errors"],
};

const INTRODUCTION = `# Reference

Every export of \`lanewise\`. \`pnpm reference\` writes this page from the doc comments, so edit those. Wherever a function
takes an array, it takes numbers, nested lists and typed arrays too. [Arrays](arrays.md) has the rules that all share.`;

const code = (text: string) => `\`${text}\``;

/** Whether one list of parameters is another with optional ones after it. */
function extend(longer: string, shorter: string): boolean {
  const rest = longer.startsWith(`${shorter}, `) ? longer.slice(shorter.length).split(", ").slice(1) : [];
  return rest.length > 0 && rest.every((parameter) => parameter.endsWith("?"));
}

function callsOf({ name, calls }: Entry, prefix: string): string {
  const longest = calls.filter((call) => !calls.some((other) => extend(other, call)));
  if (longest.length === 0) return code(prefix + name);
  return longest.map((call) => code(`${prefix}${name}(${call})`)).join("<br>");
}

function table(entries: readonly Entry[], prefix = ""): string[] {
  const rows = entries.map((entry) => {
    const others = entry.options.map(code).filter((option) => !entry.comment.includes(option));
    const title = others.length < entry.options.length ? "Other options" : "Options";
    const options = others.length > 0 ? ` ${title}: ${others.join(", ")}.` : "";
    return `| ${callsOf(entry, prefix)} | ${(entry.comment + options).replaceAll("|", "\\|")} |`;
  });
  return rows.length > 0 ? [["| Name | Meaning |", "| --- | --- |", ...rows].join("\n")] : [];
}

const isGroup = ({ members }: Entry) => members.some((member) => member.comment);

/** A namespace, a class or an interface, with its members. */
function group({ name, kind, comment, bases, members }: Entry): string[] {
  const prefix = kind === "namespace" ? `${name}.` : "";
  const inherited = bases.length > 0 ? ` It extends ${bases.map(code).join(" and ")}.` : "";
  const inner = members.filter(isGroup).flatMap((member) => group({ ...member, name: prefix + member.name }));
  const single = members.filter((member) => !isGroup(member));
  // A class that has an array's methods lists them, and leaves their meanings to the array.
  const isBorrowed = (member: Entry) =>
    kind === "class" && (!member.comment || basename(member.file) === "elementwise.ts");
  const borrowed = single.filter(isBorrowed).map((member) => code(member.name));
  const list = borrowed.length > 0 ? [`These are as an array's: ${borrowed.join(", ")}.`] : [];
  const own = single.filter((member) => !isBorrowed(member));
  return [`### ${code(name)}`, (comment + inherited).trim(), ...table(own, prefix), ...list, ...inner];
}

function section(title: string, entries: readonly Entry[]): string[] {
  if (entries.length === 0) return [];
  const single = entries.filter((entry) => !isGroup(entry));
  return [`## ${title}`, ...table(single), ...entries.filter(isGroup).flatMap(group)];
}

function arraySection(array: Entry, entries: readonly Entry[]): string[] {
  const isFunction = ({ name }: Entry) => entries.some((entry) => entry.name === name && entry.kind === "function");
  const names = (members: readonly Entry[]) => members.map(({ name }) => code(name)).join(", ");
  const own = array.members.filter((member) => !isFunction(member));
  const updates = own.filter(({ name, comment }) => !comment && /.Assign$/.test(name));
  return [
    "## `NDArray`",
    array.comment,
    ...table(
      own.filter(({ comment }) => comment),
      "x.",
    ),
    `These write their result into the array, as NumPy's \`+=\` and its family do: ${names(updates)}.`,
    `These functions are methods too, with the array as their first argument: ${names(array.members.filter(isFunction))}.`,
  ];
}

export function pageOf(entries: readonly Entry[]): string {
  const array = entries.find(({ name }) => name === "NDArray") as Entry;
  const values = entries.filter((entry) => entry.kind !== "type" && entry !== array);
  const isFrom = (files: string[]) => (entry: Entry) =>
    files.includes(entry.kind === "namespace" ? entry.name : basename(entry.file, ".ts"));
  const blocks = [
    INTRODUCTION,
    ...arraySection(array, entries),
    ...Object.entries(SECTIONS).flatMap(([title, files]) => section(title, values.filter(isFrom(files)))),
    ...section(
      "Other exports",
      values.filter((entry) => !isFrom(Object.values(SECTIONS).flat())(entry)),
    ),
    ...section(
      "Types",
      entries.filter(({ kind }) => kind === "type").sort((a, b) => (a.name < b.name ? -1 : 1)),
    ),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
