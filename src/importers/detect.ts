/** Finds out which tool a text comes from, and reads it. */
import { StepwellError } from "../base/error.ts";
import { jsonIn } from "../base/json.ts";
import { type Backup, isBackup, readBackup } from "./backup.ts";
import { planCommand, readTaskList } from "./lists/task_list.ts";
import type { Note } from "./model/notes.ts";
import {
  brokenSource,
  isListTool,
  jsonOf,
  type SourceFile,
  type SourceProject,
  type Tool,
} from "./model/source.ts";
import { isBacklogTask, readBacklogTask } from "./tools/backlog_md.ts";
import { isBead, readBeads } from "./tools/beads.ts";
import { isGitHub, readGitHub } from "./tools/github.ts";
import { isRalph, readRalph } from "./tools/ralph.ts";
import { isRoadmapSkill, readRoadmapSkill } from "./tools/roadmap_skill.ts";
import { isTaskMaster, readTaskMaster } from "./tools/task_master.ts";

export type Source =
  | { kind: Tool; projects: SourceProject[]; notes?: Note[] }
  | { kind: "stepwell"; backup: Backup };
export type SourceKind = Source["kind"];

export const WHAT_TO_NAME =
  "Name a Markdown list such as TODO.md, the folder or file of spec-kit, " +
  "Kiro, OpenSpec, Ralph, Backlog.md, Task Master, beads or roadmap-skill, the output of " +
  "`gh issue list --json` (`-` reads it from a pipe), or a backup made by `stepwell export`.";
/** `[ ] Buy clay` and `[![badge](…)` start a Markdown file. */
const OPENS_JSON = /^\s*(?:\{|\[\s*(?:[{["\d]|\]\s*$|$))/;

export function readSource(file: SourceFile, from?: SourceKind): Source {
  return refuseEmptyList(readAny(file, from), file.name);
}

/** Like `readSource`, but a list may be empty. */
export function readAny(given: SourceFile, from: SourceKind | undefined): Source {
  const file = { ...given, text: given.text.replace(/^\uFEFF/, "") };
  const { name } = file;
  const kind = from ?? kindOfText(file);
  if (kind === "beads") return { kind, projects: [readBeads(file)] };
  if (kind === "backlog-md") return { kind, projects: [readBacklogTask(file)] };
  if (isListTool(kind) || (!kind && !OPENS_JSON.test(file.text))) {
    if (!kind && !mayBeList(file)) throw unknownSource(file);
    const project = readTaskList(file, kind);
    return { kind: project.tool, projects: [project] };
  }

  const json = jsonOf(file);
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
    case "github":
      return { kind: "github", projects: readGitHub(name, json) };
    case "ralph":
      return { kind: "ralph", projects: [readRalph(name, json)] };
    default:
      // gh prints this for a repository without issues.
      if (Array.isArray(json) && json.length === 0) return { kind: "github", projects: [] };
      throw unknownSource(file);
  }
}

function kindOfJson(json: unknown): SourceKind | undefined {
  if (isBackup(json)) return "stepwell";
  if (isRalph(json)) return "ralph";
  if (isRoadmapSkill(json)) return "roadmap-skill";
  if (Array.isArray(json) && isBead(json[0]) && "issue_type" in json[0]) return "beads";
  if (isTaskMaster(json)) return "task-master";
  return isGitHub(json) ? "github" : undefined;
}

/** The kinds that are not one JSON document, lists aside. */
function kindOfText({ text }: SourceFile): SourceKind | undefined {
  if (isBacklogTask(text)) return "backlog-md";
  const json = jsonIn(/\S[^\r\n]*/.exec(text)?.[0] ?? "");
  return isBead(json) && !isGitHub(json) && !isRalph(json) ? "beads" : undefined;
}

/** YAML has bullets too, so a file of another kind needs a checkbox. */
function mayBeList({ text, path = "" }: SourceFile): boolean {
  if (text.trim() === "" || /\.(?:csv|jsonl?)$/i.test(path)) return false;
  return /\.(?:md|markdown|txt)$|^$|\/[^./]+$/i.test(path) || /\[[ xX]\]/.test(text);
}

export function refuseEmptyList(source: Source, name: string): Source {
  const [list] = source.kind !== "stepwell" && isListTool(source.kind) ? source.projects : [];
  if (!list || list.items.length > 0 || list.inPlace) return source;
  throw new StepwellError("UNKNOWN_SOURCE", `cannot import ${name}: ${list.emptyBecause}`, {
    hint: `Have an agent read it, with ${planCommand(list.name ?? "-")}. Or write each task as ` +
      "`- [ ] Buy clay`. With --from checklist, a file without checkboxes gives a task for each bullet.",
  });
}

function unknownSource({ name, text, shown = "-" }: SourceFile): StepwellError {
  const problem = text.trim() === ""
    ? "it is empty"
    : /\.csv$/i.test(name)
    ? "CSV cannot be imported"
    : "it is in no format that stepwell reads";
  return new StepwellError("UNKNOWN_SOURCE", `cannot import ${name}: ${problem}`, {
    hint: `${WHAT_TO_NAME} An agent can read any other text, with ${planCommand(shown)}.`,
  });
}
