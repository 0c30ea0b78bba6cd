/** The history of a shared plan, in which every write is a commit. */
import type { LogRange } from "../../git/log.ts";
import { join } from "../../host/path.ts";
import { readText } from "../../host/text_file.ts";
import type { Change } from "../../plan/activity/timeline.ts";
import { BRANCH_FILE, branchFacts } from "../../store/shared/files.ts";
import { readState } from "../../store/shared/state.ts";
import type { SharedPlan } from "../../store/sharing.ts";
import { committedChanges } from "./committed.ts";

/** Oldest first: the code's commits up to `team init`, then those of the plan's branch. */
export async function sharedChanges(
  codeRoot: string,
  plan: SharedPlan,
  span: Omit<LogRange, "revisions">,
): Promise<Change[]> {
  const { repository, folder } = plan;
  const upTo = (root: string, commit: string | undefined) =>
    commit ? committedChanges(root, { repository, range: { ...span, revisions: [commit] } }) : [];
  const [earlier, own] = await Promise.all([
    upTo(codeRoot, branchFacts(readText(join(folder, BRANCH_FILE)))?.from),
    upTo(repository.top, readState(plan).head?.commit),
  ]);
  // The branch's first commit only shows what was there.
  const later = own.map((change) => change.isFirst ? { ...change, isBeginning: true } : change);
  return [...earlier, ...later].slice(-(span.count ?? Infinity));
}
