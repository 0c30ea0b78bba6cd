/** How a coding agent is started without a terminal, and how its output is read. */
import type { Usage } from "../usage.ts";
import type { ClientNeeds } from "./confinement.ts";

/** Finishing an item runs its checks, which may outlast a client's usual patience with a tool. */
export const TOOL_TIMEOUT_SECONDS = 1800;

export interface Driver {
  /** Whether its events say what a conversation has cost. */
  namesCost: boolean;
  invoke(request: PresetRequest): Invocation;
  /** What it needs within a sandbox. */
  needs(): ClientNeeds;
  /** The key under which a line names its conversation. */
  sessionKey: string;
  /**
   * A reader for each `type` of the JSON lines that it prints. Where two clients use one type, a
   * reader gives nothing for the other's lines.
   */
  events: Record<string, (line: Json) => ClientEvent | undefined>;
}

export interface PresetRequest {
  /** `review` may read but not edit. `bypass` asks the client to check nothing. */
  permissions: "edit" | "review" | "bypass";
  /** Whether stepwell's sandbox is around it, so that `edit` may include any command. */
  isConfined?: boolean;
  /** Git's folder, if it must commit there. */
  gitFolder?: string;
  /** The argv that starts stepwell's MCP server. */
  server: readonly string[];
  /** The shell commands that it may run unasked, where the client would refuse them all. */
  commands: readonly string[];
  model?: string;
  /** The conversation to go on with. */
  session?: string;
  maxDollars?: number;
}

export interface Invocation {
  /** The client reads the prompt from stdin. */
  args: string[];
  env?: Record<string, string>;
  /** Settings that the client reads only from the project, by path. Written unless they exist. */
  files?: Record<string, string>;
}

/** What one line tells. */
export interface ClientEvent {
  session?: string;
  /** The agent's own words. */
  said?: string;
  /** A tool that it called. */
  did?: string;
  /** Whether the model has answered, in a line that has nothing to show for it yet. */
  isAtWork?: boolean;
  /** For the log alone. */
  remark?: string;
  error?: string;
  /** Whether the turn has ended. It was finished unless this line has an `error`. */
  isOver?: boolean;
  /** When the limit that it has reached ends, in seconds since 1970. */
  resetsAt?: number;
  /** The commands that the client would not let it run. */
  refused?: string[];
  /** A command that it has asked for, and the ID of one that was then refused. */
  asked?: { id: string; command: string };
  refusedId?: string;
  /** To add to the conversation's usage. Lines with one `key` repeat the same figures. */
  used?: Usage & { key?: string };
  /** The conversation's whole usage, that of the attempts before included. */
  total?: Usage;
  /** The conversation's whole cost, from a client that names it apart from the tokens. */
  dollars?: number;
}

// deno-lint-ignore no-explicit-any
export type Json = any;

/** Reads an event that tells nothing, but is no part of what the agent says either. */
export function ignored(): ClientEvent {
  return {};
}

/** A flag and its value, if there is one. */
export function option(name: string, value: string | undefined): string[] {
  return value ? [name, value] : [];
}

export function tokens(input: unknown, output: unknown): Usage {
  return { inputTokens: sum(input), outputTokens: sum(output) };
}

/** What is missing or no number counts as 0. */
export function sum(...figures: unknown[]): number {
  return figures.reduce<number>((total, figure) => total + Math.max(0, Number(figure) || 0), 0);
}

/** A call of a tool, as a line of the log. */
export function toolCall(name: string, input: unknown): string {
  return `${name} ${JSON.stringify(input) ?? ""}`.slice(0, 200).trim();
}
