import { plural } from "../../base/words.ts";
import type { GitFailure } from "../../git/run.ts";
import { type SyncStatus, syncStatus } from "../../project/worktrees/status.ts";
import {
  type PullPreview,
  type SyncOutcome,
  syncWithTrunk,
  type ValidationCounts,
} from "../../project/worktrees/sync.ts";
import { requirePlan } from "../../store/plan/load.ts";
import { defineOperation } from "../operation.ts";
import { choice } from "../params.ts";
import { structured, writeParams } from "../plan_params.ts";
import type { Style } from "../style.ts";

/** What `sync` found or did. */
type SyncResult = SyncOutcome | { direction?: undefined } & (SyncStatus | GitFailure);

const LONGEST_LIST = 20;

export const operation = defineOperation({
  summary: "Compare git worktrees, merge the trunk into this one, or fast-forward the trunk to it.",
  details:
    "The trunk is the branch of the main worktree; no remote is involved. A pull merges the " +
    "plan by item, with or without `setup git`, and is taken back if anything conflicts.",
  examples: ["stepwell sync status", "stepwell sync pull --apply", "stepwell sync push --apply"],
  effect: "run",
  positionals: ["direction"],
  params: {
    direction: choice("Pull from the trunk, push to it, or compare with it", {
      values: ["pull", "push", "status"],
    }),
    dryRun: writeParams.dryRun,
    structured,
  },

  async run({ direction, dryRun = true }, context): Promise<SyncResult> {
    requirePlan(context.planRoot);
    if (direction === "status") return await syncStatus(context);
    return await syncWithTrunk({ direction, dryRun }, context);
  },

  render: renderSync,
  failure: (result) => result.ok ? undefined : { ...result.error, hint: "Nothing was changed." },
  awaitsApply(result) {
    if (!result.ok || !result.direction || !result.dryRun) return false;
    return result.direction === "pull"
      ? result.behind > 0
      : result.preconditionMet && result.ahead > 0;
  },
});

function renderSync(result: SyncResult, style: Style): string {
  if (!result.ok) return renderFailure(result.error, style);
  if (!result.direction) return renderStatus(result, style);
  const { branch, trunk } = result;
  if (result.direction === "push") {
    if (!result.dryRun) {
      return renderDone(`Moved ${trunk} to ${branch}`, [], result.validation, style);
    }
    if (result.obstacle) return renderFailure(result.obstacle, style);
    return result.ahead === 0
      ? `${trunk} already has all of ${branch}.`
      : `${trunk} would move ${plural(result.ahead, "commit")} forward, to ${
        result.target.slice(0, 7)
      }.`;
  }
  if (result.dryRun) return renderPullPreview(result, style);
  const outcome = result.fastForward && result.mergedFiles === 0
    ? `${branch} has all of ${trunk}`
    : `Merged ${trunk} into ${branch}: ${plural(result.mergedFiles, "file")} changed`;
  const notes = result.renumbered.map(({ from, to }) => `This branch's ${from} is now ${to}.`);
  return renderDone(outcome, notes, result.validation, style);
}

function renderStatus(
  { trunk, current, worktrees, husks, prunable }: SyncStatus,
  style: Style,
): string {
  const rows = worktrees.map((worktree) => [
    worktree.branch === current ? `* ${style.bold(current)}` : `  ${worktree.branch}`,
    worktree.branch === trunk
      ? style.dim("trunk")
      : `${worktree.ahead} ahead, ${worktree.behind} behind`,
    worktree.dirty ? style.yellow("uncommitted") : style.dim("clean"),
    style.path(worktree.path) || ".",
    style.dim(worktree.lastSubject),
  ]);
  const notes = worktrees.flatMap(({ branch, overlap, idCollisions, predictedOverlap }) => [
    ...idCollisions.length > 0
      ? [`${branch} and ${trunk} both gave out ${listed(idCollisions)}`]
      : [],
    ...overlap.length > 0 ? [`${branch} and ${trunk} both changed ${listed(overlap)}`] : [],
    ...predictedOverlap.slice(0, LONGEST_LIST).map(({ path, openItems }) =>
      `${branch} changed ${path}, the location of ${listed(openItems)}`
    ),
  ]).concat(
    husks.map((path) => `${style.path(path)} is left over from a worktree`),
    prunable.map((path) => `${style.path(path)} is gone; \`git worktree prune\` forgets it`),
  );
  const table = style.table(rows, { shrink: 4 });
  return [table, style.notes(notes).join("\n")].filter(Boolean).join("\n\n");
}

function renderPullPreview(
  { branch, trunk, behind, files, overlap }: PullPreview,
  style: Style,
): string {
  if (behind === 0) return `${branch} has all of ${trunk}.`;
  const shared = new Set(overlap);
  const lines = [...overlap, ...files.filter((file) => !shared.has(file))]
    .map((file) => shared.has(file) ? `${file}  ${style.yellow("changed on both sides")}` : file);
  return indented(`${branch} would get ${plural(behind, "commit")} of ${trunk}:`, lines);
}

function renderDone(
  outcome: string,
  notes: string[],
  { findings }: ValidationCounts,
  style: Style,
): string {
  const advice = `The plan has ${plural(findings, "finding")}; run \`stepwell validate\`.`;
  return indented(
    `${style.green("✓")} ${outcome}`,
    findings > 0 ? [style.yellow(advice), ...notes] : notes,
  );
}

function renderFailure({ message, files = [], detail }: GitFailure["error"], style: Style): string {
  return indented(`${style.red("✗")} ${message}`, [...files, ...detail?.split("\n") ?? []]);
}

function indented(first: string, lines: readonly string[]): string {
  return [first, ...shortened(lines)].join("\n  ");
}

function listed(words: readonly string[]): string {
  return shortened(words).join(", ");
}

function shortened(entries: readonly string[]): readonly string[] {
  const more = entries.length - LONGEST_LIST;
  return more > 0 ? [...entries.slice(0, LONGEST_LIST), `and ${more} more`] : entries;
}
