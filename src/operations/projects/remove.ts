import { removeProject } from "../../project/listed_projects.ts";
import { defineOperation } from "../operation.ts";
import { projectParam, type ProjectResult, surroundingsOf } from "./project_params.ts";

export const operation = defineOperation({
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
