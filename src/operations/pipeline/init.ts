import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { changeBetween } from "../../markdown/edit.ts";
import { SCAFFOLD } from "../../pipeline/definition/scaffold.ts";
import { PIPELINE_FILE } from "../../pipeline/layout.ts";
import { transact } from "../../store/journal/transaction.ts";
import { defineOperation } from "../operation.ts";

export const operation = defineOperation({
  summary: "Create a small pipeline that runs at once. It overwrites nothing.",
  examples: ["stepwell pipeline init"],
  effect: "write",
  envelope: true,
  params: {},

  async run(_input, { codeRoot }) {
    const file = join(codeRoot, PIPELINE_FILE);
    host.makeFolder(codeRoot);
    const created = await transact(codeRoot, (commit) => {
      if (host.stat(file)) return false;
      const summary = "create the pipeline";
      const change = {
        path: PIPELINE_FILE,
        description: summary,
        before: undefined,
        after: SCAFFOLD,
      };
      commit([changeBetween(change)], { summary });
      return true;
    });
    return { file, created };
  },

  render: ({ file, created }, style) =>
    `${
      created
        ? `Created ${style.path(file)}.`
        : `${style.path(file)} exists, and was left as it is.`
    }\n` +
    style.dim("Run it with `stepwell pipeline run`."),
});
