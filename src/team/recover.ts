/** The ways on after the plan's branch was force-pushed or deleted. Neither rewrites the remote. */
import { listCommits } from "../git/history.ts";
import type { LocalCopy } from "../store/shared/local_copy.ts";
import { problemError } from "../store/shared/problems.ts";
import { rebase, resetTo } from "../store/shared/pull.ts";

/** `merge`: the branch gets what only this copy has. `remote`: this copy becomes the branch. */
export type Recovery = "merge" | "remote";

/** Gives the commit that keeps the copy's former files, if they were replaced. */
export async function recover(copy: LocalCopy, way: Recovery): Promise<string | undefined> {
  const { plan } = copy;
  const tip = await copy.remote.fetchTip();
  if (way === "remote") {
    if (!tip) throw problemError(plan, { kind: "deleted" });
    return await resetTo(copy, tip);
  }
  await copy.commitHandEdits();
  const head = copy.state.head!.commit;
  if (tip) await rebase(copy, tip, await lastCommonState(plan.repository.top, { head, tip }));
  // Without a base, the next push makes the branch.
  else copy.save({ base: undefined });
  return undefined;
}

/** Our newest commit whose files the branch has had too. A rewrite changes IDs, but keeps trees. */
async function lastCommonState(
  top: string,
  { head, tip }: { head: string; tip: string },
): Promise<string | undefined> {
  const [ours, theirs] = await Promise.all([listCommits(top, head), listCommits(top, tip)]);
  const trees = new Set(theirs.map(({ tree }) => tree));
  return ours.findLast(({ tree }) => trees.has(tree))?.id;
}
