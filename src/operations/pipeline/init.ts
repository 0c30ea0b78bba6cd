import { join } from "pathe";
import { host } from "../../host/mod.ts";
import { changeBetween } from "../../markdown/edit.ts";
import { scaffold } from "../../pipeline/definition/scaffold.ts";
import { testCommandOf } from "../../pipeline/definition/test_command.ts";
import { PIPELINE_FILE } from "../../pipeline/layout.ts";
import { transact } from "../../store/journal/transaction.ts";
import { defineOperation } from "../operation.ts";

export const operation = defineOperation({
  summary: "Create a small pipeline that runs at once. It overwrites nothing.",
  examples: ["stepwell pipeline init"],
  effect: "write",
  sharing: "none",
  envelope: true,
  params: {},

  async run(_input, { codeRoot }) {
    const file = join(codeRoot, PIPELINE_FILE);
    host.makeFolder(codeRoot);
    const testCommand = testCommandOf(codeRoot);
    const created = await transact(codeRoot, (commit) => {
      if (host.stat(file)) return false;
      const summary = "create the pipeline";
      const change = {
        path: PIPELINE_FILE,
        description: summary,
        before: undefined,
        after: scaffold(testCommand),
      };
      commit([changeBetween(change)], { summary });
      return true;
    });
    return { file, created, testCommand };
  },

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
