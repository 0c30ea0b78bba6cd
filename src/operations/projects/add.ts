import { addProject } from "../../project/listed_projects.ts";
import { defineOperation } from "../operation.ts";
import { optional, text } from "../params.ts";
import { aboutParams, type ProjectResult, surroundingsOf } from "./project_params.ts";

export const operation = defineOperation({
  summary: "Put a project on your list.",
  details: "Its name is that of its folder, unless you give one. It is written at once, and " +
    "nothing in the project changes.",
  examples: ["stepwell projects add", "stepwell projects add ../shop --target-date 2027-03-31"],
  effect: "write",
  positionals: ["path"],
  params: {
    path: optional(text("Its folder; default: this project", { placeholder: "DIR" })),
    ...aboutParams,
  },

  async run(input, context): Promise<ProjectResult> {
    const path = input.path ?? context.codeRoot;
    return {
      applied: true,
      project: await addProject({ ...input, path }, surroundingsOf(context)),
    };
  },

  render: ({ project }, style) => `${style.green("✓")} Listed ${project.name}`,
});
