/** What stepwell knows of a coding agent. Each file beside this one describes one. */
import type { LayerReader } from "../files/layers.ts";
import type { Addition, Entry, SettingsFormat, TextFile } from "../files/settings.ts";
import type { Driver } from "./driver.ts";
import type { Obstacle } from "./obstacles.ts";

/** Files in the client's order of preference. The first that exists is used, or else the first. */
export type Candidates = readonly [string, ...string[]];

export interface Client {
  title: string;
  settings: Candidates;
  format: SettingsFormat;
  /** The keys that start these words. `present` is the entry as it is now, if there is one. */
  entry(words: string[], present: Record<string, unknown> | undefined): Entry;
  /** Keys of the entry that let the client use the tools. A value that the user chose stays. */
  approval?: Entry;
  /** What it needs outside the entry. `approves` says that this does the work of `approval`. */
  otherSettings?: { file: string; additions: Addition[]; approves?: true };
  /** The JSON file that holds its hooks, and the ones that it needs. */
  hooks?: { file: string; wanted: Hook[] };
  skills: string;
  /** A client reads only one of these, so creating the first would hide the project's own. */
  instructions: Candidates;
  /** The instruction files that its settings name instead. */
  chosenInstructions?(settings: TextFile): string[];
  /** While one user has this file, the client passes over AGENTS.md for that user. */
  hidesAgentsFile?: string;
  /** What the user must still do. */
  next: string[];
  /** The user's own settings that keep it from using stepwell. */
  obstacles?(read: LayerReader, root: string): Obstacle[];
  /** The folders that it trusts, or `undefined` if it trusts all or this user has never run it. */
  trustedFolders?(read: LayerReader): string[] | undefined;
  /** How to run it without a terminal. An editor has none. */
  driver?: Driver;
}

/** Gives the agent the brief at an event. */
export interface Hook {
  /** What a preview calls it. */
  description: string;
  event: string;
  matcher?: string;
  /** The flags of `stepwell brief`. */
  flags: string;
}

/** Without a matcher, it also runs after a resume, and in Claude Code and Codex after a compaction. */
export const START_HOOK: Hook = {
  description: "start hook",
  event: "SessionStart",
  flags: "--hook",
};

/** The folder of skills that most clients read. */
export const SHARED_SKILLS = ".agents/skills";

export function commandEntry([command, ...args]: readonly string[]): Entry {
  return { command: command!, args };
}

export function stdioEntry(words: readonly string[]): Entry {
  return { type: "stdio", ...commandEntry(words) };
}
