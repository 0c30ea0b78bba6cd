/** The coding agents that stepwell knows, by the names that commands and settings give them. */
import { claude } from "./claude.ts";
import type { Client } from "./client.ts";
import { codex } from "./codex.ts";
import type { Driver } from "./driver.ts";
import { cursor, vscode } from "./editors.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";

export type { Invocation } from "./driver.ts";

const ALL = { claude, cursor, vscode, codex, gemini, opencode };

export type ClientName = keyof typeof ALL;
export const CLIENTS: Record<ClientName, Client> = ALL;

/** The clients that stepwell can start itself. */
export const AGENT_NAMES = ["claude", "codex", "gemini", "opencode"] as const;
export type AgentName = typeof AGENT_NAMES[number];

export const PRESETS = Object.fromEntries(
  AGENT_NAMES.map((name): [AgentName, Driver] => [name, ALL[name].driver]),
) as Record<AgentName, Driver>;

export function isAgentName(name: string | undefined): name is AgentName {
  return AGENT_NAMES.includes(name as AgentName);
}
