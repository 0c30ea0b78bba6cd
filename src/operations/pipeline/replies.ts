/** How much of a run fits into a reply, and when a run makes its command fail. */
import { jsonCost } from "../../base/tokens.ts";
import type { RunReport } from "../../pipeline/report/summaries.ts";
import type { Context, Failure } from "../operation.ts";

export const INTERRUPTED_EXIT_CODE = 130;

export function runFailure(
  { id, status, failures, resume, ...run }: RunReport,
): Failure | undefined {
  if (!resume) return undefined;
  if (status === "interrupted") {
    return {
      code: "INTERRUPTED",
      message: `run ${id} was interrupted`,
      hint: `Resume with \`${resume.command}\`.`,
      exitCode: INTERRUPTED_EXIT_CODE,
    };
  }
  const place = run.case ? ` in case ${run.case}` : "";
  const reason = failures[0]?.reason;
  const accept = reason?.code === "SNAPSHOT"
    ? ` If the new output is right, run the case and save it: \`stepwell pipeline run --case ${run.case}\`, ` +
      `then \`stepwell pipeline save-case ${run.case}\`.`
    : "";
  return {
    code: "UNIT_FAILED",
    message: `${resume.from} failed${place}: ${reason?.message}`,
    hint: `Mend the cause, then resume with \`${resume.command}\`.${accept}`,
  };
}

/** How many tokens one value may take in a reply, which a tool sends twice and indented. */
export function valueLimit({ replyLimit }: Context): number {
  return replyLimit === undefined ? Infinity : replyLimit / 4;
}

/** The first elements of a list that fit into a reply. */
export function fitting<T>(list: readonly T[], context: Context): T[] {
  let room = valueLimit(context) * 2;
  if (room === Infinity) return [...list];
  return list.filter((element, index) => (room -= jsonCost(element)) > 0 || index === 0);
}

/** Where the next page starts, if there is one. */
export function nextOffset(end: number, total: number): number | undefined {
  return end < total ? end : undefined;
}
