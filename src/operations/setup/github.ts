import { workflowChanges } from "../../project/github_workflows.ts";
import { requirePlan } from "../../store/plan/load.ts";
import { defineOperation } from "../operation.ts";
import { flag } from "../params.ts";
import { writeParams } from "../plan_params.ts";
import { writeView } from "../write_view.ts";
import type { WriteResult } from "../writing.ts";
import { runFilesWrite } from "../write_files.ts";

const NEXT = 'Commit it, and make "verify" a required status check in the repository\'s settings.';
const SYNCS = "A second one archives the items that have landed on the trunk.";

export const operation = defineOperation({
  summary: "Write the GitHub Actions workflow that runs `stepwell verify` on pull requests.",
  details: "The workflow may only read the repository. It is yours to edit: running this again " +
    "renews the version of stepwell in it, and nothing else. A shared plan gets a second one, " +
    "which may push, and runs `stepwell team sync` after each push to the trunk.",
  examples: ["stepwell setup github --apply", "stepwell setup github --remove --apply"],
  effect: "write",
  params: { remove: flag("Delete the workflow again"), ...writeParams },

  async run(input, context): Promise<WriteResult> {
    if (!input.remove) requirePlan(context.planRoot);
    return await runFilesWrite(input, context, {
      root: "codeRoot",
      plan: () => ({
        changes: workflowChanges(context, input),
        facts: {},
        summary: `setup github${input.remove ? " --remove" : ""}`,
        outcomes: input.remove ? ["No workflow of stepwell's is left"] : [
          "The workflow verifies each pull request",
          ...context.store.trunk ? [SYNCS] : [],
          NEXT,
        ],
      }),
    });
  },

  ...writeView,
});
