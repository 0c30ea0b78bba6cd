import { delay } from "../../host/mod.ts";
import { logReader } from "../../runner/state/job_log.ts";
import { WorkFolder } from "../../runner/state/work_folder.ts";
import { defineOperation } from "../operation.ts";
import { flag, optionalCount } from "../params.ts";
import { itemId } from "../plan_params.ts";

const FOLLOW_MS = 250;
// deno-lint-ignore no-control-regex
const ESCAPES = /\x1b\[[\d;?]*[A-Za-z]/g;

interface WorkLog {
  id: string;
  /** At most about 2.5 MB. With `follow`, what was not yet printed. */
  text: string;
  /** Set if `tail` has left lines out. */
  truncated?: boolean;
}

export const operation = defineOperation({
  summary: "Show what an item's agent said, and how its checks went.",
  examples: ["stepwell work logs H2", "stepwell work logs H2 --follow"],
  effect: "read",
  interruptible: true,
  positionals: ["id"],
  params: {
    id: itemId,
    tail: optionalCount("Only this many lines from the end"),
    follow: flag("Go on printing until the item has ended", { short: "f", only: "cli" }),
  },

  async run({ id, tail, follow }, { codeRoot, report, signal, rendersText }): Promise<WorkLog> {
    const folder = WorkFolder.of(codeRoot);
    folder.requireJob(id);
    const reader = logReader(folder.fileOf(id, "logs"));
    const read = () => reader().replace(ESCAPES, "").replace(/\r(?!\n)/g, "\n");
    const lines = read().split(/(?<=\n)/);
    let text = lines.slice(-(tail ?? 0)).join("");
    for (let isLive = follow; isLive && !signal?.aborted;) {
      const end = rendersText ? text.lastIndexOf("\n") : -1;
      if (end >= 0) report?.({ message: text.slice(0, end), isOutput: true });
      isLive = folder.isDriven(folder.requireJob(id));
      await delay(FOLLOW_MS);
      text = text.slice(end + 1) + read();
    }
    return { id, text, truncated: lines.length > (tail ?? Infinity) || undefined };
  },

  render: ({ text }) => text.trimEnd(),
});
