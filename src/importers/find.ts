/** Where each tool keeps its plan, seen from a folder. */
import { join } from "pathe";
import { host } from "../host/mod.ts";
import { readText } from "../host/text_file.ts";
import { BACKLOG } from "../plan/format/paths.ts";
import { Plan } from "../plan/plan.ts";
import type { Tool } from "./model/source.ts";
import { findBacklogFolder } from "./tools/backlog_md_files.ts";

export interface Found {
  tool: Tool;
  paths: string[];
}

const TASK_MASTER_FILES = [".taskmaster/tasks/tasks.json", "tasks/tasks.json", "tasks.json"];
const BEADS_FILES = [".beads/issues.jsonl", ".beads/beads.jsonl", "issues.jsonl", "beads.jsonl"];
const RALPH_FOLDERS = [".", "scripts/ralph", "ralph", ".ralph"];
const CHECKLIST =
  /^(?:(?:to-?dos?|roadmap|tasks|backlog|@?fix_plan|(?:implementation[-_])?plan)\.(?:md|markdown)|todo)$/i;
const CHECKLIST_FOLDERS = [".", "docs", ".ralph", "tasks"];
/** Where agents and editors keep one file for each plan. */
const PLAN_FOLDERS = [
  "plans",
  "docs/plans",
  "docs/superpowers/plans",
  "docs/exec-plans/active",
  "thoughts/shared/plans",
  ".claude/plans",
  ".cursor/plans",
];

/** A folder is imported from the first of these groups that it has anything of. */
const FINDERS: Partial<Record<Tool, (folder: string) => string[]>>[] = [
  {
    "roadmap-skill": (folder) =>
      [".roadmap-skill/projects", "projects", "."]
        .flatMap((below) => pathsIn(join(folder, below), /^proj_.*\.json$/)),
    "backlog-md": (folder) => [findBacklogFolder(folder) ?? []].flat(),
    "task-master": (folder) => filesIn(folder, TASK_MASTER_FILES).slice(0, 1),
    "beads": (folder) => filesIn(folder, BEADS_FILES).slice(0, 1),
  },
  {
    "spec-kit": (folder) => /\/\.kiro(?:\/|$)/.test(folder) ? [] : listsBelow(folder, "specs"),
    "kiro": (folder) => listsBelow(folder, ".kiro/specs"),
    "openspec": (folder) =>
      ["openspec/changes/archive", "openspec/changes"].flatMap((home) => listsBelow(folder, home)),
    "ralph": (folder) =>
      RALPH_FOLDERS.map((name) => join(folder, name))
        .flatMap((home) => [home, ...pathsIn(join(home, "archive")).reverse()])
        .flatMap((run) => filesIn(run, ["prd.json"])),
  },
  {
    "checklist": (folder) =>
      CHECKLIST_FOLDERS.flatMap((place) => pathsIn(join(folder, place), CHECKLIST))
        .filter(mayHoldTasks),
  },
  {
    "checklist": (folder) =>
      [...PLAN_FOLDERS.map((place) => join(folder, place)), folder].filter(isPlanFolder)
        .flatMap((place) => pathsIn(place, /^(?!readme\.|.*template)[^.].*\.md$/i))
        .filter(mayHoldTasks),
  },
];

/** Every plan in the folder, in groups from the likeliest to be meant down. No group is empty. */
export function findSources(folder: string, only?: string): Found[][] {
  const taken = new Set<string>();
  return FINDERS.map((finders) =>
    Object.entries(finders).filter(([tool]) => tool === (only ?? tool)).flatMap(([tool, find]) => {
      const paths = find(folder).filter((path) => !taken.has(path) && taken.add(path));
      return paths.length > 0 ? { tool: tool as Tool, paths } : [];
    })
  ).filter((group) => group.length > 0);
}

export function isPlanFolder(path: string): boolean {
  return PLAN_FOLDERS.some((place) => path.endsWith(`/${place}`));
}

/** The `tasks.md` of each feature in `home`. `folder` is the repository, or any on the way down. */
function listsBelow(folder: string, home: string): string[] {
  const names = home.split("/");
  const homes = names.map((_, cut) => join(folder, ...names.slice(cut))).concat(folder)
    .filter((path) => path.endsWith(`/${home}`));
  const features = join(folder, "..").endsWith(`/${home}`) ? [folder] : [];
  return [...homes.flatMap((path) => pathsIn(path)), ...features]
    .flatMap((feature) => filesIn(feature, ["tasks.md"]));
}

/** A `BACKLOG.md` can be stepwell's, and a roadmap can be all prose. */
function mayHoldTasks(path: string): boolean {
  if (host.stat(path)?.kind !== "file") return false;
  let text;
  try {
    text = readText(path) ?? "";
  } catch {
    // Importing it will say what is wrong.
    return true;
  }
  if (!path.endsWith(`/${BACKLOG}`)) {
    return /^[ \t]*(?:[-*+•]\s|\d+[.)]\s|.{0,8}\[.?\]\s|\||#+ .*\d)/m.test(text);
  }
  return new Plan([[BACKLOG, text]]).backlog.looseTasks.length > 0;
}

function pathsIn(folder: string, pattern = /^[^.]/): string[] {
  if (host.stat(folder)?.kind !== "folder") return [];
  return host.readFolder(folder).filter(({ name }) => pattern.test(name))
    .map(({ name }) => join(folder, name)).sort();
}

function filesIn(folder: string, names: readonly string[]): string[] {
  if (host.stat(folder)?.kind !== "folder") return [];
  return names.map((name) => join(folder, name)).filter((path) => host.stat(path));
}
