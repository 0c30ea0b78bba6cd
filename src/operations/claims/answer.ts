import { StepwellError, usageError } from "../../base/error.ts";
import { answerItem } from "../../plan/edit/notes.ts";
import { isUnderWork } from "../../project/caller.ts";
import { defineOperation } from "../operation.ts";
import { text } from "../params.ts";
import { commitFlags, itemId, writeParams } from "../plan_params.ts";
import { writeView } from "../write_view.ts";
import type { WriteResult } from "../writing.ts";
import { runClaimWrite } from "./claim_write.ts";

export const operation = defineOperation({
  summary: "Answer an item's question, or any blocked item, and make it ready again.",
  details: "The answer stays on the item under your name. The next agent gets it, along with " +
    "the work that was kept, and fresh attempts.",
  examples: ['stepwell answer H2 "Yes, keep Node 18" --apply'],
  effect: "write",
  positionals: ["id", "text"],
  params: {
    id: itemId,
    text: text("Your answer, or what has changed", { isLong: true }),
    ...writeParams,
    ...commitFlags,
  },

  run(input, context): Promise<WriteResult<{ id: string }>> {
    const { id, text } = input;
    if (!text.trim()) throw usageError("missing text", "Say what the next agent should do.");
    if (isUnderWork()) {
      throw new StepwellError("NEEDS_PERSON", `only a person may answer ${id}`, {
        hint: "Leave what you know as a note.",
      });
    }
    return runClaimWrite(input, context, ({ revision, elsewhere, released, actor }) => {
      const claimed = answerItem(revision, { id, text, author: actor.name }, elsewhere());
      if (claimed) released.push(claimed);
      return {
        facts: { id },
        summary: `answer ${id}`,
        actor: actor.name,
        outcomes: [`Answered ${id}, which is no longer blocked`],
      };
    });
  },

  ...writeView,
});
