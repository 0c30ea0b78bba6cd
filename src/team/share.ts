/** Moves a plan from the code's tree to a branch of its own. */
import { dirname, join } from "pathe";
import { quote, StepwellError, usageError } from "../base/error.ts";
import { jsonText } from "../base/json.ts";
import { findRepository } from "../git/repository.ts";
import { resolveCommit } from "../git/run.ts";
import { isLink } from "../host/links.ts";
import { host } from "../host/mod.ts";
import { changesBetween } from "../markdown/edit.ts";
import { refuseConflicts } from "../plan/edit/revision.ts";
import { ARCHIVE_FOLDER } from "../plan/format/paths.ts";
import type { Snapshot } from "../plan/merge/plan_merge.ts";
import { transactHere } from "../store/journal/transaction.ts";
import { planWith, readPlan } from "../store/plan/load.ts";
import {
  type BranchFacts,
  branchFacts,
  digestOf,
  readCopy,
  readPlanFiles,
  withChanges,
} from "../store/shared/files.ts";
import { boardFile } from "../store/shared/forge_view.ts";
import { type LocalCopy, withLocalCopy } from "../store/shared/local_copy.ts";
import { oldEdits, withPlainLineEnds } from "../store/shared/old_copy.ts";
import { problemError } from "../store/shared/problems.ts";
import { pull } from "../store/shared/pull.ts";
import { rememberSharing } from "../store/shared/refresh.ts";
import { PATIENTLY, Remote } from "../store/shared/remote.ts";
import { stateAfterPush } from "../store/shared/state.ts";
import { chooseRemote, unknownRemote } from "../store/shared/team_remote.ts";
import { trunkName } from "../store/shared/trunk.ts";
import {
  BRANCH_FILE,
  DEFAULT_SETTINGS,
  isPlainName,
  type SharedPlan,
  sharedPlanFrom,
  sharedPlanOf,
  type TeamSettings,
} from "../store/sharing.ts";
import { configChange, editedOldCopy, type Move, pointerChanges } from "./move.ts";

export async function sharePlan(
  codeRoot: string,
  { apply, ...given }: { remote?: string; branch?: string; trunk?: string; apply: boolean },
): Promise<Move> {
  const shared = sharedPlanOf(codeRoot);
  if (shared?.isConfigured || (shared && given.branch && given.branch !== shared.branch)) {
    throw new StepwellError("ALREADY_SHARED", `the plan is shared already, on ${shared.branch}`, {
      hint: "`stepwell team status` shows it, and `stepwell team leave` brings it back.",
    });
  }
  const plan = await planToShare(codeRoot, {
    ...shared,
    remote: given.remote ?? shared?.remote,
    branch: given.branch ?? shared?.branch,
    trunk: given.trunk ?? shared?.trunk,
  });
  const { remote, address, branch, trunk } = plan;
  const planned = (files: Snapshot) => [
    ...changesBetween(files, new Map(), `move to ${branch}`),
    configChange(codeRoot, { remote, address, branch, trunk }),
    ...pointerChanges(codeRoot, plan),
  ];
  if (!apply) return { plan, changes: planned(filesToMove(codeRoot)), applied: false };
  // Under the tree's lock, so that no write slips in between the push and the removal.
  const changes = await withLocalCopy(
    plan,
    PATIENTLY,
    (copy) =>
      transactHere(codeRoot, async (commit) => {
        const files = filesToMove(codeRoot);
        await publish(codeRoot, files, copy);
        rememberSharing(plan, { isShared: true });
        commit(planned(files), { summary: "team init", transient: true });
        return planned(files);
      }),
  );
  for (const folder of [ARCHIVE_FOLDER, dirname(ARCHIVE_FOLDER)]) {
    if (host.readFolder(join(codeRoot, folder)).length === 0) host.remove(join(codeRoot, folder));
  }
  return { plan, changes, applied: true };
}

async function planToShare(codeRoot: string, given: Partial<TeamSettings>): Promise<SharedPlan> {
  const repository = host.stat(codeRoot) && findRepository(codeRoot);
  if (!repository) {
    throw new StepwellError("NOT_A_GIT_REPO", "the project is in no git repository", {
      hint: "A shared plan lives on a branch of a git remote. Run this in a clone.",
    });
  }
  const { remote = DEFAULT_SETTINGS.remote, branch = DEFAULT_SETTINGS.branch } = given;
  const settings = { ...DEFAULT_SETTINGS, ...given, remote, branch };
  for (const name of [remote, branch, given.trunk ?? "main"]) {
    if (isPlainName(name)) continue;
    throw usageError(
      `invalid name ${quote(name)}`,
      "Use letters, digits, and . _ - / between them.",
    );
  }
  const plan = sharedPlanFrom(settings, repository, true);
  const server = new Remote(plan, PATIENTLY);
  const { name, address } = await chooseRemote(plan);
  if (given.remote && given.remote !== name) throw unknownRemote(given.remote);
  return {
    ...plan,
    remote: name,
    address: plan.address ?? address,
    trunk: await trunkName(plan, server),
  };
}

function filesToMove(codeRoot: string): Snapshot {
  refuseConflicts(readPlan(codeRoot));
  const files = readPlanFiles(codeRoot);
  const link = [...files.keys()].find((path) => isLink(join(codeRoot, path)));
  if (link === undefined) return files;
  throw new StepwellError("NOT_A_FILE", `cannot move ${link}: it is a link`, {
    hint: "Nothing was changed. Put the file itself in its place first.",
  });
}

/** Pushes the files, unless an earlier `team init` has. Afterwards the copy is in step. */
async function publish(codeRoot: string, files: Snapshot, copy: LocalCopy): Promise<void> {
  const { plan } = copy;
  const tip = await copy.remote.fetchTip();
  const before = tip ? await copy.filesAt(tip) : new Map<string, string>();
  const earlier = branchFacts(before.get(BRANCH_FILE));
  const project = plan.repository.prefix;
  if (tip ? earlier?.project !== project : plan.branch === plan.trunk) throw branchInUse(plan);
  if (tip && !earlier?.hasLeft) {
    const problem = await pull(copy, { tip });
    if (problem) throw problemError(plan, problem);
    if (await oldEdits(codeRoot, plan)) throw editedOldCopy();
    return;
  }
  const from = await resolveCommit(codeRoot, "HEAD");
  const facts: BranchFacts = {
    version: 1,
    project,
    from,
    digest: await digestOf(withPlainLineEnds(files)),
  };
  const after = new Map([...files, [BRANCH_FILE, jsonText(facts)]]);
  const message = "share the plan";
  const commit = tip ? await copy.commitFiles(message, [before, after], tip) : await copy.keepAs(
    "head",
    withChanges(after, [boardFile(planWith(codeRoot, after))]),
    message,
  );
  const pushed = await copy.remote.push(commit, tip);
  if (pushed !== "pushed") {
    const kind = pushed.failure === "refused" || pushed.failure === "overtaken"
      ? "refused"
      : "unreachable";
    throw problemError(plan, { kind, message: pushed.message });
  }
  const state = { ...stateAfterPush(commit), hasLeft: false };
  await copy.moveTo(commit, [readCopy(plan.folder), after], state);
}

function branchInUse({ branch }: SharedPlan): StepwellError {
  return new StepwellError("BRANCH_IN_USE", `the branch ${branch} holds something else`, {
    hint: "Nothing was changed. Give this plan a branch of its own with --branch.",
  });
}
