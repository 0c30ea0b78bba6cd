/** Tells a client how a call goes. Clients give a silent call up, opencode after a minute. */
import type { ServerContext } from "@modelcontextprotocol/server";
import type { Caller, Progress } from "../project/caller.ts";

const REMINDER_MS = 10_000;

interface CallProgress {
  report: Caller["report"];
  end(): void;
}

/** Until `end`, it repeats the last news, since a long check has none. The client must ask for it. */
export function startProgress({ mcpReq }: ServerContext, reminderMs = REMINDER_MS): CallProgress {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return { report: undefined, end() {} };
  let progress = -1;
  let last: Progress = { message: "Working" };
  const report = (news = last) => {
    const { message, done = 0, total } = last = news;
    // The protocol wants every notification to be further along than the last.
    progress = done > progress ? done : progress + 0.001;
    const params = { progressToken, progress, total, message };
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  };
  const timer = setInterval(() => report(), reminderMs);
  return { report, end: () => clearInterval(timer) };
}
