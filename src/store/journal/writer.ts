/** Who this process writes for, so that `undo` can tell its changes from those of others. */
import { host } from "../../host/mod.ts";
import { callingAgent } from "../../process/calling_agent.ts";

let server: string | undefined;

/** An MCP server serves one agent, whom nothing in its environment need tell from the next. */
export function writeAsServer(): void {
  server = `server ${host.pid} ${Date.now()}`;
}

/** Gives nothing for the person at this folder. */
export function ownWriter(): string | undefined {
  return host.env("STEPWELL_ACTOR")?.trim() || server || callingAgent()?.session;
}
