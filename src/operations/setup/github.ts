import { StepwellError } from "../../base/error.ts";
import { findRepository } from "../../git/repository.ts";
import { host } from "../../host/mod.ts";
import { join, relative } from "../../host/path.ts";
import { readText } from "../../host/text_file.ts";
import { changeBetween, type FileChange } from "../../markdown/edit.ts";
import { requirePlanId } from "../../project/plan_id.ts";
import { transact } from "../../store/journal/transaction.ts";
import { requirePlan } from "../../store/plan/load.ts";
import { shownCodePath } from "../context.ts";
import { type Context, defineOperation } from "../operation.ts";
import { flag } from "../params.ts";
import { writeParams } from "../plan_params.ts";
import { previewOfFiles } from "../preview.ts";
import { writeView } from "../write_view.ts";
import type { WriteResult } from "../writing.ts";
import {
  renewedWorkflow,
  syncWorkflowText,
  workflowPath,
  workflowText,
} from "./github_workflow.ts";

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
    const { codeRoot, planRoot } = context;
    if (!input.remove) requirePlan(planRoot);
    if (input.dryRun !== false) {
      return await previewOfFiles(workflowChanges(context, input), input, context);
    }
    return await transact(codeRoot, async (commit): Promise<WriteResult> => {
      const changes = workflowChanges(context, input);
      if (input.planId) await requirePlanId(changes, input.planId);
      const entry = commit(changes, { summary: `setup github${input.remove ? " --remove" : ""}` });
      const messages = input.remove
        ? ["No workflow of stepwell's is left"]
        : ["The workflow verifies each pull request", ...context.store.trunk ? [SYNCS] : [], NEXT];
      const written = changes.map(({ path }) => shownCodePath(context, path));
      return { applied: true, written, verification: { ok: true, messages }, entry };
    });
  },

  ...writeView,
});

function workflowChanges(
  { codeRoot: root, store: { trunk } }: Context,
  { remove }: { remove?: boolean },
): FileChange[] {
  const { top, prefix } = findRepository(root) ?? { top: host.realPath(root), prefix: "" };
  const wanted = {
    "stepwell": workflowText(root, prefix),
    "stepwell-sync": trunk && syncWorkflowText(root, prefix, trunk.configuredName ?? "main"),
  };
  return Object.entries(wanted).flatMap(([name, fresh]) => {
    const file = join(top, workflowPath(prefix, name));
    const [path, before] = [relative(join(top, prefix), file), readText(file)];
    // After `team leave`, the workflow that syncs would only fail.
    if (!fresh && !before?.includes(" team sync")) return [];
    const text = before === undefined ? fresh : renewedWorkflow(before);
    if (text === undefined) {
      const command = name === "stepwell" ? "verify" : "team sync";
      throw new StepwellError(
        "FILE_EXISTS",
        `${path} exists, and does not run \`stepwell ${command}\``,
        {
          hint: "It was not changed. Give that workflow another name, and run this again.",
        },
      );
    }
    const after = remove || !fresh ? undefined : text;
    return before === after ? [] : changeBetween({ path, description: "workflow", before, after });
  });
}
