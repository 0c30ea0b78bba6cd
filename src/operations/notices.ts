/** Puts the store's notices into words, and adds them to a result. */
import { plural } from "../base/words.ts";
import type { Caller } from "../project/caller.ts";
import type { Notice } from "../store/plan/store.ts";

export function withNotices<Result>(
  result: Result,
  notices: readonly Notice[],
  caller: Pick<Caller, "report"> & { rendersText?: boolean },
): Result {
  const texts = notices.map(noticeText);
  if (caller.rendersText) texts.forEach((text) => caller.report?.({ message: `note: ${text}` }));
  const isRecord = typeof result === "object" && result !== null && !Array.isArray(result);
  return isRecord ? { ...result, teamNotices: texts } : result;
}

export function ageText(seconds: number | undefined): string {
  if (seconds === undefined) return "when the repository was";
  const units = [[86_400, "day"], [3600, "hour"], [60, "minute"]] as const;
  const [size, unit] = units.find(([size]) => seconds >= 2 * size) ?? [1, "second"];
  return `${plural(Math.floor(seconds / size), unit)} ago`;
}

function noticeText(notice: Notice): string {
  switch (notice.kind) {
    case "stale":
      return `This copy of the plan was fetched ${ageText(notice.ageSeconds)}; ${notice.reason}`;
    case "renumbered":
      return `Your provisional ${notice.from} is now ${notice.to}.`;
    case "clashed": {
      const subjects = notice.subjects.join(", ");
      return `Two edits of ${subjects} conflict, and both are kept; see \`stepwell team status\`.`;
    }
    case "left":
      return "The plan has moved back into the code's branches. Pull the trunk to get it.";
    case "oldCopy":
      return "This branch has edited its old copy of the plan, which is no longer used. " +
        "`stepwell team sync --take-edits` takes those edits in.";
  }
}
