import { hookReply, lacksBrief } from "../../agents/brief_hook.ts";
import { cut } from "../../base/words.ts";
import { explainError } from "../../host/explain_error.ts";
import type { State } from "../../plan/item/state.ts";
import { briefFacts } from "../../project/activity/brief.ts";
import { actorOf } from "../../project/actor.ts";
import { isUnderWork } from "../../project/caller.ts";
import { readProject } from "../../project/read.ts";
import { needsYou } from "../../runner/attention/needs_you.ts";
import { expectsPlan } from "../../store/plan/location.ts";
import { defineOperation } from "../operation.ts";
import { flag, optionalText } from "../params.ts";
import { BRIEF_LENGTH, briefText } from "./brief_text.ts";

/** What an agent that starts cold needs to know. */
interface BriefResult {
  /** The brief itself. */
  text: string;
  /** What the caller holds, then what others hold in this worktree; the first few of them. */
  held: { id: string; state: State; assignee?: string; isOwn: boolean }[];
  /** The IDs of the best ready items. */
  next: string[];
}

const brief = defineOperation({
  summary: "Tell an agent that starts cold what it holds, its latest notes, and what is next.",
  details: `The text has at most ${BRIEF_LENGTH} characters. After the ` +
    "caller's own items it shows those that anyone holds in this worktree, because an agent may " +
    "have claimed one under its client's name.",
  examples: ["stepwell brief", "stepwell brief --assignee agent-1", "stepwell brief --hook"],
  effect: "read",
  params: {
    assignee: optionalText("Give the brief for this name instead of yours", "NAME"),
    hook: flag("Print it as an agent's start hook must, and nothing without a plan", {
      only: "cli",
    }),
    ifCompacted: flag("With --hook, print it only once after each compaction of Gemini CLI", {
      only: "cli",
    }),
  },

  async run({ assignee }, context): Promise<BriefResult> {
    const [reading, actor] = await Promise.all([
      readProject(context),
      actorOf(context, { assignee }),
    ]);
    const facts = briefFacts(reading, { caller: context, actor });
    // An agent that the runner has started has nobody to tell.
    const needs = isUnderWork() ? [] : await needsYou(reading, context, facts);
    return {
      text: briefText(facts, needs),
      held: facts.held.map(({ item: { id }, state, holder: { assignee }, isOwn }) => (
        { id, state, assignee, isOwn }
      )),
      next: facts.next.map(({ id }) => id),
    };
  },

  render: ({ text }, _style, { hook, ifCompacted }) =>
    hook && text ? hookReply(text, { ifCompacted }) : text,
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
      const text = expectsPlan(context) ? trouble : "";
      return { text, held: [], next: [] };
    }
  },
};
