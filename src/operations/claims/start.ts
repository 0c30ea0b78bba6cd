import { startItem } from "../../plan/edit/claims.ts";
import { descriptionOf } from "../../plan/item/description.ts";
import { CLAIM_KEYS } from "../../plan/item/field_table.ts";
import type { Item } from "../../plan/item/item.ts";
import { actorOf } from "../../project/actor.ts";
import { checksWith, requiredChecks } from "../../project/checks.ts";
import { surveyClaims } from "../../project/claims.ts";
import { requirePlan } from "../../store/plan/load.ts";
import { criteriaOf, type CriterionView, notesOf, type NoteView } from "../item_view.ts";
import { defineOperation } from "../operation.ts";
import { commitFlags, offline, writeParams } from "../plan_params.ts";
import type { Style } from "../style.ts";
import { renderWrite, writeView } from "../write_view.ts";
import { runWrite, type WriteResult } from "../writing.ts";
import { refuseBlankId } from "./blank_id.ts";
import { type Briefing, briefingOf, renderBriefing } from "./briefing.ts";
import { claimParams, claimRequest } from "./claim.ts";

/** A briefing whose item comes in its parts. Over MCP each criterion and note is one text. */
export interface Started extends Briefing {
  /** `text` is the body without the claim, the criteria and the notes. */
  item: Briefing["item"] & {
    criteria: (CriterionView | string)[];
    notes: (NoteView | string)[];
    /** The pipeline steps that `done` will run. */
    check: readonly string[];
  };
}

export type StartResult = WriteResult<Started>;

export const operation = defineOperation({
  summary: "Get the item that you hold, or else claim the best ready one, with all that you need.",
  details: "It also sets the item's step running. You are --assignee, or else STEPWELL_ACTOR, or " +
    "else git's user or the MCP client, in this worktree. The filters narrow the choice of a new item.",
  examples: ["stepwell start --apply", "stepwell start H5 -y", "stepwell start --tags mail -y"],
  effect: "write",
  positionals: ["id"],
  params: { ...claimParams, offline, ...writeParams, ...commitFlags },

  async run(input, context): Promise<StartResult> {
    requirePlan(context.planRoot);
    refuseBlankId(input, context);
    const [survey, actor, required] = await Promise.all([
      surveyClaims(context),
      actorOf(context, input),
      // A broken pipeline is for `done` to report, and may be the very thing to mend.
      requiredChecks(context.codeRoot).catch(() => []),
    ]);
    const isLean = context.wantsLeanReplies;
    return await runWrite(input, context, (revision, siblings) => {
      const { plan } = revision;
      const request = claimRequest(input, { revision, actor });
      const started = startItem(revision, request, survey(plan, siblings));
      const briefing = briefingOf(started, { plan, room: isLean ? "tight" : "full" });
      const { id, resumed } = briefing;
      return {
        facts: {
          ...briefing,
          item: {
            ...briefing.item,
            ...partsOf(started.item, isLean),
            check: checksWith(started.item, required),
          },
        },
        summary: `start ${id}`,
        actor: actor.name,
        outcomes: [resumed ? `Resumed ${id}` : `Started ${id} as ${actor.assignee}`],
      };
    });
  },

  ...writeView,
  render(result: StartResult, style) {
    if (!result.applied && result.changes.length > 0) return renderWrite(result, style);
    const outcome = result.applied && result.written.length > 0 ? renderWrite(result, style) : [
      `${style.green("✓")} Resumed ${result.id}, which you hold`,
      ...(result.warnings ?? []).map((warning) => `${style.yellow("note:")} ${warning}`),
    ].join("\n");
    const text = [result.item.text, ...partLines(result.item, style)].filter(Boolean).join("\n\n");
    return `${outcome}\n\n${renderBriefing({ ...result, item: { ...result.item, text } }, style)}`;
  },
});

function partsOf(
  item: Item,
  isLean: boolean,
): Pick<Started["item"], "text" | "criteria" | "notes"> {
  const [criteria, notes] = [criteriaOf(item), notesOf(item)];
  return {
    text: descriptionOf(item, ["status", "assignee", ...CLAIM_KEYS, "check"]),
    criteria: isLean ? criteria.map(criterionLine) : criteria,
    notes: isLean ? notes.map(noteLine) : notes,
  };
}

function criterionLine(criterion: CriterionView | string): string {
  if (typeof criterion === "string") return criterion;
  return `${criterion.number} [${criterion.done ? "x" : " "}] ${criterion.text}`;
}

function noteLine(note: NoteView | string): string {
  if (typeof note === "string") return note;
  const signature = [note.at, note.author].filter(Boolean).join(" ");
  return signature ? `${signature}: ${note.text}` : note.text;
}

function partLines({ criteria, notes, check }: Started["item"], style: Style): string[] {
  const parts = {
    Criteria: criteria.map(criterionLine),
    Notes: notes.map(noteLine),
    Checks: check,
  };
  return Object.entries(parts).filter(([, lines]) => lines.length > 0)
    .map(([label, lines]) => `${style.dim(label)}\n${lines.join("\n").replace(/^(?=.)/gm, "  ")}`);
}
