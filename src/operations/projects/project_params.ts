/** What the operations on the user's projects share. */
import type { Skipped, Surroundings } from "../../project/listed_projects.ts";
import { type ListedProject, PROJECT_STATUSES } from "../../store/lists/projects.ts";
import { givenPath } from "../context.ts";
import type { Context } from "../operation.ts";
import { choice, optional, text } from "../params.ts";
import type { Style } from "../style.ts";

/** The project that was added, changed or taken off the list. */
export interface ProjectResult {
  /** The list has no preview. */
  applied: true;
  project: ListedProject;
}

export const projectParam = text("Its name or folder", { placeholder: "PROJECT" });

export const aboutParams = {
  name: optional(text("The project's name", { placeholder: "NAME" })),
  description: optional(text("What the project is about")),
  status: optional(choice("The project's status", { values: PROJECT_STATUSES })),
  startDate: optional(text("When it starts, as YYYY-MM-DD", { placeholder: "DATE" })),
  targetDate: optional(text("When it should end, as YYYY-MM-DD", { placeholder: "DATE" })),
};

export function surroundingsOf(context: Context): Surroundings {
  return { now: context.now, absolute: (path) => givenPath(path, context) };
}

export function skippedLines(skipped: readonly Skipped[], style: Style): string[] {
  return skipped.map(({ project, problem }) => `${style.yellow("skipped")} ${project}: ${problem}`);
}
