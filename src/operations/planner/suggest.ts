/** Adds a planner's answer to the plan, as suggestions, in one write. */
import { StepwellError } from "../../base/error.ts";
import { markSuggested } from "../../plan/edit/suggestions.ts";
import { PRIORITIES, type Priority } from "../../plan/format/vocabulary.ts";
import { expectOf, type ProofVerdict } from "../../plan/item/ending.ts";
import type { Item } from "../../plan/item/item.ts";
import type { ItemEntry } from "../../plan/item/state.ts";
import type { CheckNamer } from "../../project/check_steps.ts";
import { readClosingWords } from "../../runner/agents/closing_words.ts";
import type { Consultation } from "../../runner/planner/consult.ts";
import { type Goal, type PromptFacts, quoted } from "../../runner/planner/prompt.ts";
import { BatchRun } from "../batch/run.ts";
import { runClaimWrite } from "../claims/claim_write.ts";
import { plainLine } from "../needs_text.ts";
import type { Context } from "../operation.ts";
import type { Applied, WriteResult } from "../writing.ts";
import { type Addition, errorLine, readAnswer } from "./answer.ts";

/** An item of the plan, with what a person should see before accepting it. */
interface SuggestedItem extends ItemEntry {
  priority: Priority;
  parent?: string;
  dependsOn: readonly string[];
  check: readonly string[];
  expect?: ProofVerdict;
  criteria: string[];
}

export interface Suggestion {
  /** The new parent, or the item that was split. */
  id: string;
  /** What the agent wrote in a new parent: its approach, the non-goals and what it assumed. */
  approach?: string;
  items: SuggestedItem[];
}

/** Errors always go back to the agent. Gaps go back once, and are then left to the person. */
export function planTaker(
  { goal, steps, given, nameChecks }: Pick<PromptFacts, "goal" | "steps" | "given"> & {
    nameChecks: CheckNamer;
  },
  context: Context,
): Consultation<Applied & Suggestion>["take"] {
  const item = "item" in goal ? goal.item : undefined;
  const frame = {
    parent: item?.id,
    steps: steps.map(({ name }) => name),
    hasGivenChecks: given.length > 0 || !!item?.checks.length,
  };
  let hasHeardOfGaps = false;
  return async (said, { isLast }) => {
    const { additions, errors, gaps } = readAnswer(said, frame);
    if (errors.length > 0 || (gaps.length > 0 && !hasHeardOfGaps && !isLast)) {
      hasHeardOfGaps ||= gaps.length > 0;
      return { errors: [...errors, ...gaps] };
    }
    if (additions.length === 0) {
      throw new StepwellError("NO_PLAN", "the agent has found nothing to plan", {
        hint: `It says: ${plainLine(readClosingWords(said).lastWords ?? "")}`,
      });
    }
    try {
      const result = await suggest(additions, { goal, nameChecks }, context) as
        & Applied
        & Suggestion;
      return { value: { ...result, warnings: [...result.warnings ?? [], ...gaps] } };
    } catch (error) {
      // Only a refusal that names an operation is the agent's to mend.
      if (error instanceof StepwellError && error.data?.operation) {
        return { errors: [errorLine(error)] };
      }
      throw error;
    }
  };
}

async function suggest(
  additions: readonly Addition[],
  { goal, nameChecks }: { goal: Goal; nameChecks: CheckNamer },
  context: Context,
): Promise<WriteResult<Suggestion>> {
  let run: BatchRun | undefined;
  return await runClaimWrite({ dryRun: false, isAnonymous: true }, context, (workspace) => {
    const { revision } = workspace;
    const requests = completed(additions, goal, nameChecks(revision) ?? []);
    run = new BatchRun(requests, workspace);
    const items = run.results.map(({ id }) => markSuggested(revision, revision.items.get(id!)));
    const { id } = "item" in goal ? goal.item : items[0]!;
    const approach = "item" in goal ? undefined : additions[0]!.input.text;
    return {
      facts: { id, approach, items: items.map(viewOf) },
      summary: `plan ${id}`,
      outcomes: [`Planned ${id}`],
      subjects: items.map(({ id }) => id),
    };
  }).catch((error) => Promise.reject(run?.blameLink(error) ?? error));
}

/** Fills in what the agent need not say: the goal's own words, and what parts take from a parent. */
function completed(
  additions: readonly Addition[],
  goal: Goal,
  given: readonly string[],
): Addition[] {
  const first = additions[0]!.input;
  const top = "item" in goal
    ? { check: goal.item.checks, priority: goal.item.priority }
    : { check: first.check ?? [], priority: first.priority as Priority | undefined };
  // A test gap has no series of IDs.
  const priority = top.priority !== "unknown" && PRIORITIES[top.priority ?? "🟡"].series
    ? top.priority
    : undefined;
  return additions.map((addition) => {
    const { input } = addition;
    const named = input.check?.length ? input.check : top.check;
    const part = { priority, ...input, check: [...new Set([...named, ...given])] };
    if ("item" in goal) {
      return { ...addition, input: { ...part, parent: input.parent || goal.item.id } };
    }
    if (input !== first) return { ...addition, input: part };
    const check = [
      ...new Set([...part.check, ...additions.flatMap(({ input }) => input.check ?? [])]),
    ];
    const text = `${quoted(goal.text)}\n\n${input.text ?? ""}`;
    return { ...addition, input: { ...part, check, text } };
  });
}

function viewOf(item: Item): SuggestedItem {
  const { id, title, priority, parent, dependsOn, checks: check } = item;
  const criteria = item.criteria.map(({ text }) => text);
  const expect = expectOf(item);
  return { id, title, priority, state: "suggested", parent, dependsOn, check, expect, criteria };
}
