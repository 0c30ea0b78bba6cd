import { isHeldBy } from "../../plan/edit/claims.ts";
import { readinessIn } from "../../plan/edit/current_plan.ts";
import { releaseItem } from "../../plan/edit/release_item.ts";
import type { Item } from "../../plan/item/item.ts";
import { looksStale, readClaims } from "../../project/activity/live_claims.ts";
import { recordReleases, surveyClaims } from "../../project/claims.ts";
import { readProject } from "../../project/read.ts";
import type { Context } from "../operation.ts";
import { runWrite, type WriteResult } from "../writing.ts";

type Input = Parameters<typeof runWrite>[0] & { id?: string; assignee?: string };

/** Gives back the stale claims, or those among them on one item or of one assignee. */
export async function releaseStale(
  input: Input,
  context: Context,
): Promise<WriteResult<{ ids: string[] }>> {
  const { id, assignee } = input;
  const claims = (await readClaims(await readProject(context), context)).filter((claim) =>
    claim.stale && (!id || claim.id === id) &&
    (!assignee || isHeldBy({ name: assignee, assignee }, claim))
  );
  const survey = await surveyClaims(context);
  let released: Item[] = [];
  const result = await runWrite(input, context, (revision, siblings) => {
    const elsewhere = survey(revision.plan, siblings);
    const readiness = readinessIn(revision, elsewhere);
    // Someone may have finished or taken one since its history was read.
    released = claims.flatMap(({ id }) => revision.plan.items.get(id) ?? [])
      .filter((item) => looksStale(item, readiness, revision.now))
      .map((item) => {
        const held = readiness.asHeld(item);
        return held === item ? releaseItem(revision, { id: item.id }, elsewhere) : held;
      });
    const ids = released.map(({ id }) => id);
    const named = ids.join(", ");
    return {
      facts: { ids },
      summary: `release ${named}`,
      outcomes: [named ? `Released ${named}` : "No claim is stale"],
    };
  });
  if (result.applied) await recordReleases(context.planRoot, released);
  return result;
}
