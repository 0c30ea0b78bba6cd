import { createPipeline } from "../../pipeline/edit/authoring.ts";
import { definePipelineOperation } from "./pipeline_operation.ts";

export const operation = definePipelineOperation({
  summary: "Create a small pipeline that runs at once. It overwrites nothing.",
  examples: ["stepwell pipeline init"],
  effect: "write",
  params: {},

  run: (_input, { codeRoot }) => createPipeline(codeRoot),

  render({ file, created, testCommand }, style) {
    const path = style.path(file);
    const addStep =
      `stepwell pipeline add-step tests --run "${testCommand}" --needs "" --output text`;
    return [
      created ? `Created ${path}.` : `${path} exists, and was left as it is.`,
      style.dim("Run it with `stepwell pipeline run`."),
      ...created && testCommand
        ? ["", "To add the project's tests as a step:", `  ${style.bold(addStep)}`]
        : [],
    ].join("\n");
  },
});
