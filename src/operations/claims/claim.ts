import { actorNamed, claimItem, type ClaimRequest } from "../../plan/edit/claims.ts";
import { type Briefing, briefingOf, commitLine } from "../../project/briefing.ts";
import { defineOperation } from "../operation.ts";
import { type InputOf, optionalText } from "../params.ts";
import { defineEdit, type Workspace } from "../plan_edit.ts";
import { commitFlags, offline, writeParams, you } from "../plan_params.ts";
import { filterOf, readyFilters } from "../query/filter_params.ts";
import type { Style } from "../style.ts";
import { renderWrite, writeView } from "../write_view.ts";
import type { WriteResult } from "../writing.ts";
import { runClaimWrite } from "./claim_write.ts";

/** The claim, and what is needed to start. */
type ClaimResult = WriteResult<Briefing>;

export const claimParams = {
  assignee: you,
  id: optionalText("Default: the best ready item", "ID"),
  ...readyFilters,
};

export const edit = defineEdit({
  params: claimParams,
  make: (input, { revision, elsewhere, actor }: Workspace) =>
    claimItem(revision, claimRequest(input, { revision, actor }), elsewhere()),
  factsOf: ({ item }) => ({ id: item.id }),
});

export const operation = defineOperation({
  summary: "Take the best ready item, or a given one, so that nobody else does.",
  details: "It sets Status, Assignee and Claimed. No two claims get the same item, not even from " +
    "different worktrees of one repository. An item assigned to someone else is passed over. " +
    "With nothing ready it says why and exits with 1. `start` also resumes the item that you hold.",
  examples: [
    "stepwell claim --assignee agent-1 --apply",
    "stepwell claim H5 --assignee agent-2 -y",
  ],
  effect: "write",
  positionals: ["id"],
  params: { ...edit.params, offline, ...writeParams, ...commitFlags },

  async run(input, context): Promise<ClaimResult> {
    const isShort = !context.rendersText && (input.detail ?? context.detail) !== "diff";
    return await runClaimWrite(input, context, (workspace) => {
      const { revision: { plan }, actor } = workspace;
      const claimed = edit.make(input, workspace);
      const briefing = briefingOf(claimed, { plan, room: isShort ? "short" : "full" });
      const { id, assignee } = briefing;
      return {
        facts: briefing,
        summary: `claim ${id}`,
        actor: actor.name,
        outcomes: [
          claimed.resumed ? `${assignee} holds ${id} already` : `Claimed ${id} for ${assignee}`,
        ],
      };
    });
  },

  ...writeView,
  render: (result: ClaimResult, style) =>
    renderWrite(result, style) + (result.applied ? `\n\n${renderBriefing(result, style)}` : ""),
});

export function claimRequest(
  { id, assignee, ...filters }: InputOf<typeof claimParams>,
  { revision, actor }: Pick<Workspace, "revision" | "actor">,
): ClaimRequest {
  // An empty parent is a placeholder here, rather than a wish for items without one.
  const filter = filterOf({ ...filters, parent: filters.parent || undefined }, revision.now);
  return { id, actor: actorNamed(assignee, actor), filter };
}

export function renderBriefing(briefing: Briefing, style: Style): string {
  const { item, worktree, reason, buildOn, step, parent, siblings = [], doneNotes, omittedNotes } =
    briefing;
  const facts = [
    worktree && `${style.dim("Held")}  in the worktree ${style.path(worktree)}`,
    reason && `${style.dim("Why ")}  ${reason}`,
    buildOn &&
    `${style.dim("Base")}  build on ${buildOn.join(" and ")}, which the trunk lacks so far`,
    step && `${style.dim("Step")}  ${step.step} ${step.name}, of ${step.phase}`,
    step?.goal && `${style.dim("Goal")}  ${step.goal}`,
  ];
  const notes = doneNotes.flatMap((done) => {
    const { id, title, state, note } = done;
    const commit = commitLine(done);
    return [
      `  ${style.cyan(id)} ${title} ${style.dim(note ? `· ${state}: ${note}` : `· ${state}`)}`,
      ...commit ? [style.dim(`    ${commit}`)] : [],
    ];
  });
  const others = siblings.map(({ id, title, isDelivered }) =>
    `  ${style.cyan(id)} ${title}${isDelivered ? style.dim(" · done") : ""}`
  );
  if (omittedNotes) notes.push(style.dim(`  and ${omittedNotes} more`));
  return [
    `${style.cyan(item.id)} ${style.bold(item.title)}\n${item.text}`.trimEnd(),
    facts.filter(Boolean).join("\n"),
    parent &&
    `${style.dim("Part of")} ${style.cyan(parent.id)} ${parent.title}\n${
      parent.text.replace(/^(?=.)/gm, "  ")
    }`.trimEnd(),
    others.length > 0 && `${style.dim("Other parts")}\n${others.join("\n")}`,
    notes.length > 0 && `${style.dim("Builds on")}\n${notes.join("\n")}`,
  ].filter(Boolean).join("\n\n");
}
