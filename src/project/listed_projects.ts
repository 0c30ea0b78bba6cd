/** Keeps the user's list of projects, and reads across it. */
import { basename } from "pathe";
import { quote, StepwellError, usageError } from "../base/error.ts";
import { explainError } from "../host/explain_error.ts";
import { absolutePath, host, nativePath } from "../host/mod.ts";
import { type ListEdit, ListEditor } from "../plan/edit/list_editor.ts";
import { checkedDate } from "../plan/format/dates.ts";
import { isTaken } from "../plan/item/state.ts";
import { findNamed, withValues } from "../plan/lists/names.ts";
import { phaseLabel } from "../plan/progress/phase.ts";
import { isOverdue } from "../plan/query/filter.ts";
import { overviewOf } from "../plan/query/overview.ts";
import { configFolder, type ListedProject, PROJECT_LIST } from "../store/lists/projects.ts";
import { openFolders } from "../store/open/folders.ts";
import { requirePlan } from "../store/plan/load.ts";
import type { Folders } from "../store/plan/location.ts";
import { readProject } from "./read.ts";

type Projects = ListEditor<ListedProject>;

/** What a caller says about a project. An empty text removes a value. */
type About = Partial<Omit<ListedProject, "root">>;

/** How to read a caller's dates and paths. */
export interface Surroundings {
  now(): Date;
  absolute(path: string): string;
}

/** A project that could not be read. The others are not affected. */
export interface Skipped {
  project: string;
  problem: string;
}

export interface ProjectSummary extends ListedProject {
  figures?: ProjectFigures;
  /** Why there are no figures, such as a missing folder. */
  problem?: string;
}

/** Counts of items, and the phases with a running step. */
interface ProjectFigures {
  open: number;
  ready: number;
  claimed: number;
  overdue: number;
  done: number;
  runningPhases: string[];
}

export async function addProject(
  input: About & { path: string },
  around: Surroundings,
): Promise<ListedProject> {
  const root = await planFolder(input.path, around);
  return await editProjects((projects) => {
    requireUnlisted(projects.entries, root);
    return projects.add(
      input.name ?? basename(root),
      (name) => described({ name, root, status: "active" }, input, around.now()),
    );
  });
}

/** `project` is its name or its folder, and `path` the folder that it has moved to. */
export async function updateProject(
  input: About & { project: string; path?: string },
  around: Surroundings,
): Promise<ListedProject> {
  const moved = input.path === undefined ? undefined : await planFolder(input.path, around);
  return await editProjects((projects) => {
    const old = findListed(projects, input.project, around);
    if (moved) requireUnlisted(projects.delete(old).entries, moved);
    return projects.rename(
      old,
      input.name ?? old.name,
      (name) => described({ ...old, name, root: moved ?? old.root }, input, around.now()),
    );
  });
}

export function removeProject(
  { project }: { project: string },
  around: Surroundings,
): Promise<ListedProject> {
  return editProjects((projects) => projects.delete(findListed(projects, project, around)));
}

export function summarizeProjects(now: () => Date): Promise<ProjectSummary[]> {
  return Promise.all(
    PROJECT_LIST.read(configFolder()).map((project) =>
      figuresOf(project.root, now).then(
        (figures) => ({ ...project, figures }),
        (error) => ({ ...project, problem: explainError(error).message }),
      )
    ),
  );
}

/** Reads each project that is not archived. One that fails is reported, and the rest go on. */
export async function acrossProjects<T>(
  read: (folders: Folders, name: string) => Promise<T>,
): Promise<{ found: T[]; skipped: Skipped[] }> {
  const found: T[] = [];
  const skipped: Skipped[] = [];
  for (
    const project of PROJECT_LIST.read(configFolder()).filter(({ status }) => status !== "archived")
  ) {
    try {
      found.push(await read(await openFolders(project.root), project.name));
    } catch (error) {
      skipped.push({ project: project.name, problem: explainError(error).message });
    }
  }
  return { found, skipped };
}

async function editProjects(
  edit: (projects: Projects) => ListEdit<ListedProject>,
): Promise<ListedProject> {
  let made: ListEdit<ListedProject>;
  await PROJECT_LIST.update(
    configFolder(),
    (projects) => (made = edit(new ListEditor("project", projects))).entries,
  );
  return made!.entry;
}

function described(
  project: ListedProject,
  input: About,
  now: Date,
): ListedProject {
  const [startDate, targetDate] = [input.startDate, input.targetDate].map((date) =>
    date && checkedDate(date, now)
  );
  const { description, status } = input;
  const changed = withValues(project, { description, status, startDate, targetDate });
  const { startDate: start, targetDate: target } = changed;
  if ((startDate || targetDate) && start && target && target < start) {
    const message = `the target date ${target} is before the start date ${start}`;
    throw usageError(message, "Correct one of the two.");
  }
  return changed;
}

async function planFolder(path: string, around: Surroundings): Promise<string> {
  const root = listedRoot(path, around);
  requirePlan((await openFolders(root)).planRoot);
  return root;
}

/** A folder as the list spells it, so that two ways to it count as one. */
function listedRoot(path: string, around: Surroundings): string {
  const absolute = around.absolute(path);
  return host.stat(absolute) ? absolutePath(host.realPath(absolute)) : absolute;
}

/** A folder that stood on the list twice would have its items counted twice. */
function requireUnlisted(projects: readonly ListedProject[], root: string): void {
  const same = projects.find((other) => other.root === root);
  if (!same) return;
  const message = `${nativePath(root)} is already listed, as ${quote(same.name)}`;
  throw new StepwellError("ALREADY_LISTED", message, {
    hint: "`stepwell projects update` changes that entry.",
  });
}

function findListed(projects: Projects, project: string, around: Surroundings): ListedProject {
  return findNamed(projects.entries, project) ??
    projects.entries.find(({ root }) => root === listedRoot(project, around)) ??
    projects.require(project);
}

async function figuresOf(root: string, now: () => Date): Promise<ProjectFigures> {
  const { plan, readiness } = await readProject({ ...await openFolders(root), now });
  const { today } = readiness;
  const open = plan.backlog.items.filter((item) => item.open);
  return {
    open: open.length,
    ready: readiness.ranked().length,
    claimed: open.filter((item) => isTaken(item) || readiness.stateOf(item).holder).length,
    overdue: open.filter((item) => isOverdue({ item, isArchived: false }, today)).length,
    done: plan.indexed.size,
    runningPhases: overviewOf(plan).runningPhases.map(phaseLabel),
  };
}
