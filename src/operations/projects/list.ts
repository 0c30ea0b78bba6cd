import { explainError } from "../../host/explain_error.ts";
import { isTaken } from "../../plan/item/state.ts";
import { phaseLabel } from "../../plan/progress/phase.ts";
import { isOverdue } from "../../plan/query/filter.ts";
import { overviewOf } from "../../plan/query/overview.ts";
import { readProject } from "../../project/read.ts";
import { type ListedProject, readProjects } from "../../store/lists/projects.ts";
import { openFolders } from "../../store/open/folders.ts";
import { defineOperation } from "../operation.ts";
import { skippedLines } from "./project_list.ts";

/** The user's projects, and where each stands. */
export interface ProjectListResult {
  projects: ProjectSummary[];
}

export interface ProjectSummary extends ListedProject {
  figures?: ProjectFigures;
  /** Why there are no figures, such as a missing folder. */
  problem?: string;
}

/** Counts of items, and the phases with a running step. */
export interface ProjectFigures {
  open: number;
  ready: number;
  claimed: number;
  overdue: number;
  done: number;
  runningPhases: string[];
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

  async run(_input, context): Promise<ProjectListResult> {
    const projects = readProjects().map((project) =>
      figuresOf(project.root, context.now).then(
        (figures) => ({ ...project, figures }),
        (error) => ({ ...project, problem: explainError(error).message }),
      )
    );
    return { projects: await Promise.all(projects) };
  },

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
