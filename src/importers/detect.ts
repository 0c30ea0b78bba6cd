/** Finds out which tool a file or folder comes from, and reads it. */
import { StepwellError } from "../base/error.ts";
import { host, nativePath } from "../host/mod.ts";
import { basename, dirname, join } from "../host/path.ts";
import { readText } from "../host/text_file.ts";
import { type Backup, isBackup, readBackup } from "./backup.ts";
import {
  brokenSource,
  parseJson,
  type SourceFile,
  type SourceProject,
  type Tool,
  TOOLS,
} from "./source.ts";
import {
  findBacklogFolder,
  isBacklogTask,
  readBacklogFolder,
  readBacklogTask,
} from "./tools/backlog_md.ts";
import { isBead, readBeads } from "./tools/beads.ts";
import { isRoadmapSkill, readRoadmapSkill } from "./tools/roadmap_skill.ts";
import { isTaskMaster, readTaskMaster } from "./tools/task_master.ts";

export type Source =
  | { kind: Tool; projects: SourceProject[] }
  | { kind: "stepwell"; backup: Backup };
export type SourceKind = Source["kind"];

const TASK_MASTER_FILES = [".taskmaster/tasks/tasks.json", "tasks/tasks.json", "tasks.json"];
const BEADS_FILES = [".beads/issues.jsonl", ".beads/beads.jsonl", "issues.jsonl", "beads.jsonl"];
const WHAT_TO_NAME = "Name a roadmap-skill project file or backup, a Backlog.md folder, Task " +
  "Master's tasks.json, the issues.jsonl of beads, or a backup made by `stepwell export`.";

/** Where each tool keeps its data, seen from a folder. */
const FINDERS: Record<Tool, (folder: string) => string[]> = {
  "roadmap-skill": (folder) =>
    [".roadmap-skill/projects", "projects", "."].flatMap((below) =>
      host.readFolder(join(folder, below)).filter(({ name }) => /^proj_.*\.json$/.test(name))
        .map(({ name }) => join(folder, below, name)).sort()
    ),
  "backlog-md": (folder) => [findBacklogFolder(folder) ?? []].flat(),
  "task-master": (folder) => firstFile(folder, TASK_MASTER_FILES),
  "beads": (folder) => firstFile(folder, BEADS_FILES),
};

export function readSourceAt(path: string, from?: SourceKind): Source {
  const info = host.stat(path);
  if (!info) {
    throw new StepwellError("SOURCE_NOT_FOUND", `cannot import ${nativePath(path)}: no such path`, {
      hint: WHAT_TO_NAME,
    });
  }
  if (info.kind !== "folder") return readFile(path, from);
  const { tool, paths } = findInFolder(path, from);
  const projects = paths.flatMap((found) => {
    if (tool === "backlog-md") return named(readBacklogFolder(found), basename(dirname(found)));
    const source = readFile(found, tool);
    return source.kind === "stepwell" ? [] : source.projects;
  });
  return { kind: tool, projects };
}

export function readSource({ name, text }: SourceFile, from?: SourceKind): Source {
  const file = { name, text: text.replace(/^\uFEFF/, "") };
  const kind = from ?? kindOfText(file.text);
  if (kind === "beads") return { kind, projects: [readBeads(file)] };
  if (kind === "backlog-md") return { kind, projects: [readBacklogTask(file)] };
  if (!kind && !/^\s*[{[]/.test(file.text)) throw unknownSource(file);

  const json = parseJson(file);
  const found = kindOfJson(json);
  if (from && found && from !== found) {
    throw brokenSource(name, `it comes from ${found}, not from ${from}`, "Leave out --from.");
  }
  switch (from ?? found) {
    case "stepwell":
      return { kind: "stepwell", backup: readBackup(name, json) };
    case "roadmap-skill":
      return { kind: "roadmap-skill", projects: readRoadmapSkill(name, json) };
    case "task-master":
      return { kind: "task-master", projects: [readTaskMaster(name, json)] };
    case "beads":
      return { kind: "beads", projects: [readBeads(file)] };
    default:
      throw unknownSource(file);
  }
}

function kindOfJson(json: unknown): SourceKind | undefined {
  if (isBackup(json)) return "stepwell";
  if (isRoadmapSkill(json)) return "roadmap-skill";
  if (Array.isArray(json) && isBead(json[0]) && "issue_type" in json[0]) return "beads";
  return isTaskMaster(json) ? "task-master" : undefined;
}

function readFile(path: string, from: SourceKind | undefined): Source {
  const source = readSource({ name: nativePath(path), text: readText(path) ?? "" }, from);
  const owner = /([^/]+)\/\.(?:taskmaster|beads)\//.exec(path)?.[1];
  if (source.kind === "stepwell") return source;
  return { ...source, projects: source.projects.map((project) => named(project, owner)) };
}

/** The kinds that are not one JSON document. */
function kindOfText(text: string): SourceKind | undefined {
  if (isBacklogTask(text)) return "backlog-md";
  try {
    return isBead(JSON.parse(/\S[^\r\n]*/.exec(text)?.[0] ?? "")) ? "beads" : undefined;
  } catch {
    return undefined;
  }
}

function findInFolder(
  folder: string,
  from: SourceKind | undefined,
): { tool: Tool; paths: string[] } {
  const found = TOOLS.filter((tool) => tool === (from ?? tool))
    .map((tool) => ({ tool, paths: FINDERS[tool](folder) }))
    .filter(({ paths }) => paths.length > 0);
  const name = nativePath(folder);
  if (found.length === 1) return found[0]!;
  if (found.length > 1) {
    const tools = found.map(({ tool }) => tool);
    throw new StepwellError("AMBIGUOUS_SOURCE", `${name} holds data of ${tools.join(" and ")}`, {
      hint: `Import one at a time, as with --from ${tools[0]}.`,
    });
  }
  const hasBeads = basename(folder) === ".beads" || host.stat(join(folder, ".beads"));
  const message = `found nothing ${from ? `of ${from} ` : ""}to import in ${name}`;
  throw new StepwellError("SOURCE_NOT_FOUND", message, {
    hint: hasBeads
      ? "beads keeps its issues in a database: run `bd export -o .beads/issues.jsonl` first."
      : WHAT_TO_NAME,
  });
}

function firstFile(folder: string, names: readonly string[]): string[] {
  return names.map((name) => join(folder, name)).filter((path) => host.stat(path)).slice(0, 1);
}

function named(project: SourceProject, fallback: string | undefined): SourceProject {
  return { ...project, name: project.name ?? fallback };
}

function unknownSource({ name, text }: SourceFile): StepwellError {
  const problem = text.trim() === ""
    ? "it is empty"
    : /\.csv$/i.test(name)
    ? "CSV cannot be imported"
    : "it is in no format that stepwell reads";
  return new StepwellError("UNKNOWN_SOURCE", `cannot import ${name}: ${problem}`, {
    hint: WHAT_TO_NAME,
  });
}
