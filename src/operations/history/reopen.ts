import { reopenItem } from "../../plan/edit/reopen_item.ts";
import { archivedTagReader } from "../../plan/lists/tags.ts";
import { TAG_LIST } from "../../store/lists/plan_lists.ts";
import { defineOperation } from "../operation.ts";
import { optional } from "../params.ts";
import { commitFlags, itemId, itemStatus, leanWriteParams, unlisted } from "../plan_params.ts";
import { writeView } from "../write_view.ts";
import { runWrite, type WriteResult } from "../writing.ts";

/** The preview or the outcome of reopening an item. */
type ReopenResult = WriteResult<{
  id: string;
  /** The title of the section that takes it. */
  section: string;
}>;

export const operation = defineOperation({
  summary: "Bring an archived item back.",
  details: "It leaves the archive and the Done Index, loses its Done or Removed line, and goes " +
    "last in the section that it came from. Its last step opens again, and with that its phase. " +
    "It is todo and unclaimed, unless `--status` says doing, review or blocked.",
  examples: ["stepwell reopen H2 --apply", "stepwell reopen --id H2 --status doing --apply"],
  effect: "write",
  positionals: ["id"],
  params: {
    id: itemId,
    status: unlisted(optional(itemStatus("By default todo"))),
    ...leanWriteParams,
    ...commitFlags,
  },

  run: (input, context): Promise<ReopenResult> =>
    runWrite(input, context, (revision) => {
      const presentTags = archivedTagReader(TAG_LIST.read(context.planRoot));
      const { id, title, section } = reopenItem(revision, { ...input, presentTags });
      return {
        facts: { id, section: section!.title },
        summary: `reopen ${id}`,
        outcomes: [`Reopened ${id}: ${title}`],
        subjects: [id],
      };
    }),

  ...writeView,
});
