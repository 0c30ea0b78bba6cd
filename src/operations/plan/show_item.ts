import { unknownItem } from "../../base/error.ts";
import type { Reading } from "../../plan/query/readiness.ts";
import { type Damaged, damageOf } from "../../plan/validate/damage.ts";
import { readProject } from "../../project/read.ts";
import { type ArchiveItemView, archiveItemView, type ItemView, itemView } from "../item_view.ts";
import { defineOperation } from "../operation.ts";
import { itemId } from "../plan_params.ts";

/** All that the plan holds under one ID. */
export interface ShownItem extends Damaged {
  id: string;
  /** In `BACKLOG.md`. */
  item?: ItemView;
  /** In a Done Index. */
  done?: { id: string; summary: string; sha?: string; line: number };
  archive?: ArchiveItemView;
}

export const operation = defineOperation({
  summary: "Show one item, open or archived.",
  examples: [],
  effect: "read",
  params: { id: itemId },
  run: async ({ id }, context): Promise<ShownItem> => showItem(await readProject(context), id),

  compact({ id, item, archive, done, damage }) {
    const shown = item ?? archive;
    if (!shown) return { id, title: done!.summary, state: "done", damage };
    // The fields, the criteria and the notes are all in the text.
    const { title, priority, state, why, worktree, children, ticked, text } = shown;
    return { id, title, priority, state, why, worktree, children, ticked, text, damage };
  },
});

export function showItem({ plan, readiness }: Reading, id: string): ShownItem {
  const item = plan.items.get(id);
  const entry = plan.indexFiles.flatMap(({ backlog }) => backlog.entries).find((one) =>
    one.id === id && !one.removed
  );
  const archived = plan.findArchived(id);
  if (!item && !entry && !archived) throw unknownItem(id, plan);
  return {
    id,
    item: item && itemView(item, readiness),
    done: entry && { id, summary: entry.summary, sha: entry.sha, line: entry.line },
    archive: archived && archiveItemView(archived, readiness),
    damage: damageOf(plan),
  };
}
