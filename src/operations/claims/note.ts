import { usageError } from "../../base/error.ts";
import { actorNamed, ownItem } from "../../plan/edit/claims.ts";
import { editCriteria } from "../../plan/edit/criteria.ts";
import { addNote } from "../../plan/edit/notes.ts";
import { BACKLOG } from "../../plan/format/paths.ts";
import { isWellFormedId } from "../../plan/format/vocabulary.ts";
import { tickedOf } from "../../plan/item/item.ts";
import { type Context, defineOperation } from "../operation.ts";
import { optional, text } from "../params.ts";
import { defineEdit, type Workspace } from "../plan_edit.ts";
import { commitFlags, heldId, tick, writeParams, you } from "../plan_params.ts";
import { writeView } from "../write_view.ts";
import type { WriteResult } from "../writing.ts";
import { refuseBlankId, runClaimWrite } from "./claim_write.ts";

/** `ticked` counts the item's criteria, such as `2/3`. */
export type NoteResult = WriteResult<{ id: string; ticked?: string }>;

export const edit = defineEdit({
  params: {
    id: heldId,
    text: optional(text("What the next person should know", { isLong: true })),
    tick,
    assignee: you,
  },
  make(input, { revision, elsewhere, actor: caller }: Workspace) {
    const actor = actorNamed(input.assignee, caller);
    if (!input.text && !input.tick?.length) {
      throw usageError("missing text", "Say what the next person should know.");
    }
    let item = input.id ? revision.items.get(input.id) : ownItem(revision, actor, elsewhere());
    item = editCriteria(revision, item, { tick: input.tick });
    revision.file(BACKLOG, `note on ${item.id}`);
    return input.text ? addNote(revision, item, { text: input.text, author: actor.name }) : item;
  },
  factsOf: ({ id }) => ({ id }),
});

export const operation = defineOperation({
  summary: "Leave a dated note on an item, for whoever works on it next.",
  details: "Without an ID it goes on the item that you hold.",
  examples: [
    'stepwell note M1 "Holds are read after the write" --apply',
    "stepwell note - --tick 2 -y < findings.md",
  ],
  effect: "write",
  positionals: ["id", "text"],
  params: { ...edit.params, ...writeParams, ...commitFlags },

  async run(given, context): Promise<NoteResult> {
    const input = { ...given, ...await loneText(given, context) };

    refuseBlankId(input, context);
    return await runClaimWrite(input, context, (workspace) => {
      const item = edit.make(input, workspace);
      const { id } = item;
      const ticked = tickedOf(item);
      return {
        facts: { id, ticked },
        summary: `note ${id}`,
        actor: workspace.actor.name,
        outcomes: [input.text ? `Noted on ${id}` : `${id} has ${ticked ?? "no"} criteria ticked`],
      };
    });
  },

  ...writeView,
});

/** On the command line, a lone word that is no ID is the text, and a lone dash is stdin. */
async function loneText(
  { id, text }: { id?: string; text?: string },
  { cwd, mayReadInputFiles }: Context,
): Promise<{ id: undefined; text: string } | undefined> {
  if (!id || text !== undefined || isWellFormedId(id.toUpperCase())) return undefined;
  if (id !== "-" || !mayReadInputFiles) return { id: undefined, text: id };
  const { readInput } = await import("../../host/read_input.ts");
  return { id: undefined, text: (await readInput(id, cwd)).text.replace(/^\uFEFF/, "") };
}
