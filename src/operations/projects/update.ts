import { freeName } from "../../plan/edit/rename.ts";
import { type ListedProject, updateProjects } from "../../store/lists/projects.ts";
import { requirePlan } from "../../store/plan/load.ts";
import { openFolders } from "../../store/open/folders.ts";
import { defineOperation } from "../operation.ts";
import { optional, text } from "../params.ts";
import {
  aboutParams,
  described,
  findListed,
  listedRoot,
  projectParam,
  type ProjectResult,
  requireUnlisted,
} from "./project_list.ts";

export const operation = defineOperation({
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
    path: optional(text("The folder that it has moved to", { placeholder: "DIR" })),
  },

  async run(input, context): Promise<ProjectResult> {
    const moved = input.path === undefined ? undefined : listedRoot(input.path, context);
    if (moved) requirePlan((await openFolders(moved)).planRoot);
    let project: ListedProject | undefined;
    await updateProjects((projects) => {
      const old = findListed(projects, input.project, context);
      const others = projects.filter((other) => other !== old);
      if (moved) requireUnlisted(others, moved);
      const name = freeName("project", others, input.name ?? old.name);
      project = described({ ...old, name, root: moved ?? old.root }, input, context.now());
      return projects.with(projects.indexOf(old), project);
    });
    return { applied: true, project: project! };
  },

  render: ({ project }, style) => `${style.green("✓")} Updated ${project.name}`,
});
