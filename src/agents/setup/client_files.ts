/** Plans the changes that put stepwell into a client's files, or take it out of them. */
import { dirname, isAbsolute, join } from "pathe";
import { unlessRefused } from "../../base/error.ts";
import { isLink, realPath } from "../../host/links.ts";
import { host } from "../../host/mod.ts";
import { readText } from "../../host/text_file.ts";
import { changeBetween, type FileChange } from "../../markdown/edit.ts";
import type { Candidates, Client, Hook } from "../clients/client.ts";
import { CLIENTS } from "../clients/mod.ts";
import { type Addition, lineEndOf, type TextFile } from "../files/settings.ts";
import { ignoreFiles } from "./formatters.ts";
import { hookAddition, isUsersOwn } from "./hooks.ts";
import { withoutSection, withSection } from "./instructions.ts";
import {
  chosenFile,
  fileAt,
  presentEntry,
  type ServerOptions,
  wantedEntry,
} from "./server_entry.ts";
import { isOwnSkill, SKILL_FILES, withMark } from "./skills.ts";

export interface PlannedSetup {
  changes: FileChange[];
  warnings: string[];
}

interface FileEdit {
  path: string;
  description: string;
  edit(file: TextFile): string;
}

export function planInstall(root: string, client: Client, server: ServerOptions): PlannedSetup {
  const edits = installEdits(root, client, server);
  const sections = instructionFiles(root, client)
    .filter((path) => withoutSection(fileAt(root, path)).trim() !== "");
  const paths = edits.map(({ path }) => path).filter((path) => !sections.includes(path));
  const { changes, warnings } = ignoreFiles(root, { paths, sections });
  return { changes: [...changesOf(root, edits), ...changes], warnings };
}

/** What a set-up would still change, if it left the way that stepwell is started as it is. */
export function outdatedParts(root: string, client: Client): string[] {
  const edits = installEdits(root, client, {}).filter(({ path, edit }) => {
    const file = fileAt(root, path);
    return edit(file) !== file.text;
  });
  return [...new Set(edits.map(({ description }) => description))];
}

function installEdits(root: string, client: Client, server: ServerOptions): FileEdit[] {
  const { format } = client;
  return [
    {
      path: chosenFile(root, client.settings),
      description: "MCP server",
      edit: (file) => format.write(file, wantedEntry(client, format.read(file), server)),
    },
    ...additionsOf(client, server.launcher).map((one) => ({ ...one, edit: one.add })),
    ...instructionFiles(root, client)
      .map((path) => ({ path, description: "instructions", edit: withSection })),
    ...Object.keys(SKILL_FILES).flatMap((name) => skillEdits(root, client, name)),
  ];
}

