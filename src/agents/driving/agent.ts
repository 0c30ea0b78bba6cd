/** Who can be given a prompt, and how settings name them. */
import { basename } from "pathe";
import { AGENT_NAMES, type AgentName, isAgentName } from "../clients/mod.ts";

export type Agent =
  & { model?: string }
  & (
    | { kind: "preset"; name: AgentName }
    /** `acp` speaks the Agent Client Protocol, and `command` only reads the prompt from stdin. */
    | { kind: "acp" | "command"; name: string; command: string }
  );

export const AGENT_FORMS = `${AGENT_NAMES.join(", ")} or acp:COMMAND, or several with commas`;

/** A command may have commas of its own, so only one before another agent ends it. */
const BETWEEN_AGENTS = new RegExp(`,\\s*(?=acp:|(?:${AGENT_NAMES.join("|")})\\s*(?:,|$))`);

/** Reads a list such as `claude,acp:goose acp`. Gives nothing if a part of it is no agent. */
export function readAgents(list: string): Agent[] | undefined {
  const agents = list.split(BETWEEN_AGENTS).map((word) => readAgent(word.trim()));
  return agents.every((agent) => agent !== undefined) ? agents : undefined;
}

export function commandAgent(command: string): Agent {
  return { kind: "command", name: "agent", command };
}

function readAgent(word: string): Agent | undefined {
  if (isAgentName(word)) return { kind: "preset", name: word };
  const command = /^acp:\s*(\S.*)$/s.exec(word)?.[1];
  if (!command) return undefined;
  // The name becomes part of an assignee.
  const program = basename(command.split(/\s/)[0]!).replace(/[^\w-]/g, "");
  return { kind: "acp", name: `${program.replace(/-acp$/, "")}-acp`, command };
}
