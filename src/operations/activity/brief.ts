import { cut } from "../../base/cut.ts";
import { explainError } from "../../host/explain_error.ts";
import { isHeldBy } from "../../plan/edit/claims.ts";
import type { State } from "../../plan/item/state.ts";
import { stuckItems } from "../../plan/query/stuck.ts";
import { damageOf } from "../../plan/validate/damage.ts";
import { actorOf, isHeldIn } from "../../project/actor.ts";
import { readProject } from "../../project/read.ts";
import { expectsPlan } from "../../store/plan/location.ts";
import { defineOperation } from "../operation.ts";
import { flag, optional, text } from "../params.ts";
import { BRIEF_LENGTH, briefText } from "./brief_text.ts";
import { AFTER_COMPACTION, lacksBrief } from "./compaction.ts";

/** What an agent that starts cold needs to know. */
export interface BriefResult {
  /** The brief itself. */
  text: string;
  /** What the caller holds, then what others hold in this worktree; the first few of them. */
  held: { id: string; state: State; assignee?: string; isOwn: boolean }[];
  /** The IDs of the best ready items. */
  next: string[];
}

const SHOWN = { held: 5, next: 3 };

const brief = defineOperation({
  summary: "Tell an agent that starts cold what it holds, its latest notes, and what is next.",
  details: `The text has at most ${BRIEF_LENGTH} characters. After the ` +
    "caller's own items it shows those that anyone holds in this worktree, because an agent may " +
    "have claimed one under its client's name.",
  examples: ["stepwell brief", "stepwell brief --assignee agent-1", "stepwell brief --hook"],
  effect: "read",
  params: {
    assignee: optional(
      text("Give the brief for this name instead of yours", { placeholder: "NAME" }),
    ),
    hook: {
      ...flag("Print it as an agent's start hook must, and nothing without a plan"),
      only: "cli",
    },
    ifCompacted: {
      ...flag("With --hook, print it only once after each compaction of Gemini CLI"),
      only: "cli",
    },
  },

  async run({ assignee }, context): Promise<BriefResult> {
    const [reading, actor] = await Promise.all([
      readProject(context),
      actorOf(context, { assignee }),
    ]);
    const isHere = isHeldIn(context);
    const { plan, readiness } = reading;
    const all = readiness.held().map(({ item, state, holder }) => (
      { item: readiness.asHeld(item), state, holder, isOwn: isHeldBy(actor, holder) }
    ));
    const held = all.filter(({ isOwn, holder }) => isOwn || isHere(holder)).sort((a, b) =>
      Number(b.isOwn) - Number(a.isOwn) ||
      Number(b.state === "doing") - Number(a.state === "doing") ||
      (Date.parse(b.holder.claimed ?? "") || 0) - (Date.parse(a.holder.claimed ?? "") || 0)
    );
    // `start` passes over what is meant for someone else.
    const ready = readiness.ranked().filter(({ item }) => !item.assignee || isHeldBy(actor, item));
    const next = ready.slice(0, SHOWN.next).map(({ item }) => item);
    const shown = held.slice(0, SHOWN.held);
    return {
      text: briefText({
        held: shown,
        next,
        ...stuckItems(reading),
        counts: { ready: ready.length, otherHeld: all.length - shown.length },
        isDamaged: damageOf(plan) !== undefined,
      }),
      held: shown.map(({ item: { id }, state, holder: { assignee }, isOwn }) => (
        { id, state, assignee, isOwn }
      )),
      next: next.map(({ id }) => id),
    };
  },

  render({ text }, _style, { hook, ifCompacted }) {
    if (!hook || !text) return text;
    return ifCompacted
      ? hookReply("AfterTool", `${AFTER_COMPACTION}\n${text}`)
      : hookReply("SessionStart", text);
  },
});

/** A hook never fails, not even where a shared plan cannot be fetched. */
export const operation: typeof brief = {
  ...brief,
  async run(input, context) {
    if (input.ifCompacted && !await lacksBrief()) return { text: "", held: [], next: [] };
    try {
      return await brief.run(input, context);
    } catch (error) {
      if (!input.hook) throw error;
      const { message, hint } = explainError(error);
      const trouble = cut(`stepwell cannot read the plan: ${message}. ${hint}`, BRIEF_LENGTH);
      return {
        text: expectsPlan(context) ? trouble : "",
        held: [],
        next: [],
      };
    }
  },
};

/** The form in which Claude Code, Codex and Gemini CLI all pass a text on to the model. */
function hookReply(hookEventName: string, additionalContext: string): string {
  return JSON.stringify({
    hookSpecificOutput: { hookEventName, additionalContext },
  });
}
