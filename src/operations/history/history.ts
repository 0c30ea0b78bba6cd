import { localMinute } from "../../plan/format/dates.ts";
import { historyEntries, type JournalRecord, pastChanges } from "../../store/journal/history.ts";
import { settle } from "../../store/journal/transaction.ts";
import { defineOperation } from "../operation.ts";
import { optionalCount, withDefault } from "../params.ts";

/** One write that stepwell made in this working folder. */
interface HistoryEntry extends Pick<JournalRecord, "entry" | "at" | "summary" | "undoes"> {
  /** Relative to the root. */
  files: string[];
  /** The entry that took it back, if one did. */
  undoneBy?: number;
}

/** The latest writes. */
interface HistoryResult {
  /** How many are kept. */
  count: number;
  /** Newest first. */
  entries: HistoryEntry[];
}

const DEFAULT_LIMIT = 20;

export const operation = defineOperation({
  summary: "List the latest changes that stepwell made in this folder, newest first.",
  details: "The history keeps 100 changes, or as many as fit in 32 MiB. It is not committed.",
  examples: ["stepwell history", "stepwell history --limit 100 --json"],
  effect: "read",
  params: {
    limit: withDefault(optionalCount("At most this many"), DEFAULT_LIMIT),
  },

  async run({ limit = DEFAULT_LIMIT }, { planRoot }): Promise<HistoryResult> {
    await settle(planRoot);
    const entries: HistoryEntry[] = [];
    for (const { entry, record, undoneBy } of pastChanges(planRoot)) {
      if (!record) continue;
      const { at, summary, undoes } = record;
      const files = record.files.map(({ path }) => path);
      if (entries.push({ entry, at, summary, files, undoes, undoneBy }) === limit) break;
    }
    return { count: historyEntries(planRoot).length, entries };
  },

  render({ count, entries }, style) {
    if (entries.length === 0) return "No changes yet.";
    const rows = entries.map(({ entry, at, summary, undoneBy }) => [
      style.bold(String(entry)),
      style.dim(localMinute(new Date(at)).replace("T", " ")),
      summary,
      undoneBy === undefined ? "" : style.yellow(`undone by ${undoneBy}`),
    ]);
    const table = style.table(rows, { alignRight: [0], shrink: 2 });
    return count > entries.length
      ? `${table}\n${style.dim(`${entries.length} of ${count}; --limit shows more.`)}`
      : table;
  },
});
