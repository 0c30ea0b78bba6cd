import { startItem } from "../../plan/edit/claims.ts";
import {
  briefingOf,
  criterionLine,
  noteLine,
  partsOf,
  type Started,
} from "../../project/briefing.ts";
import { checksWith, commandsOf, requiredChecks } from "../../project/checks.ts";
import { type Context, defineOperation } from "../operation.ts";
import { flag } from "../params.ts";
import { commitFlags, offline, unlisted, writeParams } from "../plan_params.ts";
import type { Style } from "../style.ts";
import { renderWrite, writeView } from "../write_view.ts";
import type { WriteResult } from "../writing.ts";
import { claimParams, claimRequest, renderBriefing } from "./claim.ts";
import { refuseBlankId, runClaimWrite } from "./claim_write.ts";

export type StartResult = WriteResult<Started>;

export const operation = defineOperation({
  summary: "Get the item that you hold, or else claim the best ready one, with all that you need.",
  details: "It also sets the item's step running. You are --assignee, or else STEPWELL_ACTOR, or " +
    "else your agent's client or git's user, in this worktree. The filters narrow the choice of a new item.",
  examples: ["stepwell start --apply", "stepwell start H5 -y", "stepwell start --tags mail -y"],
  effect: "write",
  positionals: ["id"],
  params: {
    ...claimParams,
    force: unlisted(flag("Take it although what it depends on still waits to land")),
    offline,
    ...writeParams,
    ...commitFlags,
  },

  async run({ force, ...input }, context): Promise<StartResult> {
    refuseBlankId(input, context);
    // A broken pipeline is for `done` to report, and may be the very thing to mend.
    const required = await requiredChecks(context.codeRoot).catch(() => []);
    const isLean = context.wantsLeanReplies;
    const result = await runClaimWrite(input, context, ({ revision, actor, elsewhere }) => {
      const { plan } = revision;
      const request = claimRequest(input, { revision, actor });
      const started = startItem(revision, { ...request, force }, elsewhere());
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
    return await withCode(result, context);
  },

  ...writeView,
  render(result: StartResult, style) {
    if (!result.applied && result.changes.length > 0) return renderWrite(result, style);
    const outcome = result.applied && result.written.length > 0 ? renderWrite(result, style) : [
      `${style.green("✓")} Resumed ${result.id}, which you hold`,
      ...style.notes(result.warnings),
    ].join("\n");
    const text = [result.item.text, ...partLines(result.item, style)].filter(Boolean).join("\n\n");
    return `${outcome}\n\n${renderBriefing({ ...result, item: { ...result.item, text } }, style)}`;
  },
});

/** Adds what only the pipeline and git can tell, which most items have no need of. */
async function withCode(result: StartResult, context: Context): Promise<StartResult> {
  const { codeRoot, wantsLeanReplies } = context;
  let { item, doneNotes } = result;
  if (item.check.length > 0) item = { ...item, commands: await commandsOf(item.check, codeRoot) };
  if (doneNotes.length > 0) {
    const { withCommits } = await import("../../project/landed_work.ts");
    doneNotes = await withCommits(doneNotes, { codeRoot, mostFiles: wantsLeanReplies ? 3 : 30 });
  }
  return { ...result, item, doneNotes };
}

function partLines(
  { criteria, notes, check, commands = {} }: Started["item"],
  style: Style,
): string[] {
  const parts = {
    Criteria: criteria.map(criterionLine),
    Notes: notes.map(noteLine),
    Checks: check.map((name) => commands[name] ? `${name}: ${commands[name]}` : name),
  };
  return Object.entries(parts).filter(([, lines]) => lines.length > 0)
    .map(([label, lines]) => `${style.dim(label)}\n${lines.join("\n").replace(/^(?=.)/gm, "  ")}`);
}
