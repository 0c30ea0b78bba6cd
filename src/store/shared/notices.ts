/** What a command's caller should know of the shared plan, beyond the command's own result. */
import { join } from "pathe";
import { fetchedText } from "../../base/words.ts";
import { host } from "../../host/mod.ts";
import { replaceFile } from "../../host/replace_file.ts";
import { readText } from "../../host/text_file.ts";
import { BACKLOG, PLAN_FILES } from "../../plan/format/paths.ts";
import { ensureLocalFolder, LOCAL_FOLDER } from "../local_folder.ts";
import type { SharedPlan } from "../sharing.ts";
import { problemError } from "./problems.ts";
import { markTold, readState, type RemoteProblem, untold } from "./state.ts";

const LEFT = "The plan has moved back into the code's branches. Pull the trunk to get it.";
const OLD_COPY = "This branch has edited its old copy of the plan, which is no longer used. " +
  "`stepwell team sync --take-edits` takes those edits in.";

export async function noticesOf(
  codeRoot: string,
  plan: SharedPlan,
  options: { markTold: boolean },
): Promise<string[]> {
  const { problem, fetchedAt, renumbered, clashed, hasLeft } = readState(plan);
  const [moves, clashes] = [untold(plan, renumbered), untold(plan, clashed && [clashed])];
  if (options.markTold) markTold(plan, [...moves, ...clashes]);
  const notices = [
    ...moves.map(({ from, to }) => `Your provisional ${from} is now ${to}.`),
    ...clashes.map(({ subjects }) =>
      `Two edits of ${
        subjects.join(", ")
      } conflict, and both are kept; see \`stepwell team status\`.`
    ),
  ];
  if (problem) {
    const when = fetchedText(secondsSince(fetchedAt));
    notices.push(`This copy of the plan was fetched ${when}; ${whyStale(plan, problem)}`);
  }
  if (hasLeft) notices.push(LEFT);
  else if (await hasEditedOldCopy(codeRoot, plan)) notices.push(OLD_COPY);
  return notices;
}

function whyStale(plan: SharedPlan, problem: RemoteProblem): string {
  if (problem.kind === "unreachable") return "the remote cannot be reached.";
  const { message, hint } = problemError(plan, problem);
  return problem.kind === "refused" ? `${message}.` : `${message}. ${hint}`;
}

export function secondsSince(time: number | undefined): number | undefined {
  return time && Math.max(0, Math.round((Date.now() - time) / 1000));
}

/** Finding that out takes several runs of git, so each worktree remembers the answer. */
export async function hasEditedOldCopy(codeRoot: string, plan: SharedPlan): Promise<boolean> {
  const remembered = rememberedAnswer(codeRoot, plan);
  if (remembered !== undefined) return remembered;
  const isEdited = await (await import("./old_copy.ts")).oldEdits(codeRoot, plan) !== undefined;
  ensureLocalFolder(plan.folder);
  replaceFile(answerPath(codeRoot, plan), answerText(codeRoot, plan, isEdited));
  return isEdited;
}

/** Whether the plan files among the code are other than the last command found them. */
export function hasOldCopyChanged(codeRoot: string, plan: SharedPlan): boolean {
  return rememberedAnswer(codeRoot, plan) === undefined;
}

function rememberedAnswer(codeRoot: string, plan: SharedPlan): boolean | undefined {
  if (!host.stat(join(codeRoot, BACKLOG))) return false;
  const text = readText(answerPath(codeRoot, plan));
  return [true, false].find((isEdited) => text === answerText(codeRoot, plan, isEdited));
}

/** An answer holds until the files change, or their edits are taken in. */
function answerText(codeRoot: string, plan: SharedPlan, isEdited: boolean): string {
  const signatures = PLAN_FILES.map((path) => host.stat(join(codeRoot, path))?.signature);
  return JSON.stringify({ signatures, taken: readState(plan).taken, isEdited });
}

function answerPath(codeRoot: string, { folder }: SharedPlan): string {
  return join(folder, LOCAL_FOLDER, `old-copy${codeRoot.replace(/\W/g, "-").slice(-200)}.json`);
}
