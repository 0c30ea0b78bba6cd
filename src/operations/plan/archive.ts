import { openCriteria, warnOfLooseEnds } from "../../plan/edit/finish_item.ts";
import { archiveItem } from "../../plan/edit/retire_item.ts";
import type { Item } from "../../plan/item/item.ts";
import { defineOperation } from "../operation.ts";
import { optionalText } from "../params.ts";
import { defineEdit, retiring } from "../plan_edit.ts";
import {
  commitParams,
  itemId,
  locale,
  moreIds,
  proofParams,
  structured,
  writeParams,
} from "../plan_params.ts";
import { writeView } from "../write_view.ts";
import { runWrite, type WriteResult } from "../writing.ts";

export const edit = defineEdit({
  params: {
    id: itemId,
    note: optionalText("One line: what was done"),
  },
  make({ id, note }, { revision }) {
    const item = archiveItem(revision, { id, note, forced: openCriteria(revision.items.get(id)) });
    revision.afterPlanners(warnOfLooseEnds, item);
    return item;
  },
});

export const operation = defineOperation({
  summary: "Finish an item: move it to the archive and the Done Index.",
  details:
    "An item with a Check needs a passing run of those steps on the present files. It warns of what `done` refuses, and leaves the item's steps as they are.",
  examples: ['stepwell archive H2 --note "Holds block a renewal; 14 tests" --apply'],
  effect: "destroy",
  positionals: ["id", "ids"],
  params: {
    ...edit.params,
    ids: moreIds,
    locale,
    ...proofParams,
    ...writeParams,
    ...commitParams,
    structured,
  },

  run(input, context): Promise<WriteResult<{ id: string; ids?: string[] }>> {
    const outcome = ({ id, title }: Item) => `Archived ${id}: ${title}`;
    return runWrite(input, context, retiring(input, { edit, verb: "archive", outcome }));
  },

  ...writeView,
});
