/** The remote's branches of the code, above all the one that it lands on. */
import { join } from "pathe";
import { StepwellError } from "../../base/error.ts";
import {
  defaultBranch,
  fetchHeads,
  type Head,
  knownHeads,
  presentDefaultBranch,
} from "../../git/remote.ts";
import { resolveCommit, resolveCommits } from "../../git/run.ts";
import { host } from "../../host/mod.ts";
import type { RemoteTrunk, WantedHeads } from "../plan/store.ts";
import { CONFIG_FILE, isPlainName, type SharedPlan } from "../sharing.ts";
import { readBranchFacts } from "./files.ts";
import { withLocalCopy } from "./local_copy.ts";
import { problemError } from "./problems.ts";
import { PATIENTLY, Remote } from "./remote.ts";
import { refOf } from "./state.ts";
import { type Choice, chooseRemote } from "./team_remote.ts";

/** A merge need not name its pull request, so this many of the latest are always looked at. */
const LATEST_REQUESTS = 200;

export async function trunkName(
  plan: SharedPlan,
  remote: Remote = new Remote(plan, PATIENTLY),
): Promise<string> {
  if (plan.trunk) return plan.trunk;
  const name = await defaultBranch(await remote.connection());
  // The first branch that a forge is sent becomes its default.
  return name && name !== plan.branch ? name : "main";
}

export async function isTrunkAt(
  plan: SharedPlan,
  { remote, branch }: { remote: string; branch: string },
): Promise<boolean> {
  const { name, isFork } = await chooseRemote(plan);
  return !isFork && name === remote && branch === await trunkName(plan);
}

/** What a fork's trunk has counts for nothing, so each remote has a ref of its own. */
export async function knownTrunkTips(plan: SharedPlan): Promise<string[]> {
  const { name = plan.remote, isFork } = await chooseRemote(plan).catch((): Partial<
    Choice
  > => ({}));
  const refs = [`refs/remotes/${name}/${plan.trunk ?? "HEAD"}`, refOf(plan, `trunks/${name}`)];
  const tips = await resolveCommits(plan.repository.top, refs.slice(isFork ? 1 : 0));
  return tips.filter((tip) => tip !== undefined);
}

export function fetchTrunk(plan: SharedPlan): ReturnType<RemoteTrunk["fetch"]> {
  // What has landed cannot be told from a history that is cut off.
  const options = host.stat(join(plan.repository.commonFolder, "shallow")) ? ["--unshallow"] : [];
  return withLocalCopy(plan, PATIENTLY, ({ remote }) => fetchWith(remote, plan, options));
}

export function tryFetchTrunk(plan: SharedPlan): Promise<string | undefined> {
  return withLocalCopy(plan, { timeoutMs: plan.timeoutSeconds * 1000 }, async ({ remote }) => {
    try {
      return (await fetchWith(remote, plan)).tip;
    } catch (error) {
      if (error instanceof StepwellError && error.code.startsWith("REMOTE_")) return undefined;
      throw error;
    }
  });
}

async function fetchWith(
  remote: Remote,
  plan: SharedPlan,
  options: string[] = [],
): ReturnType<RemoteTrunk["fetch"]> {
  const problem = await remote.refuseFork();
  if (problem) throw problemError(plan, problem);
  const connection = await remote.connection();
  const fetch = async (name: string | undefined) => {
    if (!isPlainName(name) || name === plan.branch) return undefined;
    const tip = await remote.fetchTip({ branch: name, as: `trunks/${connection.remote}`, options });
    return tip ? { tip, name } : undefined;
  };
  const name = await trunkName(plan, remote);
  const found = await fetch(name) ?? await fetch(await presentDefaultBranch(connection));
  if (found) return found;
  throw new StepwellError("UNKNOWN_TRUNK", `the remote has no trunk called ${name}`, {
    hint: `Push the trunk, or correct team.trunk in ${CONFIG_FILE}.`,
  });
}

export async function fetchCodeHeads(
  plan: SharedPlan,
  wanted: WantedHeads,
): ReturnType<RemoteTrunk["fetchHeads"]> {
  const remote = new Remote(plan, PATIENTLY);
  const trunk = await trunkName(plan, remote);
  const branches = wanted.branches.filter((name) => name !== trunk);
  const choose = (all: Head[]) => {
    const latest = all.flatMap(({ request }) => request ?? []).sort((a, b) => b - a);
    const keys = new Set([...branches, ...wanted.requests, ...latest.slice(0, LATEST_REQUESTS)]);
    return all.filter(({ name, request }) => keys.has(name ?? request!));
  };
  const [theirs, own] = await Promise.all([
    fetchHeads(await remote.connection(), choose),
    knownHeads(plan.repository.top, branches),
  ]);
  const isComplete = Array.isArray(theirs);
  return { heads: [...isComplete ? theirs : [], ...own], isComplete };
}

export async function commitWhenShared(plan: SharedPlan): Promise<string | undefined> {
  const from = readBranchFacts(plan.folder)?.from;
  return from && await resolveCommit(plan.repository.top, from);
}
