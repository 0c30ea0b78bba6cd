/** Recognises a coding agent by what its client puts into the environment of its commands. */
import { host } from "../host/mod.ts";

export interface CallingAgent {
  /** Such as `claude-code`. */
  client: string;
  /** Tells it from other agents, as far as its client does. */
  session: string;
  /** The client's own process, if it says so. */
  pid?: number;
}

/** Of a client's variables, the first that is set counts. A process outlasts a cleared session. */
export const AGENT_VARIABLES = {
  "codex": ["CODEX_THREAD_ID"],
  "opencode": ["OPENCODE_PID"],
  "gemini-cli": ["GEMINI_CLI"],
  "claude-code": ["CLAUDE_PID", "CLAUDE_CODE_SESSION_ID", "CLAUDECODE"],
} as const;

export function callingAgent(): CallingAgent | undefined {
  for (const [client, variables] of Object.entries(AGENT_VARIABLES)) {
    const variable = variables.find((name) => host.env(name));
    if (!variable) continue;
    const value = host.env(variable)!;
    const isPid = variable.endsWith("_PID") && /^[1-9]\d{0,8}$/.test(value);
    return { client, session: `${client} ${value}`, pid: isPid ? Number(value) : undefined };
  }
  return undefined;
}