export function planRemoval(root: string, client: Client): PlannedSetup {
  const others = Object.values(CLIENTS).filter((other) => other !== client && isSetUp(root, other));
  const warnings: string[] = [];
  const isFree = (path: string, pathsOf: (other: Client) => string[]) => {
    const isSame = (theirs: string) => realPath(join(root, theirs)) === realPath(join(root, path));
    const user = others.find((other) => pathsOf(other).some(isSame));
    if (user) warnings.push(`${path} stays as it is, since ${user.title} uses it too`);
    return !user;
  };

  const edits: FileEdit[] = [
    ...client.settings.map((path) => ({
      path,
      description: "MCP server",
      edit: client.format.remove,
    })),
    ...additionsOf(client).map((one) => ({ ...one, edit: one.remove })),
  ];
  const { instructions, hidesAgentsFile = [] } = client;
  const everywhere = [instructions, instructionCandidates(root, client), hidesAgentsFile].flat();
  for (const path of distinctFiles(root, everywhere)) {
    const file = fileAt(root, path);
    if (withoutSection(file) === file.text) continue;
    if (!isFree(path, (other) => instructionFiles(root, other))) continue;
    edits.push({ path, description: "instructions", edit: withoutSection });
  }
  const skills = isFree(client.skills, (other) => [other.skills]) ? Object.keys(SKILL_FILES) : [];
  for (const path of skills.map((name) => join(client.skills, name))) {
    const { text } = fileAt(root, path);
    if (isOwnSkill(text)) edits.push({ path, description: "skill", edit: () => "" });
    else if (text !== "") {
      warnings.push(
        `${path} stays, since it differs from the skill that stepwell ships. ` +
          "Delete it yourself if it holds nothing of yours.",
      );
    }
  }
  for (const { path, hook } of hooksOf(client)) {
    if (!isUsersOwn(fileAt(root, path), hook)) continue;
    warnings.push(`the ${hook.description} in ${path} stays, since you have added to its command`);
  }
  const changes = changesOf(root, edits);
  const unlisted = ignoreFiles(root, { paths: changes.map(({ path }) => path), remove: true });
  return { changes: [...changes, ...unlisted.changes], warnings };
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

/** One change for each file that the edits alter. A file that is left with nothing in it goes. */
function changesOf(root: string, edits: readonly FileEdit[]): FileChange[] {
  return [...new Set(edits.map(({ path }) => path))].flatMap((path) => {
    const before = readText(join(root, path));
    const descriptions = new Set<string>();
    let text = before ?? "";
    for (const { description, edit } of edits.filter((one) => one.path === path)) {
      const edited = edit({ path, text });
      if (edited !== text) descriptions.add(description);
      text = edited;
    }
    if (descriptions.size === 0) return [];
    // Deleting what a link points to would leave the link dangling.
    const after = text === "" && !isLink(join(root, path)) ? undefined : text;
    return changeBetween({ path, description: [...descriptions].join(", "), before, after });
  });
}

function additionsOf(
  client: Client,
  launcher?: readonly string[],
): (Addition & { path: string })[] {
  const { otherSettings } = client;
  return [
    ...otherSettings?.additions.map((one) => ({ ...one, path: otherSettings.file })) ?? [],
    ...hooksOf(client).map(({ path, hook }) => ({ ...hookAddition(hook, launcher), path })),
  ];
}

function hooksOf({ hooks }: Client): { path: string; hook: Hook }[] {
  return hooks?.wanted.map((hook) => ({ path: hooks.file, hook })) ?? [];
}

/** The file that the team shares, and the one that this user's client reads in its place. */
function instructionFiles(root: string, client: Client): string[] {
  const shared = chosenFile(root, instructionCandidates(root, client));
  const own = client.hidesAgentsFile;
  const isHidden = shared === "AGENTS.md" && own && host.stat(join(root, own));
  return isHidden ? distinctFiles(root, [shared, own]) : [shared];
}

function instructionCandidates(root: string, client: Client): Candidates {
  const isInside = (path: string) =>
    path !== "" && !isAbsolute(path) && !join(path).startsWith("..");
  const [first, ...rest] = unlessRefused(
    () => client.chosenInstructions?.(fileAt(root, client.settings[0])),
    undefined,
  )?.filter(isInside) ?? [];
  return first ? [first, ...rest] : client.instructions;
}

/** One instruction file is often a link to another. */
function distinctFiles(root: string, paths: readonly string[]): string[] {
  const targets = paths.map((path) => realPath(join(root, path)));
  return paths.filter((_, at) => targets.indexOf(targets[at]!) === at);
}

/** A file that cannot be read may hold the entry, so what that would need stays. */
function isSetUp(root: string, client: Client): boolean {
  return unlessRefused(() => presentEntry(root, client) !== undefined, true);
}

/** Renews a skill. A text that may hold the user's edits is kept beside it. */
function skillEdits(root: string, { skills }: Client, name: string): FileEdit[] {
  const path = join(skills, name);
  const { text } = fileAt(root, path);
  const renewed = withMark(SKILL_FILES[name]!).replaceAll("\n", lineEndOf(text));
  const renewal = { path, description: "skill", edit: () => renewed };
  if (text === "" || isOwnSkill(text)) return [renewal];
  let copy = `${path}.bak`;
  while (!["", text].includes(fileAt(root, copy).text)) copy += ".bak";
  return [renewal, { path: copy, description: "skill", edit: () => text }];
}
