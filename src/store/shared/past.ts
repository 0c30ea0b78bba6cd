/** The past of a shared plan, in which every write is a commit. */
import { commitBefore, listCommits } from "../../git/history.ts";
import { readTree } from "../../git/blobs.ts";
import { timelineOf } from "../../plan/activity/timeline.ts";
import { isPlanFile } from "../../plan/format/paths.ts";
import { committedChanges, cutAt } from "../past/committed.ts";
import type { Activity, EarlierPlan, Span } from "../plan/store.ts";
import { CONFIG_FILE, namesPlan, type SharedPlan } from "../sharing.ts";
import { readBranchFacts } from "./files.ts";
import { readState } from "./state.ts";

/** It is in the code's commits up to `team init`, and then in those of the plan's branch. */
export async function sharedHistory(
  codeRoot: string,
  plan: SharedPlan,
  span: Span,
): Promise<Activity> {
  const { repository, folder } = plan;
  const upTo = (root: string, commit: string | undefined) =>
    commit ? committedChanges(root, { repository, range: { ...span, revisions: [commit] } }) : [];
  const [earlier, own] = await Promise.all([
    upTo(codeRoot, readBranchFacts(folder)?.from),
    upTo(repository.top, readState(plan).head?.commit),
  ]);
  // The branch's first commit only shows what was there.
  const later = own.map((change) => change.isFirst ? { ...change, isBeginning: true } : change);
  const commits = [...earlier, ...later].slice(-(span.count ?? Infinity));
  const events = timelineOf(commits, { writes: [], isCurrent: () => false });
  return { events, cutAt: cutAt(commits, span) };
}

/** Only their dates tie the plan's commits to the code's. */
export async function planAt(plan: SharedPlan, base: string): Promise<EarlierPlan> {
  const { top } = plan.repository;
  // A rebase moves the base, but keeps the dates on which the branch's commits were written.
  const commits =
    (await Promise.all([listCommits(top, "-1", base), listCommits(top, `${base}..HEAD`)])).flat();
  const seconds = Math.min(...commits.map(({ author }) => Number.parseInt(author.date)));
  const commit = await commitBefore(top, readState(plan).head!.commit, seconds);
  return { files: await readTree(top, commit, isPlanFile) };
}

/** The project may lie in another folder there. */
export async function isSharedAt(plan: SharedPlan, commit: string): Promise<boolean> {
  const configs = await readTree(plan.repository.top, commit, (path) => path.endsWith(CONFIG_FILE));
  return [...configs.values()].some((text) => namesPlan(text, plan));
}

export async function planSubjects(plan: SharedPlan, containing: string): Promise<string[]> {
  const { commit } = readState(plan).head!;
  const commits = await listCommits(plan.repository.top, "-F", `--grep=${containing}`, commit);
  return commits.map(({ message }) => message.split("\n", 1)[0]!)
    .filter((subject) => subject.includes(containing));
}
