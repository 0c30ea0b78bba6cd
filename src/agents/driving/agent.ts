/** Who can be given a prompt, and how settings name them. */
import { basename, join } from "pathe";
import { host } from "../../host/mod.ts";
import type { Additions } from "../../process/sandbox/sandbox.ts";
import { additionsFor } from "../clients/confinement.ts";
import { AGENT_NAMES, type AgentName, isAgentName, PRESETS } from "../clients/mod.ts";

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

/** What a sandbox must also allow for it. Its conversations go below `kept`. */
export function needsOf(agent: Agent, kept: string): Additions {
  const words = agent.kind === "preset" ? [agent.name] : agent.command.split(/[\s"';&|<>]+/);
  // An adapter such as `claude-agent-acp` needs what its client does.
  const client = agent.kind !== "command" &&
    AGENT_NAMES.find((name) => words.some((word) => basename(word).startsWith(name)));
  const needs = client ? additionsFor(PRESETS[client].needs(), join(kept, client)) : {};
  const scripts = words.filter((word) =>
    /^\/(?!dev\/)/.test(word) && host.stat(word)?.kind === "file"
  );
  return { ...needs, read: [...needs.read ?? [], ...scripts] };
}

function readAgent(word: string): Agent | undefined {
  if (isAgentName(word)) return { kind: "preset", name: word };
  const command = /^acp:\s*(\S.*)$/s.exec(word)?.[1];
  if (!command) return undefined;
  // The name becomes part of an assignee.
  const program = basename(command.split(/\s/)[0]!).replace(/[^\w-]/g, "");
  return { kind: "acp", name: `${program.replace(/-acp$/, "")}-acp`, command };
}
