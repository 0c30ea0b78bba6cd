/** The remote's branches of the code, above all the one that it lands on. */
import { join } from "pathe";
import { defaultBranch } from "../../git/remote.ts";
import { resolveCommit } from "../../git/run.ts";
import { host } from "../../host/mod.ts";
import { isPlainName, type SharedPlan } from "../sharing.ts";
import { readBranchFacts } from "./files.ts";
import { withLocalCopy } from "./local_copy.ts";
import { problemError } from "./problems.ts";
import { type Patience, PATIENTLY, Remote } from "./remote.ts";
import { refOf } from "./state.ts";

export async function trunkName(
  plan: SharedPlan,
  remote: Remote = new Remote(plan, PATIENTLY),
): Promise<string> {
  if (plan.trunk) return plan.trunk;
  const name = await defaultBranch(await remote.connection());
  // The first branch that a forge is sent becomes its default.
  return name && name !== plan.branch ? name : "main";
}

export function knownTrunkTips(plan: SharedPlan): Promise<string[]> {
  return tipsOf(plan, [
    `refs/remotes/${plan.remote}/${plan.trunk ?? "HEAD"}`,
    refOf(plan, "trunk"),
  ]);
}

export async function fetchTrunk(plan: SharedPlan): Promise<string | undefined> {
  // What has landed cannot be told from a history that is cut off.
  const isShallow = host.stat(join(plan.repository.commonFolder, "shallow"));
  const fetched = await askForTrunk(plan, PATIENTLY, isShallow ? ["--unshallow"] : []);
  if ("kind" in fetched) throw problemError(plan, fetched);
  return fetched.tip;
}

export async function tryFetchTrunk(plan: SharedPlan): Promise<string | undefined> {
  const fetched = await askForTrunk(plan, { timeoutMs: plan.timeoutSeconds * 1000 });
  return "tip" in fetched ? fetched.tip : undefined;
}

/** A branch's name comes from the plan's text, so only a plain one is handed to git. */
export function knownBranchTips(plan: SharedPlan, branch: string): Promise<string[]> {
  const places = isPlainName(branch) ? ["heads", `remotes/${plan.remote}`] : [];
  return tipsOf(plan, places.map((place) => `refs/${place}/${branch}`));
}

export async function fetchCodeBranch(plan: SharedPlan, branch: string): Promise<string[]> {
  if (!isPlainName(branch) || branch === "HEAD" || branch === await trunkName(plan)) return [];
  const fetched = await withLocalCopy(
    plan,
    PATIENTLY,
    ({ remote }) => remote.fetch({ branch, as: "code" }),
  );
  const theirs = "tip" in fetched && fetched.tip ? [fetched.tip] : [];
  return [...new Set([...theirs, ...await tipsOf(plan, [`refs/heads/${branch}`])])];
}

export async function commitWhenShared(plan: SharedPlan): Promise<string | undefined> {
  const from = readBranchFacts(plan.folder)?.from;
  return from && await resolveCommit(plan.repository.top, from);
}

function askForTrunk(
  plan: SharedPlan,
  patience: Patience,
  options: string[] = [],
): ReturnType<Remote["fetch"]> {
  return withLocalCopy(
    plan,
    patience,
    async ({ remote }) =>
      remote.fetch({ branch: await trunkName(plan, remote), as: "trunk", options }),
  );
}

async function tipsOf({ repository }: SharedPlan, refs: string[]): Promise<string[]> {
  const tips = await Promise.all(refs.map((ref) => resolveCommit(repository.top, ref)));
  return tips.filter((tip) => tip !== undefined);
}
