import { usageError } from "../../base/error.ts";
import { cut } from "../../base/words.ts";
import { isHeldBy, ownItem } from "../../plan/edit/claims.ts";
import { finishItems } from "../../plan/edit/finish_item.ts";
import { setTracking } from "../../plan/edit/item_fields.ts";
import { isTaken } from "../../plan/item/state.ts";
import { actorOf } from "../../project/actor.ts";
import { isHeldToExpect } from "../../project/caller.ts";
import { surveyClaims } from "../../project/claims.ts";
import type { Planner } from "../../project/write.ts";
import { requirePlan } from "../../store/plan/load.ts";
import { defineOperation } from "../operation.ts";
import { flag, optionalText } from "../params.ts";
import {
  commitFlags,
  expect,
  heldId,
  moreIds,
  offline,
  proofParams,
  tick,
  writeParams,
  you,
} from "../plan_params.ts";
import { renderWrite, writeView } from "../write_view.ts";
import { runWrite, type WriteResult } from "../writing.ts";
import { refuseBlankId } from "./claim_write.ts";

interface DoneFacts {
  /** The first of `ids`. */
  id: string;
  ids: string[];
  /** `review`: the plan is shared, and the code has yet to reach the trunk. */
  state: "done" | "review";
  /** What must land. */
  landing?: { branch: string; commit: string };
  /** The steps that were finished along with the items. */
  steps: string[];
  /** The names of the phases that this completed. */
  completedPhases?: string[];
  /** The items that became ready. */
  ready: { id: string; title: string; state: "ready" }[];
  /** How many more became ready. */
  omittedReady?: number;
}

export type DoneResult = WriteResult<DoneFacts>;

const LEAN = { ready: 5, title: 60 };

export const operation = defineOperation({
  summary: "Finish the item that you hold: prove it, archive it, and finish its steps.",
  details:
    "It refuses while a criterion, a dependency or a child is open, or if the work alters an old " +
    "test. The proof runs when it is applied; a preview runs it only with --verify.",
  examples: [
    "stepwell done --tick all --apply",
    'stepwell done H2 H3 --note "Holds block a renewal" -y',
  ],
  effect: "run",
  positionals: ["id", "ids"],
  params: {
    id: heldId,
    ids: moreIds,
    tick,
    note: optionalText("One line: what later work should know"),
    force: flag("Finish despite what is open; it is recorded"),
    expect,
    verify: flag("Preview its verdict"),
    quick: flag("Run only the checks; at most `passed`"),
    unverified: proofParams.unverified,
    assignee: you,
    offline,
    ...writeParams,
    ...commitFlags,
  },

  async run(input, given): Promise<DoneResult> {
    requirePlan(given.planRoot);
    refuseBlankId(input, given);
    if (input.quick && isHeldToExpect(given)) {
      throw usageError(
        "only a person may leave out a part of the proof",
        "Finish it without that.",
      );
    }
    const context = { ...given, mayRunCommands: given.mayRunCommands || !!given.mayRunChecks };
    const [survey, actor] = await Promise.all([surveyClaims(context), actorOf(context, input)]);
    const named = [input.id, ...input.ids ?? []].flatMap((id) => id?.split(/[\s,]+/) ?? []).filter(
      Boolean,
    );
    // Whoever gives a reason to go without a proof does not want to wait for one.
    const runsChecks = context.mayRunCommands && !input.unverified?.trim();
    const spell = context.namesInputsAs === "flags" ? (name: string) => `--${name}` : undefined;
    const { trunk } = context.store;
    const { landing, awaited, commits } = trunk
      ? await (await import("../../landing/unlanded.ts"))
        .whereCodeStands(context, trunk, { ids: named, actor, offline: input.offline })
      : {};
    const room = context.wantsLeanReplies ? LEAN : { ready: Infinity, title: Infinity };

    const planner: Planner<DoneFacts> = (revision, siblings) => {
      const elsewhere = survey(revision.plan, siblings);
      const wanted = named.length > 0 ? named : [ownItem(revision, actor, elsewhere).id];
      for (const id of wanted) {
        setTracking(revision, revision.items.get(id), { expect: input.expect || undefined });
        const item = elsewhere.taken.get(id)?.item ?? revision.items.get(id);
        if (!isTaken(item) || !item.assignee || isHeldBy(actor, item)) continue;
        revision.warnings.push(`${id} was held by ${item.assignee}.`);
      }
      const { tick, note, force } = input;
      const request = { tick, note, force, ids: wanted, by: actor.name, spell, landing, awaited };
      const { items, steps, phases, nowReady } = finishItems(
        revision,
        { ...request, commits },
        elsewhere,
      );
      const ids = items.map(({ id }) => id);
      const ready = nowReady.slice(0, room.ready).map(({ id, title }) => ({
        id,
        title: cut(title, room.title),
        state: "ready" as const,
      }));
      return {
        facts: {
          id: ids[0]!,
          ids,
          state: landing ? "review" as const : "done" as const,
          landing: landing && { branch: landing.branch, commit: landing.commit },
          steps,
          completedPhases: phases.length > 0 ? phases : undefined,
          ready,
          omittedReady: nowReady.length - ready.length || undefined,
        },
        summary: `done ${ids.join(", ")}`,
        actor: actor.name,
        outcomes: [
          ...items.map(({ id, title }) =>
            `${landing ? `${id} is in review` : `Finished ${id}`}: ${cut(title, room.title)}`
          ),
          ...landing
            ? [`\`stepwell team sync\` archives it once ${landing.branch} has landed`]
            : [],
          ...steps.length > 0
            ? [`Finished ${steps.length > 1 ? "steps" : "step"} ${steps.join(", ")}`]
            : [],
          ...phases.map((name) => `${name} is complete and archived`),
        ],
        subjects: [...ids, ...steps],
      };
    };
    const when = input.dryRun === false || input.verify
      ? { verify: runsChecks }
      : { checksRunLater: runsChecks };
    return await runWrite({ ...input, ...when, landing }, context, planner);
  },

  ...writeView,
  render(result: DoneResult, style) {
    const rows = result.ready.map(({ id, title }) => [style.cyan(id), title]);
    const heading = style.dim(result.applied ? "Now ready" : "Would become ready");
    const ready = rows.length > 0
      ? `\n\n${heading}\n${style.table(rows, { indent: 2, shrink: 1 })}`
      : "";
    return renderWrite(result, style) + ready;
  },
});
