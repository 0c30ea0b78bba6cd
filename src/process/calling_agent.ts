/** Recognises a coding agent by what its client puts into the environment of its commands. */
import { host } from "../host/mod.ts";
import { linuxProcess, readProc } from "./linux.ts";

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

/** Where a client only sets a flag, and its process cannot be found, these name its terminal. */
const TERMINAL_VARIABLES = ["TMUX_PANE", "TERM_SESSION_ID", "WT_SESSION"];

export function callingAgent(): CallingAgent | undefined {
  for (const [client, variables] of Object.entries(AGENT_VARIABLES)) {
    const variable = variables.find((name) => host.env(name));
    if (!variable) continue;
    const value = host.env(variable)!;
    const isPid = variable.endsWith("_PID") && /^[1-9]\d{0,8}$/.test(value);
    if (isPid || value !== "1") {
      return { client, session: `${client} ${value}`, pid: isPid ? Number(value) : undefined };
    }
    const pid = processThatSet(variable);
    const place = pid ?? TERMINAL_VARIABLES.map((name) => host.env(name)).join();
    return { client, session: `${client} ${place}`, pid };
  }
  return undefined;
}

/** The nearest ancestor that was started without the variable. Only Linux tells. */
function processThatSet(variable: string): number | undefined {
  for (let pid = linuxProcess(host.pid)?.parent; pid && pid > 1; pid = linuxProcess(pid)?.parent) {
    const variables = readProc(pid, "environ");
    if (variables && !`\0${variables}`.includes(`\0${variable}=`)) return pid;
  }
  return undefined;
}
