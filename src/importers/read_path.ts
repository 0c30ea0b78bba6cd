/** Reads the file or folder that a caller names. */
import { basename, dirname, join, relative } from "pathe";
import { StepwellError } from "../base/error.ts";
import { host, nativePath } from "../host/mod.ts";
import { readText } from "../host/text_file.ts";
import { BACKLOG } from "../plan/format/paths.ts";
import type { Locale } from "../plan/format/vocabulary.ts";
import type { Folders } from "../store/plan/location.ts";
import { readAny, refuseEmptyList, type Source, type SourceKind, WHAT_TO_NAME } from "./detect.ts";
import { findSources, type Found, isPlanFolder } from "./find.ts";
import { readOwnBacklog } from "./lists/own_backlog.ts";
import { planCommand } from "./lists/task_list.ts";
import type { Note } from "./model/notes.ts";
import { isListTool, type SourceProject } from "./model/source.ts";
import { withSpecLinks } from "./spec_links.ts";
import { readBacklogFolder } from "./tools/backlog_md.ts";
import { withoutStaleRuns } from "./tools/ralph.ts";

/** The project to import into, and what the caller says of the source. */
export interface Reading extends Omit<Folders, "store"> {
  from?: SourceKind;
  locale?: Locale;
}

export function readSourceAt(path: string, reading: Reading): Source {
  const info = host.stat(path);
  if (!info) {
    throw new StepwellError("SOURCE_NOT_FOUND", `cannot import ${nativePath(path)}: no such path`, {
      hint: WHAT_TO_NAME,
    });
  }
  if (info.kind !== "folder") return refuseEmptyList(readFile(path, reading), nativePath(path));
  const [{ tool, paths }, ...others] = findInFolder(path, reading.from);
  // A spec's folder can hold a list in the manner of another tool.
  const from = isListTool(tool) ? reading.from : tool;
  const projects = paths.flatMap((found) => {
    if (tool === "backlog-md") return named(readBacklogFolder(found), basename(dirname(found)));
    const source = readFile(found, { ...reading, from });
    return source.kind === "stepwell" ? [] : source.projects;
  });
  const notes = others.map((other) => alsoFound(other, path));
  if (tool === "checklist") return withoutEmptyLists(projects, notes);
  const chosen = tool === "ralph" ? withoutStaleRuns(projects, paths) : projects;
  return { kind: tool, projects: chosen, notes };
}

function alsoFound({ tool, paths: [first] }: Found, folder: string): Note {
  const message = isPlanFolder(dirname(first!))
    ? `there are also plans in ${relative(folder, dirname(first!))}; name that folder or a file`
    : `there is also ${relative(folder, first!)}, which --from ${tool} imports`;
  return { kind: "leftOut", message };
}

/** A file that gave no task is named with its cause, and refused if no other gave one. */
function withoutEmptyLists(lists: SourceProject[], notes: Note[]): Source {
  const projects = lists.filter(({ emptyBecause }) => !emptyBecause);
  if (projects.length === 0) {
    refuseEmptyList({ kind: "checklist", projects: lists }, lists[0]?.name ?? "");
  }
  const empty = lists.filter(({ emptyBecause }) => emptyBecause).map((list): Note => ({
    kind: "leftOut",
    message: `${list.name}: ${list.emptyBecause}; try ${planCommand(list.name!)}`,
  }));
  return { kind: "checklist", projects, notes: [...empty, ...notes] };
}

function readFile(path: string, { from, codeRoot, planRoot, locale }: Reading): Source {
  const text = readText(path) ?? "";
  if (isSameFile(path, join(planRoot, BACKLOG))) {
    return { kind: "checklist", projects: [readOwnBacklog(text, locale)] };
  }
  const file = { name: nativePath(path), text, path, shown: relative(codeRoot, path) };
  const source = readAny(file, from);
  if (source.kind === "stepwell") return source;
  const owner = /([^/]+)\/\.(?:taskmaster|beads)\//.exec(path)?.[1];
  const projects = source.projects.map((project) => withSpecLinks(named(project, owner), file));
  return { ...source, projects };
}

/** Through a link, or where the file system ignores case, one file has several paths. */
function isSameFile(path: string, other: string): boolean {
  return path === other || (basename(path).toLowerCase() === basename(other).toLowerCase() &&
    host.stat(path)?.signature === host.stat(other)?.signature);
}

function findInFolder(folder: string, from: SourceKind | undefined): [Found, ...Found[]] {
  const [likeliest = [], ...others] = findSources(folder, from);
  const name = nativePath(folder);
  if (likeliest.length === 1) return [likeliest[0]!, ...others.flat()];
  if (likeliest.length > 1) {
    const tools = likeliest.map(({ tool }) => tool);
    throw new StepwellError("AMBIGUOUS_SOURCE", `${name} holds data of ${tools.join(" and ")}`, {
      hint: `Import one at a time, as with --from ${tools[0]}.`,
    });
  }
  const hasBeads = basename(folder) === ".beads" || host.stat(join(folder, ".beads"));
  const message = `found nothing ${from ? `of ${from} ` : ""}to import in ${name}`;
  throw new StepwellError("SOURCE_NOT_FOUND", message, {
    hint: from === "github"
      ? "Give `-` as the path to read gh's output from a pipe, or name a file that holds it."
      : hasBeads
      ? "beads keeps its issues in a database: run `bd export -o .beads/issues.jsonl` first."
      : WHAT_TO_NAME,
  });
}

function named(project: SourceProject, fallback: string | undefined): SourceProject {
  return { ...project, name: project.name ?? fallback };
}
