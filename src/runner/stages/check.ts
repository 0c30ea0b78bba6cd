import { changesBetween, filesWithNewMarkers, treeOf } from "../../git/commits.ts";
import type { Item } from "../../plan/item/item.ts";
import { committedMessage } from "../agents/closing_words.ts";
import { heldItem } from "../plan/held_item.ts";
import { awaitsReview, ended, failed, type Outcome } from "../state/machine.ts";
import { refusalText } from "../state/refusals.ts";
import { JobProof } from "../task/proof.ts";
import type { Task } from "../task/task.ts";
import { concernAbout } from "../worktree/concerns.ts";
import { conflictIn } from "../worktree/files.ts";
import { keepWork } from "../worktree/keep_work.ts";
import { runCommitMsg, runPreCommit } from "../worktree/project_hooks.ts";
import { noteTakenStash } from "../worktree/stash.ts";
import { judgeParent } from "./parent.ts";

/** Commits the agent's work, and judges it. */
export async function checkStage(task: Task): Promise<Outcome> {
  const disorder = await keepWork(task);
  if (disorder) {
    return failed(
      "history",
      `the agent ${disorder}`,
      "That attempt was taken back. Stay on your branch, and leave merging to stepwell.",
    );
  }
  const { isGivenUp, refusals } = task.job;
  if (isGivenUp && refusals) return ended("paused", refusalText(refusals));
  if (isGivenUp) return ended("blocked", "the agent says that it cannot go on");
  const refusal = await runPreCommit(task);
  if (refusal) return refusal;
  const { top } = task.worktree;
  const { base, head, conflicts, refusedTree, setback } = task.job;
  const [tree, changes, marked, committed] = await Promise.all([
    treeOf(top, head!),
    changesBetween(top, base!, head!),
    filesWithNewMarkers(top, base!, head!),
    committedMessage(top, task.job),
  ]);
  if (committed) task.update({ committedMessage: committed });
  const { item, hasParts } = await heldItem(task);
  if (changes.length === 0 && !task.job.wasRejected && hasParts) {
    return await judgeParent(task, item);
  }
  const unsettled = marked.filter((path) => conflicts?.includes(path));
  if (unsettled.length > 0) return conflictIn(unsettled);
  const objection = changes.length > 0 && await runCommitMsg(task);
  if (objection) return objection;
  await noteTakenStash(task, changes);
  const concern = await concernAbout(task, { item, changes, marked });
  if (concern && changes.length > 0) return ended("parked", `${concern}; its checks have not run`);
  // Ticking is all that open criteria ask for, and a low verdict may be answered with a reason.
  const asksForEdit = setback?.kind !== "criteria" && setback?.kind !== "verdict";
  if (changes.length === 0 || (tree === refusedTree && asksForEdit)) {
    const earlier = setback?.kind === "unchanged"
      ? setback.details
      : setback && [`Before that, ${setback.cause}`, setback.details].filter(Boolean).join("\n\n");
    const cause = `the agent changed nothing${earlier ? `. ${earlier.split("\n")[0]}` : ""}`;
    return concern ? ended("parked", concern) : failed("unchanged", cause, earlier);
  }

  await using proof = await JobProof.of(task, item);
  // Work that will not land as it is would only hold up the queue.
  const joinsQueue = proof.isPromising && !openCriteria(item) && task.job.landsOn === "trunk" &&
    !awaitsReview(task.job, task.run.settings);
  const outcome: Outcome = joinsQueue ? { type: "queued" } : await proof.alone();
  const setbackNow = outcome.type === "proven"
    ? openCriteria(item)
    : outcome.type === "failed"
    ? outcome
    : undefined;
  task.update({ conflicts: undefined, refusedTree: setbackNow && tree });
  return setbackNow ?? outcome;
}

function openCriteria({ criteria }: Item): Outcome | undefined {
  const open = criteria.filter(({ done }) => !done);
  if (open.length === 0) return undefined;
  return failed(
    "criteria",
    `the checks pass, but ${open.length} of ${criteria.length} criteria are not ticked`,
    open.map(({ number, text }) => `${number}. ${text}`).join("\n"),
  );
}
