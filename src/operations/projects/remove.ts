import { type ListedProject, updateProjects } from "../../store/lists/projects.ts";
import { defineOperation } from "../operation.ts";
import { findListed, projectParam, type ProjectResult } from "./project_list.ts";

export const operation = defineOperation({
  summary: "Take a project off your list. Its files stay.",
  examples: ["stepwell projects remove shop"],
  effect: "destroy",
  root: "none",
  positionals: ["project"],
  params: { project: projectParam },

  async run(input, context): Promise<ProjectResult> {
    let project: ListedProject | undefined;
    await updateProjects((projects) => {
      project = findListed(projects, input.project, context);
      return projects.filter((other) => other !== project);
    });
    return { applied: true, project: project! };
  },

  render: ({ project }, style) => `${style.green("✓")} Took ${project.name} off the list`,
});
