/** What `verify` needs of a shared plan, whose history is apart from the code's. */
import { commitBefore, listCommits } from "../../git/bare_commits.ts";
import { readTree } from "../../git/blobs.ts";
import { resolveCommit } from "../../git/run.ts";
import type { History } from "../../git/since.ts";
import { isPlanFile } from "../../plan/format/paths.ts";
import { readLanding } from "../../plan/item/landing.ts";
import type { Plan } from "../../plan/plan.ts";
import { readState } from "../../store/shared/state.ts";
import { isPlainName, type SharedPlan } from "../../store/sharing.ts";

/** The plan's files as they were when the work on the branch began. */
export async function planAtStart(shared: SharedPlan, base: string): Promise<Map<string, string>> {
  const { top } = shared.repository;
  // A rebase moves the base, but keeps the dates on which the branch's commits were written.
  const commits =
    (await Promise.all([listCommits(top, "-1", base), listCommits(top, `${base}..HEAD`)])).flat();
  const seconds = Math.min(...commits.map(({ author }) => Number.parseInt(author.date)));
  return await readTree(
    top,
    await commitBefore(top, readState(shared).head!.commit, seconds),
    isPlanFile,
  );
}

/** The items that wait for these commits to land, or for a branch that now ends in one of them. */
export async function idsWaitingFor(
  commits: History["commits"],
  { plan, shared }: { plan: Plan; shared: SharedPlan },
): Promise<string[]> {
  const ids: string[] = [];
  for (const item of plan.items.values()) {
    const landing = readLanding(item);
    if (!landing) continue;
    const places = isPlainName(landing.branch) ? ["heads", `remotes/${shared.remote}`] : [];
    const tips = await Promise.all(
      places.map((place) =>
        resolveCommit(shared.repository.top, `refs/${place}/${landing.branch}`)
      ),
    );
    if (commits.some(({ id }) => id.startsWith(landing.commit) || tips.includes(id))) {
      ids.push(item.id);
    }
  }
  return ids;
}
