import { basename } from "pathe";
import { freeName } from "../../plan/edit/rename.ts";
import { updateProjects } from "../../store/lists/projects.ts";
import { requirePlan } from "../../store/plan/load.ts";
import { openFolders } from "../../store/open/folders.ts";
import { defineOperation } from "../operation.ts";
import { optional, text } from "../params.ts";
import {
  aboutParams,
  described,
  listedRoot,
  type ProjectResult,
  requireUnlisted,
} from "./project_list.ts";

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
    const root = listedRoot(input.path ?? context.codeRoot, context);
    requirePlan((await openFolders(root)).planRoot);
    const project = described(
      { name: input.name ?? basename(root), root, status: "active" },
      input,
      context.now(),
    );
    await updateProjects((projects) => {
      requireUnlisted(projects, root);
      project.name = freeName("project", projects, project.name);
      return [...projects, project];
    });
    return { applied: true, project };
  },

  render: ({ project }, style) => `${style.green("✓")} Listed ${project.name}`,
});
