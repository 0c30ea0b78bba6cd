import { ownItem } from "../../plan/edit/claims.ts";
import { releaseItem } from "../../plan/edit/release_item.ts";
import { requirePlan } from "../../store/plan/load.ts";
import { defineOperation } from "../operation.ts";
import { flag, optionalText } from "../params.ts";
import { defineEdit, type Workspace } from "../plan_edit.ts";
import { commitFlags, heldId, itemId, writeParams } from "../plan_params.ts";
import { renderWrite, writeView } from "../write_view.ts";
import type { WriteResult } from "../writing.ts";
import { runClaimWrite } from "./claim_write.ts";

/** The item that was given back; with `stale`, all of them. */
type Released = { id?: string; ids?: string[] };

export const edit = defineEdit({
  params: {
    id: itemId,
    assignee: optionalText("Refuse unless this name holds the item", "NAME"),
  },
  make: (input, { revision, elsewhere, released }: Workspace) => {
    const item = releaseItem(revision, input, elsewhere());
    released.push(item);
    return item;
  },
});

export const operation = defineOperation({
  summary: "Give a claimed item back.",
  details: "It clears Status, Assignee and Claimed; a blocked item stays blocked. A step " +
    "that `start` set running is to do again. `--stale` gives back every claim that `status` " +
    "marks as stale, in any worktree.",
  examples: ["stepwell release H5 --apply", "stepwell release --stale --apply"],
  effect: "write",
  positionals: ["id"],
  params: {
    ...edit.params,
    id: heldId,
    stale: flag("All claims with no sign of life for a day"),
    ...writeParams,
    ...commitFlags,
  },

  async run(input, context): Promise<WriteResult<Released>> {
    requirePlan(context.planRoot);
    const releaseStale = input.stale &&
      await (await import("../../project/activity/stale_claims.ts")).staleReleaser(context, input);
    const isAnonymous = input.stale || input.id !== undefined;
    return await runClaimWrite<Released>({ ...input, isAnonymous }, context, (workspace) => {
      const { revision, actor, elsewhere, released } = workspace;
      if (releaseStale) {
        released.push(...releaseStale(revision, elsewhere()));
      } else {
        // A blank ID is an unset variable, and must not stand for the item that is held.
        const id = input.id ?? ownItem(revision, actor, elsewhere()).id;
        edit.make({ ...input, id }, workspace);
      }
      const ids = released.map(({ id }) => id);
      const named = ids.join(", ");
      return {
        facts: releaseStale ? { ids } : { id: ids[0] },
        summary: `release ${named}`,
        outcomes: [named ? `Released ${named}` : "No claim is stale"],
      };
    });
  },

  ...writeView,
  render(result, style) {
    const { ids, applied } = result;
    if (ids?.length === 0) return "No claim is stale.";
    if (!ids || applied) return renderWrite(result, style);
    // A claim in another worktree is freed without a change to any file here.
    const heading = `Releases ${ids.join(", ")}.`;
    return result.changes.length > 0 ? `${heading}\n\n${renderWrite(result, style)}` : heading;
  },
  awaitsApply: (result) =>
    result.ids ? !result.applied && result.ids.length > 0 : writeView.awaitsApply(result),
});
