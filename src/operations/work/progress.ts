import { clockText } from "../../base/clock.ts";
import type { RunnerOptions } from "../../runner/runner.ts";
import type { Context } from "../operation.ts";
import { jobView } from "./job_view.ts";
import { durationText, usageText } from "./report.ts";

/** One line for each event, and below them on a terminal one live line for each job. */
export function progressTo({ report, now, rendersText }: Context): RunnerOptions["onProgress"] {
  return (running, event) => {
    try {
      const time = now().toTimeString().slice(0, 8);
      const message = event && `${time} ${event.id.padEnd(4)} ${event.text.replace(/\s+/g, " ")}`;
      // The live lines are on stderr, and must make way for a line on stdout.
      if (message) report?.({ message: "", transient: true });
      if (message) report?.({ message, isOutput: rendersText });
      const lines = running.map((job) => {
        const { id, stage, attempt, seconds, usage, title, wait } = jobView(job, { now: now() });
        const facts = [`attempt ${attempt}`, durationText(seconds).padStart(7), usageText(usage)];
        const until = wait && `waits until ${clockText(new Date(wait.until), now())}`;
        return `  ▸ ${id.padEnd(4)} ${stage.padEnd(7)}  ${
          [...facts, until, title].filter(Boolean).join("  ")
        }`;
      });
      report?.({ message: lines.join("\n") || "  Waiting for a ready item.", transient: true });
    } catch {
      // Whoever was reading has gone, as `head` does. The work goes on.
    }
  };
}
