import { ignoreFiles } from "../../agents/setup/formatters.ts";
import { usageError } from "../../base/error.ts";
import { ownOrigin } from "../../host/self.ts";
import type { FileChange } from "../../markdown/edit.ts";
import { secretsFor, workflowChanges, type WorkRequest } from "../../project/github_workflows.ts";
import { WORKFLOWS } from "../../proof/roles/formatter_ignores.ts";
import { reviewers, workers } from "../../runner/settings/line_up.ts";
import { loadSettings } from "../../runner/settings/settings.ts";
import { requirePlan } from "../../store/plan/load.ts";
import { defineOperation } from "../operation.ts";
import { flag } from "../params.ts";
import { writeParams } from "../plan_params.ts";
import { writeView } from "../write_view.ts";
import type { WriteResult } from "../writing.ts";
import { runFilesWrite } from "../write_files.ts";

const NEXT = 'Commit it, and make "verify" a required status check in the repository\'s settings.';
const UNKNOWN_ORIGIN =
  "This copy does not know where it came from, so set the repository's variable " +
  "STEPWELL_PACKAGE to stepwell's address, as in git+https://HOST/stepwell.git#COMMIT.";
const SYNCS = "A second one archives the items that have landed on the trunk.";
const USUAL_AGENT = "claude";

export const operation = defineOperation({
  summary: "Write the GitHub Actions workflow that runs `stepwell verify` on pull requests.",
  details: "The workflow may only read the repository. It is yours to edit: running this again " +
    "renews the address of stepwell in it, and nothing else. A shared plan gets a second one, " +
    "which may push, and runs `stepwell team sync` after each push to the trunk.",
  examples: [
    "stepwell setup github --apply",
    "stepwell setup github --work --apply",
    "stepwell setup github --remove --apply",
  ],
  effect: "write",
  params: {
    work: flag("Also write one that runs agents, each night and on demand"),
    remove: flag("Delete the workflow again"),
    ...writeParams,
  },

  async run(input, context): Promise<WriteResult> {
    if (!input.remove) requirePlan(context.planRoot);
    if (input.work && !input.remove && !context.store.trunk) {
      throw usageError("--work needs a shared plan", "See `stepwell team init`.");
    }
    const work = input.work ? workRequest(context.codeRoot) : undefined;
    const removed = work ? "No workflow runs agents" : "No workflow of stepwell's is left";
    const origin = ownOrigin();
    const withIgnoring = (own: FileChange[]) => {
      // The other workflows stay when only that of --work goes.
      const paths = input.remove && work ? [] : [WORKFLOWS];
      const { changes, warnings } = ignoreFiles(context.codeRoot, { paths, remove: input.remove });
      return { changes: [...own, ...changes], warnings };
    };
    return await runFilesWrite(input, context, {
      root: "codeRoot",
      plan: () => ({
        ...withIgnoring(workflowChanges(context, { origin, remove: input.remove, work })),
        facts: {},
        summary: `setup github${work ? " --work" : ""}${input.remove ? " --remove" : ""}`,
        outcomes: input.remove ? [removed] : [
          "The workflow verifies each pull request",
          ...context.store.trunk ? [SYNCS] : [],
          ...work ? [worksText(work)] : [],
          ...origin ? [] : [UNKNOWN_ORIGIN],
          NEXT,
        ],
      }),
    });
  },

  ...writeView,
});

function workRequest(codeRoot: string): WorkRequest {
  const { agent, command } = loadSettings(codeRoot);
  const agentFlag = agent || command ? undefined : USUAL_AGENT;
  const settings = loadSettings(codeRoot, { agent: agentFlag });
  const names = [...workers(settings), ...reviewers(settings)].map(({ name }) => name);
  return { agents: [...new Set(names)], agentFlag };
}

function worksText(work: WorkRequest): string {
  const secrets = secretsFor(work).join(", ");
  const need = secrets && ` Add ${secrets} to the repository's secrets.`;
  return `A third one runs agents each night and on demand.${need}`;
}
