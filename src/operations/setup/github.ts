import { StepwellError } from "../../base/error.ts";
import { findRepository } from "../../git/repository.ts";
import { host } from "../../host/mod.ts";
import { join, relative } from "../../host/path.ts";
import { readText } from "../../host/text_file.ts";
import { changeBetween, type FileChange } from "../../markdown/edit.ts";
import { planIdOf, requirePlanId } from "../../project/plan_id.ts";
import { transact } from "../../store/journal/transaction.ts";
import { requirePlan } from "../../store/plan/load.ts";
import { changesView } from "../changes.ts";
import { shownCodePath, shownRoot } from "../context.ts";
import { defineOperation } from "../operation.ts";
import { flag } from "../params.ts";
import { writeParams } from "../plan_params.ts";
import { writeView } from "../write_view.ts";
import type { WriteResult } from "../writing.ts";
import { renewedWorkflow, workflowPath, workflowText } from "./github_workflow.ts";

const NEXT = 'Commit it, and make "verify" a required status check in the repository\'s settings.';

export const operation = defineOperation({
  summary: "Write the GitHub Actions workflow that runs `stepwell verify` on pull requests.",
  details: "The workflow may only read the repository. It is yours to edit: running this again " +
    "renews the version of stepwell in it, and nothing else.",
  examples: ["stepwell setup github --apply", "stepwell setup github --remove --apply"],
  effect: "write",
  params: { remove: flag("Delete the workflow again"), ...writeParams },

  async run(input, context): Promise<WriteResult> {
    const { codeRoot, planRoot } = context;
    if (!input.remove) requirePlan(planRoot);
    if (input.dryRun !== false) {
      const changes = workflowChanges(codeRoot, input);
      return {
        root: shownRoot(context),
        dryRun: true,
        applied: false,
        planId: await planIdOf(changes),
        ...changesView(changes, input.detail ?? context.detail, context),
      };
    }
    return await transact(codeRoot, async (commit): Promise<WriteResult> => {
      const changes = workflowChanges(codeRoot, input);
      if (input.planId) await requirePlanId(changes, input.planId);
      const entry = commit(changes, { summary: `setup github${input.remove ? " --remove" : ""}` });
      const messages = input.remove
        ? ["No workflow of stepwell's is left"]
        : ["The workflow verifies each pull request", NEXT];
      const written = changes.map(({ path }) => shownCodePath(context, path));
      return { applied: true, written, verification: { ok: true, messages }, entry };
    });
  },

  ...writeView,
});

function workflowChanges(root: string, { remove }: { remove?: boolean }): FileChange[] {
  const { top, prefix } = findRepository(root) ?? { top: host.realPath(root), prefix: "" };
  const path = relative(join(top, prefix), join(top, workflowPath(prefix)));
  const before = readText(join(top, workflowPath(prefix)));
  const text = before === undefined ? workflowText(root, prefix) : renewedWorkflow(before);
  if (text === undefined) {
    throw new StepwellError("FILE_EXISTS", `${path} exists, and does not run \`stepwell verify\``, {
      hint: "It was not changed. Give that workflow another name, and run this again.",
    });
  }
  const after = remove ? undefined : text;
  return before === after ? [] : [changeBetween({ path, description: "workflow", before, after })];
}
