/** Brings a local copy up to date for a read. It never pushes. */
import { dirname } from "pathe";
import { StepwellError } from "../../base/error.ts";
import { resolveCommit } from "../../git/run.ts";
import { host } from "../../host/mod.ts";
import { replaceFile } from "../../host/replace_file.ts";
import { readText } from "../../host/text_file.ts";
import { BRANCH_FILE, cloneConfigPath, settingsIn, type SharedPlan } from "../sharing.ts";
import { branchFacts } from "./files.ts";
import { type LocalCopy, withLocalCopy } from "./local_copy.ts";
import { problemError } from "./problems.ts";
import { pull, rebase } from "./pull.ts";
import { PATIENTLY } from "./remote.ts";
import { hasUnsent, isFresh, readState } from "./state.ts";

interface Need {
  maxAgeMs: number | undefined;
  /** Nothing but the name of a fetched branch says that this project's plan is on it. */
  isGuess: boolean;
}

export async function refresh(plan: SharedPlan, need: Need): Promise<void> {
  const hasCopy = readState(plan).head !== undefined;
  const seconds = plan.timeoutSeconds / 2;
  const patience = hasCopy || need.isGuess
    ? { timeoutMs: seconds * 1000, waitSeconds: hasCopy ? seconds : undefined }
    : PATIENTLY;
  try {
    await withLocalCopy(plan, patience, (copy) => refreshCopy(copy, need));
  } catch (error) {
    // A writer is busy with the remote, or this process may not write. The copy can still be read.
    const { code = "" } = error as { code?: string };
    if (!hasCopy || !["LOCK_TIMEOUT", "EACCES", "EPERM", "EROFS"].includes(code)) throw error;
  }
}

async function refreshCopy(copy: LocalCopy, { maxAgeMs, isGuess }: Need): Promise<void> {
  const { plan } = copy;
  if (isGuess && !await isOwnBranch(copy)) return rememberSharing(plan, { isShared: false });
  if (!copy.state.head) await startFromClone(copy);
  // Whoever held the lock before may have done it.
  if (!isFresh(plan, copy.state, maxAgeMs)) await pullIfPossible(copy);
  const { head, hasLeft, problem } = copy.state;
  if (!head) throw problemError(plan, problem!);
  // Once it forgets that the plan was shared, this clone never looks at the copy again.
  const isOwed = hasLeft && hasUnsent(copy.state);
  rememberSharing(plan, { isShared: !hasLeft || !!isOwed });
  if (isOwed && !plan.isConfigured) {
    const message = "the plan moved back into the code without this clone's unsent changes";
    throw new StepwellError("LEFT_UNSENT", message, {
      hint: "On a branch with the plan's files, `stepwell team leave --apply` merges them in.",
    });
  }
}

/** Tells the clone's other branches, which may have no config, whether the plan is shared. */
export function rememberSharing(plan: SharedPlan, { isShared }: { isShared: boolean }): void {
  const team = isShared ? settingsIn(plan) : undefined;
  const [path, text] = [cloneConfigPath(plan.repository), JSON.stringify({ team })];
  if (readText(path) === text) return;
  host.makeFolder(dirname(path));
  replaceFile(path, text);
}

/** What the clone has fetched of the branch by itself. */
function clonedTip({ repository, remote, branch }: SharedPlan): Promise<string | undefined> {
  return resolveCommit(repository.top, `refs/remotes/${remote}/${branch}`);
}

async function isOwnBranch(copy: LocalCopy): Promise<boolean> {
  const tip = await clonedTip(copy.plan);
  const facts = branchFacts(tip && (await copy.filesAt(tip)).get(BRANCH_FILE));
  return facts?.project === copy.plan.repository.prefix && !facts.hasLeft;
}

/** Makes the first copy. If the remote cannot be asked, it takes what `git clone` has brought. */
async function startFromClone(copy: LocalCopy): Promise<void> {
  const tip = await pull(copy) && await clonedTip(copy.plan);
  if (tip) await rebase(copy, tip, undefined);
}

/** A hand edit that cannot be merged must not keep `validate` from showing it. */
async function pullIfPossible(copy: LocalCopy): Promise<void> {
  if (!copy.state.head) return;
  try {
    await pull(copy);
  } catch (error) {
    if (!(error instanceof StepwellError)) throw error;
    copy.save({ askedAt: Date.now(), problem: { kind: "stuck", message: error.message } });
  }
}
