import { updateProject } from "../../project/listed_projects.ts";
import { defineOperation } from "../operation.ts";
import { optional, text } from "../params.ts";
import { aboutParams, projectParam, type ProjectResult, surroundingsOf } from "./project_params.ts";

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
    return { applied: true, project: await updateProject(input, surroundingsOf(context)) };
  },

  render: ({ project }, style) => `${style.green("✓")} Updated ${project.name}`,
});
