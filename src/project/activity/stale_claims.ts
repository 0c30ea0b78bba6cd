import { isHeldBy } from "../../plan/edit/claims.ts";
import { readinessIn } from "../../plan/edit/current_plan.ts";
import { releaseItem } from "../../plan/edit/release_item.ts";
import type { Revision } from "../../plan/edit/revision.ts";
import type { Item } from "../../plan/item/item.ts";
import type { Elsewhere } from "../../plan/query/readiness.ts";
import { type Reader, readProject } from "../read.ts";
import { looksStale, readClaims } from "./live_claims.ts";

/**
 * Finds the stale claims, or those among them on one item or of one assignee. The planner that it
 * gives releases them, and gives the items as they were held.
 */
export async function staleReleaser(
  reader: Reader,
  { id, assignee }: { id?: string; assignee?: string },
): Promise<(revision: Revision, elsewhere: Elsewhere) => Item[]> {
  const claims = (await readClaims(await readProject(reader), reader)).filter((claim) =>
    claim.stale && (!id || claim.id === id) &&
    (!assignee || isHeldBy({ name: assignee, assignee }, claim))
  );
  return (revision, elsewhere) => {
    const readiness = readinessIn(revision, elsewhere);
    // Someone may have finished or taken one since its history was read.
    return claims.flatMap(({ id }) => revision.plan.items.get(id) ?? [])
      .filter((item) => looksStale(item, readiness, revision.now))
      .map((item) => {
        const held = readiness.asHeld(item);
        return held === item ? releaseItem(revision, { id: item.id }, elsewhere) : held;
      });
  };
}
