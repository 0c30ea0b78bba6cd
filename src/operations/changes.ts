/** File changes as a preview gives them. */
import { jsonCost, tokenCost } from "../base/tokens.ts";
import { singleHunk, unifiedHunks } from "../markdown/diff.ts";
import type { FileChange } from "../markdown/edit.ts";
import { replyRoom, shownPath } from "./context.ts";
import type { Context, Detail } from "./operation.ts";

/** One file of a preview. Which fields it has depends on the `detail` asked for. */
export interface ChangeView {
  file: string;
  description: string;
  /** `diff`: the whole file before and after. */
  before?: string;
  after?: string;
  /** `diff`: one hunk without a header. `patch`: the hunks of a unified diff. */
  diff?: string;
  /** `summary`: the file's length before and after. */
  beforeLines?: number;
  afterLines?: number;
}

export interface ChangesView {
  changes: ChangeView[];
  /** Absent when it is `diff`. */
  detail?: Detail;
  /** Says what was left out to keep the reply short. */
  notice?: string;
}

/** Shows changes in the wanted detail, or in the nearest that fits the client's limit. */
export function changesView(
  changes: readonly FileChange[],
  detail: Detail,
  context: Context,
): ChangesView {
  const view = (fields: (change: FileChange) => Partial<ChangeView>) =>
    changes.map((change) => ({
      file: shownPath(context, change.path),
      description: change.description,
      ...fields(change),
    }));
  const lineCount = (text = "") => text.split("\n").length;
  const summary = () =>
    view(({ before, after }) => ({ beforeLines: lineCount(before), afterLines: lineCount(after) }));
  const room = replyRoom(context);
  const fits = (shown: ChangeView[]) => room === Infinity || jsonCost(shown) <= room;
  if (detail === "summary") return { changes: summary(), detail };

  const wholeCost = () =>
    changes.reduce((sum, { before = "", after = "" }) => sum + tokenCost(before + after), 0);
  if (detail === "diff" && (room === Infinity || wholeCost() <= room)) {
    const whole = view((change) => ({
      before: change.before ?? "",
      after: change.after ?? "",
      diff: singleHunk(change),
    }));
    if (fits(whole)) return { changes: whole };
  }
  const patches = view((change) => ({ diff: unifiedHunks(change) }));
  const tooLong = "would make this reply too long, so it has";
  if (!fits(patches)) {
    return { changes: summary(), detail: "summary", notice: `The diff ${tooLong} a summary.` };
  }
  const notice = detail === "diff" ? `before and after ${tooLong} a patch.` : undefined;
  return { changes: patches, detail: "patch", notice };
}
