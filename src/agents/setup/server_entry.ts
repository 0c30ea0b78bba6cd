/** The server's entry in a client's settings: reading it, and deciding what it should say. */
import { join } from "pathe";
import { host } from "../../host/mod.ts";
import { readText } from "../../host/text_file.ts";
import type { Candidates, Client } from "../clients/client.ts";
import { isWrapped } from "./launcher.ts";
import { type Entry, type TextFile, texts } from "../files/settings.ts";

export type PresentEntry = Record<string, unknown>;

export interface ServerOptions {
  /** The words that start stepwell. Without them, an existing entry and its hook keep theirs. */
  launcher?: readonly string[];
  /** Replaces the sets of an existing entry. */
  tools?: readonly string[];
}

export function chosenFile(root: string, candidates: Candidates): string {
  return candidates.find((path) => host.stat(join(root, path))) ?? candidates[0];
}

export function fileAt(root: string, path: string): TextFile {
  return { path, text: readText(join(root, path)) ?? "" };
}

export function presentEntry(root: string, { settings, format }: Client): PresentEntry | undefined {
  return settings.map((path) => format.read(fileAt(root, path))).find(Boolean);
}

/** The program and arguments of an entry. */
export function wordsOf(entry: PresentEntry | undefined): string[] {
  return [entry?.command, entry?.args].flatMap(texts);
}

export function wantedEntry(
  client: Client,
  present: PresentEntry | undefined,
  server: ServerOptions,
): Entry {
  const approval = Object.entries(client.approval ?? {}).filter(([key]) =>
    !present || !(key in present)
  );
  return {
    ...client.entry(serverWords(present, server), present),
    ...Object.fromEntries(approval),
  };
}

/** A new entry offers the `loop` set. An earlier one keeps its sets, options and wrapper. */
export function serverWords(
  present: PresentEntry | undefined,
  { launcher, tools = [] }: ServerOptions,
): string[] {
  const words = wordsOf(present);
  if (!launcher) return words;
  if (isWrapped(words)) {
    // In `sh -c "stepwell mcp"`, an option that was added would go to the shell.
    if (!words.includes("mcp")) return words;
    launcher = words.slice(0, words.indexOf("mcp"));
  }
  // Without `mcp`, the options follow the program or its script.
  const start = words.includes("mcp")
    ? words.indexOf("mcp") + 1
    : words.findIndex((word) => /^--(?:tools|root|detail)(?:=|$)/.test(word));
  let options = start < 0 ? [] : words.slice(start);
  if (!options.some((word) => /^--detail(?:=|$)/.test(word))) options.unshift("--detail", "patch");
  const sets = tools.length > 0 || present ? tools : ["loop"];
  if (sets.length > 0) {
    options = options
      .filter((word, at) => !/^--tools(?:=|$)/.test(word) && options[at - 1] !== "--tools")
      .concat("--tools", sets.join(","));
  }
  return [...launcher, "mcp", ...options];
}

/** The tool sets that a server started with these words offers. */
export function setsOf(command: readonly string[]): string[] {
  const words = command.flatMap((word) => word.split(" "));
  const given = words.flatMap((word, at) =>
    words[at - 1] === "--tools" ? word : /^--tools=(.*)/.exec(word)?.[1] ?? []
  );
  return given.length > 0 ? given.flatMap((sets) => sets.split(",")) : ["plan"];
}

/** The keys with which the user has told the client to ask before it uses a tool. */
export function withheldApproval({ approval = {} }: Client, present: PresentEntry = {}): string[] {
  return Object.keys(approval).filter((key) => key in present && present[key] !== approval[key]);
}
