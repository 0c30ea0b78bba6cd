/** Brings a local copy up to date for a read. It never pushes. */
import { StepwellError } from "../../base/error.ts";
import { resolveCommit } from "../../git/run.ts";
import { host } from "../../host/mod.ts";
import { dirname } from "../../host/path.ts";
import { replaceFile } from "../../host/replace_file.ts";
import { readText } from "../../host/text_file.ts";
import { linkPath, type SharedPlan } from "../sharing.ts";
import { BRANCH_FILE, branchFacts } from "./files.ts";
import { type LocalCopy, withLocalCopy } from "./local_copy.ts";
import { problemError } from "./problems.ts";
import { PATIENTLY } from "./remote.ts";
import { isFresh, readState } from "./state.ts";

/** `isGuess`: nothing but the name of a fetched branch says that this project's plan is on it. */
export async function refresh(
  plan: SharedPlan,
  { maxAgeMs, isGuess }: { maxAgeMs: number; isGuess: boolean },
): Promise<void> {
  const patience = readState(plan).head || isGuess
    ? { timeoutMs: plan.timeoutSeconds * 500 }
    : PATIENTLY;
  await withLocalCopy(plan, patience, async (copy) => {
    if (isGuess && !await isOwnBranch(copy)) return writeLink(plan, { isShared: false });
    if (!copy.state.head) await startFromClone(copy);
    // Whoever held the lock before may have done it.
    if (!isFresh(copy.state, maxAgeMs)) await pullIfPossible(copy);
    const { head, hasLeft, problem } = copy.state;
    if (!head) throw problemError(plan, problem!);
    writeLink(plan, { isShared: !hasLeft });
  });
}

/** Tells the clone's other branches, which may have no config, whether the plan is shared. */
export function writeLink(plan: SharedPlan, { isShared }: { isShared: boolean }): void {
  const { remote, branch, trunk, maxAgeSeconds, timeoutSeconds } = plan;
  const team = isShared ? { remote, branch, trunk, maxAgeSeconds, timeoutSeconds } : undefined;
  const [path, text] = [linkPath(plan.repository), JSON.stringify({ team })];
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

/** With nothing to lose yet, the remote's word counts. Without it, what `git clone` brought does. */
async function startFromClone(copy: LocalCopy): Promise<void> {
  const tip = await copy.pull() && await clonedTip(copy.plan);
  if (tip) await copy.rebase(tip, undefined);
}

/** A hand edit that cannot be merged must not keep `validate` from showing it. */
async function pullIfPossible(copy: LocalCopy): Promise<void> {
  if (!copy.state.head) return;
  try {
    await copy.pull();
  } catch (error) {
    if (!(error instanceof StepwellError)) throw error;
    copy.save({ askedAt: Date.now(), problem: { kind: "stuck", message: error.message } });
  }
}
