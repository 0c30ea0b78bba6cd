/** Plans the changes that put stepwell into a client's files, or take it out of them. */
import { StepwellError } from "../../base/error.ts";
import { isLink, realPath } from "../../host/links.ts";
import { host } from "../../host/mod.ts";
import { dirname, join } from "../../host/path.ts";
import { readText } from "../../host/text_file.ts";
import { changeBetween, type FileChange } from "../../markdown/edit.ts";
import type { ToolSet } from "../operation.ts";
import { type Candidates, type Client, CLIENTS } from "./clients.ts";
import { withoutSection, withSection } from "./instructions.ts";
import { lineEndOf, type TextFile } from "./settings.ts";
import { SKILL_FILES } from "./skills.ts";

export interface PlannedSetup {
  changes: FileChange[];
  warnings: string[];
}

export interface ServerOptions {
  /** The words that start stepwell. */
  launcher: readonly string[];
  /** Replaces the sets of an existing entry. */
  tools?: readonly ToolSet[];
}

export function planInstall(root: string, client: Client, server: ServerOptions): PlannedSetup {
  const { format } = client;
  const changes = [
    edited(
      root,
      chosen(root, client.settings),
      "MCP server",
      (file) => format.write(file, client.entry(serverWords(format.read(file), server))),
    ),
    edited(root, chosen(root, client.instructions), "instructions", withSection),
    ...skillsOf(client).map(([path, shipped]) =>
      edited(root, path, "skill", ({ text }) => shipped.replace(/\r?\n/g, lineEndOf(text)))
    ),
  ];
  return { changes: changes.flat(), warnings: [] };
}

export function planRemoval(root: string, client: Client): PlannedSetup {
  const others = Object.values(CLIENTS).filter((other) => other !== client && isSetUp(root, other));
  const warnings: string[] = [];
  const isFree = (path: string, pathOf: (other: Client) => string) => {
    const target = realPath(join(root, path));
    const user = others.find((other) => realPath(join(root, pathOf(other))) === target);
    if (user) warnings.push(`${path} stays as it is, since ${user.title} uses it too`);
    return !user;
  };

  const changes = client.settings
    .flatMap((path) => edited(root, path, "MCP server", client.format.remove));
  // One instruction file is often a link to another.
  const seen = new Set<string>();
  for (const path of client.instructions) {
    const [change] = edited(root, path, "instructions", withoutSection);
    const target = realPath(join(root, path));
    if (!change || seen.has(target)) continue;
    seen.add(target);
    if (isFree(path, (other) => chosen(root, other.instructions))) changes.push(change);
  }
  if (!isFree(client.skills, (other) => other.skills)) return { changes, warnings };
  for (const [path, shipped] of skillsOf(client)) {
    changes.push(...edited(root, path, "skill", ({ text }) => {
      if (text === "" || text === shipped.replace(/\r?\n/g, lineEndOf(text))) return "";
      warnings.push(`${path} stays, since it differs from the skill that stepwell ships`);
      return text;
    }));
  }
  return { changes, warnings };
}

/** The options that a user gave an earlier entry are kept. */
function serverWords(
  entry: Record<string, unknown> | undefined,
  { launcher, tools }: ServerOptions,
): string[] {
  const words = [entry?.command, entry?.args].flat().filter((word) => typeof word === "string");
  let options = words.includes("mcp") ? words.slice(words.indexOf("mcp") + 1) : [];
  if (!options.some((word) => /^--detail(?:=|$)/.test(word))) options.unshift("--detail", "patch");
  if (tools?.length) {
    options = options
      .filter((word, at) => !/^--tools(?:=|$)/.test(word) && options[at - 1] !== "--tools")
      .concat("--tools", tools.join(","));
  }
  return [...launcher, "mcp", ...options];
}

/** The change to a file, if there is one. A file that is left with nothing in it goes. */
function edited(
  root: string,
  path: string,
  description: string,
  edit: (file: TextFile) => string,
): FileChange[] {
  const before = readText(join(root, path));
  const text = edit({ path, text: before ?? "" });
  if (text === (before ?? "")) return [];
  // Deleting what a link points to would leave the link dangling.
  const after = text === "" && !isLink(join(root, path)) ? undefined : text;
  return [changeBetween({ path, description, before, after })];
}

/** Removes the folders that deleting these files has left empty. */
export function pruneFolders(root: string, changes: readonly FileChange[]): void {
  for (const { path } of changes.filter(({ after }) => after === undefined)) {
    for (let folder = dirname(path); folder !== "."; folder = dirname(folder)) {
      const full = join(root, folder);
      if (isLink(full) || host.readFolder(full).length > 0) break;
      host.remove(full);
    }
  }
}

function isSetUp(root: string, { settings, format }: Client): boolean {
  return settings.some((path) => {
    try {
      return format.read({ path, text: readText(join(root, path)) ?? "" }) !== undefined;
    } catch (error) {
      // A file that cannot be read may hold the entry, so what it would need stays.
      if (error instanceof StepwellError) return true;
      throw error;
    }
  });
}

function chosen(root: string, candidates: Candidates): string {
  return candidates.find((path) => host.stat(join(root, path))) ?? candidates[0];
}

function skillsOf({ skills }: Client): [path: string, text: string][] {
  return Object.entries(SKILL_FILES).map(([path, text]) => [join(skills, path), text]);
}
