/** What surrounds every operation on a shared plan: a fetch before it, and notices after it. */
import type { Caller } from "../project/caller.ts";
import type { Folders } from "../store/plan/location.ts";
import { openFolders } from "../store/shared/open.ts";
import { problemError } from "../store/shared/problems.ts";
import { type SharedPlan, sharedPlanOf } from "../store/sharing.ts";
import { type Notice, noticesOf } from "../team/notices.ts";
import { knownVerdict } from "../team/old_copy_verdict.ts";
import type { Capabilities } from "./capabilities.ts";
import { plural } from "./style.ts";

export async function runShared<Result>(
  run: (folders: Folders) => Result | Promise<Result>,
  caller: Caller & Pick<Capabilities, "namesInputsAs"> & { rendersText?: boolean },
  { writes, isQuiet }: { writes: boolean; isQuiet: boolean },
): Promise<Result> {
  const { codeRoot, shared } = caller;
  // A write finds out by its push. Files that have newly appeared may mean that the team has left.
  const mayHaveLeft = shared && !shared.isConfigured &&
    knownVerdict(codeRoot, shared) === undefined;
  const maxAgeMs = mayHaveLeft ? 0 : writes ? Infinity : undefined;
  const folders = await openFolders(codeRoot, { maxAgeMs });
  const result = await run(folders);
  // `team leave` has just ended it.
  if (!folders.shared || (isQuiet && !sharedPlanOf(codeRoot))) return result;
  const plan = folders.shared;
  const isHeard = caller.namesInputsAs !== "controls";
  const notices = (await noticesOf(codeRoot, plan, { isHeard })).map((notice) =>
    noticeText(notice, plan)
  );
  if (notices.length === 0 || isQuiet) return result;
  if (caller.rendersText) {
    notices.forEach((notice) => caller.report?.({ message: `note: ${notice}` }));
  }
  const isRecord = typeof result === "object" && result !== null && !Array.isArray(result);
  return isRecord ? { ...result, teamNotices: notices } : result;
}

export function ageText(seconds: number | undefined): string {
  if (seconds === undefined) return "when the repository was";
  const units = [[86_400, "day"], [3600, "hour"], [60, "minute"]] as const;
  const [size, unit] = units.find(([size]) => seconds >= 2 * size) ?? [1, "second"];
  return `${plural(Math.floor(seconds / size), unit)} ago`;
}

function noticeText(notice: Notice, plan: SharedPlan): string {
  switch (notice.kind) {
    case "stale": {
      const { message, hint } = problemError(plan, notice.problem);
      const age = `This copy of the plan was fetched ${ageText(notice.ageSeconds)}`;
      return notice.problem.kind === "unreachable"
        ? `${age}; the remote cannot be reached.`
        : `${age}; ${message}. ${notice.problem.kind === "refused" ? "" : hint}`.trim();
    }
    case "renumbered":
      return `Your provisional ${notice.from} is now ${notice.to}.`;
    case "clashed":
      return `Two edits of ${
        notice.subjects.join(", ")
      } conflict, and both are kept; see \`stepwell team status\`.`;
    case "left":
      return "The plan has moved back into the code's branches. Pull the trunk to get it.";
    case "oldCopy":
      return "This branch has edited its old copy of the plan, which is no longer used. " +
        "`stepwell team sync --take-edits` takes those edits in.";
  }
}
