import { addItem } from "../../plan/edit/add_item.ts";
import type { Revision } from "../../plan/edit/revision.ts";
import type { PriorityIcon } from "../../plan/format/vocabulary.ts";
import { checkNamer } from "../../project/check_steps.ts";
import { defineOperation } from "../operation.ts";
import { flag, optional, optionalText, text } from "../params.ts";
import { defineEdit } from "../plan_edit.ts";
import { checkParam, commitFlags, priority, trackingParams, writeParams } from "../plan_params.ts";
import { writeView } from "../write_view.ts";
import { runWrite, type WriteResult } from "../writing.ts";

export const edit = defineEdit({
  params: {
    title: text("One line"),
    priority: optional(priority("Default: medium")),
    section: optionalText("Default: its priority's section"),
    id: optionalText("Default: the next free one", "ID"),
    text: optional(text("Markdown body", { isLong: true })),
    ...trackingParams,
  },
  make: (input, { revision }) =>
    addItem(revision, { ...input, priority: input.priority ?? priorityOf(revision, input) }),
});

export const operation = defineOperation({
  summary: "Add an item to the backlog.",
  details: "Its ID is the next of its priority's series: K, H, M or L. A test gap (🔵) has no " +
    "series, so give it an ID such as T1. IDs used in other git worktrees are skipped. " +
    "A command given to `--check` becomes a step of the pipeline in the same write.",
  examples: [
    'stepwell add "Renewal ignores holds" --criterion "A hold blocks a renewal" --apply',
    'stepwell add "Export loans" --priority low --depends-on H2 --tags reports',
    'stepwell add "Fines are rounded twice" --check "npm test" --apply',
  ],
  effect: "write",
  positionals: ["title"],
  params: {
    ...edit.params,
    check: checkParam,
    considerWorktrees: flag("Ignored: worktrees always count", { only: "mcp" }),
    ...writeParams,
    ...commitFlags,
  },

  async run(input, context): Promise<WriteResult<{ id: string }>> {
    const nameChecks = await checkNamer(input.check, context);
    return await runWrite(input, context, (revision) => {
      const check = nameChecks(revision);
      const { id, title, section } = edit.make({ ...input, check }, { revision });
      return {
        facts: { id },
        previewFacts: { section: section!.title },
        summary: `add ${id}`,
        outcomes: [`Added ${id} to ${section!.title}: ${title}`],
        subjects: [id],
      };
    });
  },

  ...writeView,
});

/** An item that is given only its section has that one's priority. */
function priorityOf({ items }: Revision, { section }: { section?: string }): PriorityIcon {
  return (section?.trim() && items.section(section).priority) || "🟡";
}
