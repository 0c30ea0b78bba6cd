import { usageError } from "../../base/error.ts";
import { actorNamed, ownItem } from "../../plan/edit/claims.ts";
import { editCriteria } from "../../plan/edit/criteria.ts";
import { addNote, askQuestion } from "../../plan/edit/notes.ts";
import { BACKLOG } from "../../plan/format/paths.ts";
import { isWellFormedId } from "../../plan/format/vocabulary.ts";
import { tickedOf } from "../../plan/item/item.ts";
import { type Context, defineOperation } from "../operation.ts";
import { flag, optional, text } from "../params.ts";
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
    text: optional(text("What others should know", { isLong: true })),
    ask: flag("Block it on this question"),
    tick,
    assignee: you,
  },
  make(input, { revision, elsewhere, actor: caller }: Workspace) {
    const actor = actorNamed(input.assignee, caller);
    if (input.ask && !input.text) throw usageError("missing text", "Say what you need to know.");
    if (!input.text && !input.tick?.length) {
      throw usageError("missing text", "Say what the next person should know.");
    }
    let item = input.id ? revision.items.get(input.id) : ownItem(revision, actor, elsewhere());
    item = editCriteria(revision, item, { tick: input.tick });
    revision.file(BACKLOG, `note on ${item.id}`);
    if (!input.text) return item;
    const write = input.ask ? askQuestion : addNote;
    return write(revision, item, { text: input.text, author: actor.name });
  },
});

export const operation = defineOperation({
  summary: "Leave a note on an item, or ask a person.",
  details: "Without an ID it goes on the item that you hold. With `--ask` the item is blocked " +
    "until a person replies with `stepwell answer`.",
  examples: [
    'stepwell note M1 "Holds are read after the write" --apply',
    'stepwell note M1 --ask "Do we still support Node 18?" --apply',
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
      const noted = input.ask ? `${id} is blocked until a person answers` : `Noted on ${id}`;
      return {
        facts: { id, ticked },
        summary: `note ${id}`,
        actor: workspace.actor.name,
        outcomes: [input.text ? noted : `${id} has ${ticked ?? "no"} criteria ticked`],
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
