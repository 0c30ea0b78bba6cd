import { plural } from "../../base/words.ts";
import { delay } from "../../host/mod.ts";
import { WorkFolder } from "../../runner/state/work_folder.ts";
import { defineOperation } from "../operation.ts";
import { windUpOrphans } from "./wind_up.ts";

const PATIENCE_MS = 60_000;
const POLL_MS = 100;

interface StopResult {
  /** The process IDs of the runners that have stopped. */
  stopped: number[];
  /** Those that were asked to, and still run. */
  running: number[];
  /** The items that a dead runner had left, and that are now given back. */
  recovered: string[];
}

export const operation = defineOperation({
  summary: "Stop the runner. Its agents' work is kept, and their items are given back.",
  details: "It also clears up after a runner that was killed.",
  examples: ["stepwell work stop"],
  effect: "write",
  params: {},

  async run(_, context): Promise<StopResult> {
    const folder = WorkFolder.of(context.codeRoot);
    const asked = folder.runners();
    for (const { id } of asked) folder.askToStop(id);
    const remaining = () =>
      folder.runners().filter(({ id }) => asked.some((other) => other.id === id));
    for (const end = Date.now() + PATIENCE_MS; remaining().length > 0 && Date.now() < end;) {
      await delay(POLL_MS);
    }
    const running = remaining().map(({ pid }) => pid);
    const stopped = asked.map(({ pid }) => pid).filter((pid) => !running.includes(pid));
    return { stopped, running, recovered: await windUpOrphans(folder, context) };
  },

  render: ({ stopped, running, recovered }, style) =>
    [
      stopped.length > 0 && `${style.green("✓")} Stopped ${plural(stopped.length, "runner")}`,
      recovered.length > 0 &&
      `${style.green("✓")} Cleared up ${recovered.join(", ")} after a runner that died`,
      running.length > 0 && `Process ${running.join(", ")} has not stopped yet.`,
    ].filter(Boolean).join("\n") || "No runner is running.",

  failure: ({ running }) =>
    running.length === 0 ? undefined : {
      code: "STILL_RUNNING",
      message: `process ${running.join(", ")} has not stopped yet`,
      hint: "You can kill it; the next `stepwell work` carries on.",
    },
});
