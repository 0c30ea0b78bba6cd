/** What the operations on the user's projects share. */
import { quote, StepwellError, usageError } from "../../base/error.ts";
import { explainError } from "../../host/explain_error.ts";
import { absolutePath, host, nativePath } from "../../host/mod.ts";
import { checkedDate } from "../../plan/format/dates.ts";
import { findNamed, requireNamed, withValues } from "../../plan/lists/names.ts";
import { type ListedProject, PROJECT_STATUSES, readProjects } from "../../store/lists/projects.ts";
import { givenPath } from "../given_path.ts";
import type { Context } from "../operation.ts";
import { choice, type InputOf, optional, text } from "../params.ts";
import type { Style } from "../style.ts";

/** The project that was added, changed or taken off the list. */
export interface ProjectResult {
  /** The list has no preview. */
  applied: true;
  project: ListedProject;
}

/** A project that could not be read. The others are not affected. */
export interface Skipped {
  project: string;
  problem: string;
}

export const projectParam = text("Its name or folder", { placeholder: "PROJECT" });

export const aboutParams = {
  name: optional(text("The project's name", { placeholder: "NAME" })),
  description: optional(text("What the project is about")),
  status: optional(choice("The project's status", { values: PROJECT_STATUSES })),
  startDate: optional(text("When it starts, as YYYY-MM-DD", { placeholder: "DATE" })),
  targetDate: optional(text("When it should end, as YYYY-MM-DD", { placeholder: "DATE" })),
};

export function described(
  project: ListedProject,
  input: InputOf<typeof aboutParams>,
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

/** A folder as the list spells it, so that two ways to it count as one. */
export function listedRoot(path: string, context: Context): string {
  const absolute = givenPath(path, context);
  return host.stat(absolute) ? absolutePath(host.realPath(absolute)) : absolute;
}

/** A folder that stood on the list twice would have its items counted twice. */
export function requireUnlisted(projects: readonly ListedProject[], root: string): void {
  const same = projects.find((other) => other.root === root);
  if (!same) return;
  const message = `${nativePath(root)} is already listed, as ${quote(same.name)}`;
  throw new StepwellError("ALREADY_LISTED", message, {
    hint: "`stepwell projects update` changes that entry.",
  });
}

export function findListed(
  projects: readonly ListedProject[],
  project: string,
  context: Context,
): ListedProject {
  return findNamed(projects, project) ??
    projects.find(({ root }) => root === listedRoot(project, context)) ??
    requireNamed("project", projects, project);
}

/** Reads each project that is not archived. One that fails is reported, and the rest go on. */
export async function acrossProjects<T>(
  read: (project: ListedProject) => Promise<T>,
): Promise<{ found: T[]; skipped: Skipped[] }> {
  const found: T[] = [];
  const skipped: Skipped[] = [];
  for (const project of readProjects().filter(({ status }) => status !== "archived")) {
    try {
      found.push(await read(project));
    } catch (error) {
      skipped.push({ project: project.name, problem: explainError(error).message });
    }
  }
  return { found, skipped };
}

export function skippedLines(skipped: readonly Skipped[], style: Style): string[] {
  return skipped.map(({ project, problem }) => `${style.yellow("skipped")} ${project}: ${problem}`);
}
