import { type ProjectSummary, summarizeProjects } from "../../project/listed_projects.ts";
import { defineOperation } from "../operation.ts";
import { skippedLines } from "./project_params.ts";

/** The user's projects, and where each stands. */
interface ProjectListResult {
  projects: ProjectSummary[];
}

const COUNTS = ["open", "ready", "claimed", "overdue", "done"] as const;

export const operation = defineOperation({
  summary: "List your projects, and where each stands.",
  details: "`projects add`, `projects update` and `projects remove` keep the list; " +
    "`projects backlog` and `projects search` look across it. It is stored in " +
    "$STEPWELL_CONFIG_DIR, or else in your settings folder.",
  examples: ["stepwell projects"],
  effect: "read",
  root: "none",
  params: {},

  run: async (_input, { now }): Promise<ProjectListResult> => ({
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
