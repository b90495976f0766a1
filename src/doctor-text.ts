import { basename, dirname } from "node:path";
import { type Diagnosis, LIBRARY_LIST, type MissingLibrary } from "./doctor.ts";

const LABEL_WIDTH = 11;

const distinct = (texts: string[]): string => [...new Set(texts)].join(", ");

/** Names and folders are listed apart, since most names are tried in every folder. */
function searchLines({ setting, searched }: MissingLibrary): string[] {
  if (setting) return [`Not looked for elsewhere, since ${setting}.`];
  const candidates = searched.map(({ candidate }) => candidate);
  const isPackage = (candidate: string): boolean => candidate.startsWith("@");
  const placeOf = (candidate: string): string => {
    if (isPackage(candidate)) return "node_modules";
    return candidate.includes("/") ? dirname(candidate) : "the loader's path";
  };
  return [
    `Looked for: ${distinct(candidates.map((candidate) => (isPackage(candidate) ? candidate : basename(candidate))))}`,
    `Looked in: ${distinct(candidates.map(placeOf))}`,
    ...searched.flatMap(({ candidate, refusal }) => (refusal ? [`Passed over ${candidate}: ${refusal}`] : [])),
  ];
}

export function formatDiagnosis(found: Diagnosis): string {
  const notes = (id: string): string =>
    `${id === "cpu" ? `, ${found.threads} thread${found.threads === 1 ? "" : "s"}` : ""}${id === found.defaultDevice ? " (default)" : ""}`;
  const libraries = LIBRARY_LIST.flatMap(([name, { title }]) => {
    const [report, missing] = [found[name], found.missing[name]];
    if (report) return [[title, `${report.version}  ${report.path}`]];
    if (missing?.setting?.endsWith("=none")) return [[title, `off, since ${missing.setting}. Unset that to use it.`]];
    return missing ? [[title, `not found. ${missing.advice}`], ...searchLines(missing).map((line) => ["", line])] : [];
  });
  const { cache } = found;
  const fault = cache?.whyUnwritable ? `. Nothing can be added: ${cache.whyUnwritable}` : "";
  const rows = [
    ...found.devices.map(({ id, name }) => [id, name + notes(id)]),
    ...Object.entries(found.absent).map(([kind, reason]) => [kind, `none. ${reason}`]),
    ["Addon", found.addon ?? "not found"],
    ...libraries,
    ["Cache", cache ? `${cache.kernels} kernels in ${cache.path}${fault}` : "off"],
    ...found.problems.map((problem) => ["Problem", problem]),
  ];
  return rows.map(([label, text]) => `${label.padEnd(LABEL_WIDTH)}${text}`).join("\n");
}
