/** The operations on the user's list of projects. */
import {
  addProject,
  type ProjectSummary,
  removeProject,
  type Skipped,
  summarizeProjects,
  type Surroundings,
  updateProject,
} from "../../project/listed_projects.ts";
import { type ListedProject, PROJECT_STATUSES } from "../../store/lists/projects.ts";
import { givenPath } from "../context.ts";
import { type Context, defineOperation, type Operation } from "../operation.ts";
import { choice, optional, optionalText, text } from "../params.ts";
import type { Style } from "../style.ts";
import { actionTool } from "./action_tool.ts";

/** The project that was added, changed or taken off the list. */
interface ProjectResult {
  /** The list has no preview. */
  applied: true;
  project: ListedProject;
}

const projectParam = text("Its name or folder", { placeholder: "PROJECT" });

const aboutParams = {
  name: optionalText("The project's name", "NAME"),
  description: optionalText("What the project is about"),
  status: optional(choice("The project's status", { values: PROJECT_STATUSES })),
  startDate: optionalText("When it starts, as YYYY-MM-DD", "DATE"),
  targetDate: optionalText("When it should end, as YYYY-MM-DD", "DATE"),
};

function surroundingsOf(context: Context): Surroundings {
  return { now: context.now, absolute: (path) => givenPath(path, context) };
}

export function skippedLines(skipped: readonly Skipped[], style: Style): string[] {
  return skipped.map(({ project, problem }) => `${style.yellow("skipped")} ${project}: ${problem}`);
}

const COUNTS = ["open", "ready", "claimed", "overdue", "done"] as const;

export const show = defineOperation({
  summary: "List your projects, and where each stands.",
  details: "`projects add`, `projects update` and `projects remove` keep the list; " +
    "`projects backlog` and `projects search` look across it. It is stored in " +
    "$STEPWELL_CONFIG_DIR, or else in your settings folder.",
  examples: ["stepwell projects"],
  effect: "read",
  root: "none",
  params: {},

  run: async (_input, { now }): Promise<{ projects: ProjectSummary[] }> => ({
    projects: await summarizeProjects(now),
  }),

  render({ projects }, style) {
    if (projects.length === 0) return "No projects yet. `stepwell projects add` lists this one.";
    const header = [
      "Project",
      "Status",
      "Open",
      "Ready",
      "Claimed",
      "Overdue",
      "Done",
      "Target",
      "Folder",
      projects.some(({ description }) => description) ? "Description" : "",
    ];
    const rows = projects.map((
      { name, status, figures, targetDate = "", root, description = "" },
    ) => [
      style.cyan(name),
      status,
      ...COUNTS.map((key) => `${figures?.[key] ?? "-"}`),
      targetDate,
      style.dim(style.path(root)),
      description.replace(/\s+/g, " "),
    ]);
    const skipped = projects.flatMap(({ name, problem }) =>
      problem ? { project: name, problem } : []
    );
    return [
      style.table([header.map(style.dim), ...rows], { alignRight: [2, 3, 4, 5, 6], shrink: 9 }),
      ...skippedLines(skipped, style),
    ].join("\n");
  },
});

export const add = defineOperation({
  summary: "Put a project on your list.",
  details: "Its name is that of its folder, unless you give one. It is written at once, and " +
    "nothing in the project changes.",
  examples: ["stepwell projects add", "stepwell projects add ../shop --target-date 2027-03-31"],
  effect: "write",
  positionals: ["path"],
  params: {
    path: optionalText("Its folder; default: this project", "DIR"),
    ...aboutParams,
  },

  async run(input, context): Promise<ProjectResult> {
    const about = { ...input, path: input.path ?? context.codeRoot };
    return { applied: true, project: await addProject(about, surroundingsOf(context)) };
  },

  render: ({ project }, style) => `${style.green("✓")} Listed ${project.name}`,
});

export const update = defineOperation({
  summary: "Change a project's name, description, status, dates or folder.",
  details: "An empty value removes a description or a date. `projects backlog` and " +
    "`projects search` leave an archived project out.",
  examples: ["stepwell projects update shop --status completed"],
  effect: "write",
  root: "none",
  positionals: ["project"],
  params: {
    project: projectParam,
    ...aboutParams,
    path: optionalText("The folder that it has moved to", "DIR"),
  },

  async run(input, context): Promise<ProjectResult> {
    return { applied: true, project: await updateProject(input, surroundingsOf(context)) };
  },

  render: ({ project }, style) => `${style.green("✓")} Updated ${project.name}`,
});

export const remove = defineOperation({
  summary: "Take a project off your list. Its files stay.",
  examples: ["stepwell projects remove shop"],
  effect: "destroy",
  root: "none",
  positionals: ["project"],
  params: { project: projectParam },

  async run(input, context): Promise<ProjectResult> {
    return { applied: true, project: await removeProject(input, surroundingsOf(context)) };
  },

  render: ({ project }, style) => `${style.green("✓")} Took ${project.name} off the list`,
});

export const tool: Operation = actionTool(
  "List the user's projects with figures. add, update and remove have no preview.",
  { list: show, add, update, remove },
);
