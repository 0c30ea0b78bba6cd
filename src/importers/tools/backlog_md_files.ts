/** Where Backlog.md keeps its files, and how one of them is made up. */
import { join } from "pathe";
import { parse } from "yaml";
import { quote } from "../../base/error.ts";
import { host, nativePath } from "../../host/mod.ts";
import { readText } from "../../host/text_file.ts";
import type { Warn } from "../model/notes.ts";
import { brokenSource, type ItemState, type SourceFile } from "../model/source.ts";
import { Entry } from "./entry.ts";

export const CONFIG_BESIDE = "backlog.config.yml";
/** Every value stays text, so that 2.10 is not 2.1. */
const YAML_OPTIONS: Parameters<typeof parse>[2] = {
  schema: "failsafe",
  customTags: ["null"],
  logLevel: "error",
};
const FRONT_MATTER = /^\s*---[ \t]*\n(.*?\n)---[ \t]*(?:\n|$)/s;
/**
 * The folders of tasks, and the state that lying there gives a task whose status is not a closed
 * one. A link leads to the first.
 */
export const FOLDERS: Record<string, ItemState | undefined> = {
  "tasks": undefined,
  "completed": "done",
  "drafts": "blocked",
  "archive/tasks": "dropped",
  "archive/drafts": "dropped",
};

export interface Page {
  head: Entry;
  body: string;
}

/** Backlog.md's folder at or directly below `folder`. */
export function findBacklogFolder(folder: string): string | undefined {
  const named = readConfig(join(folder, CONFIG_BESIDE))?.text("backlog_directory");
  const holdsTasks = (path: string) =>
    Object.keys(FOLDERS).some((name) =>
      pagesIn(join(path, name)).some((file) => /^[\w-]+-\d[\d.]* - |^task-\d/i.test(file))
    );
  return [...named ? [named] : [], "backlog", ".backlog"].map((name) => join(folder, name))
    .find((path) => host.stat(join(path, "config.yml")) || holdsTasks(path)) ??
    (holdsTasks(folder) ? folder : undefined);
}

/** With `warn`, a value that is no YAML, as in `title: Fix: the kiln`, is taken as it is written. */
export function readPage({ name, text }: SourceFile, warn?: Warn): Page | undefined {
  const clean = text.replace(/\r\n?/g, "\n");
  const found = FRONT_MATTER.exec(clean);
  if (found) return { head: readYaml(name, found[1]!, warn), body: clean.slice(found[0].length) };
  if (/^\s*---/.test(clean)) throw brokenSource(name, "its front matter never ends");
  return undefined;
}

export function readConfig(path: string): Entry | undefined {
  const text = readText(path);
  return text === undefined ? undefined : readYaml(nativePath(path), text);
}

function readYaml(name: string, text: string, warn?: Warn): Entry {
  // Backlog.md lets a name start with a bare @, which YAML reserves.
  const quoted = text.replace(
    /^(?:assignee|reporter):.*(?:\n *- .*)*/gm,
    (people) => people.replace(/(?<=[:[,-] *)@[^,\]\n"']*(?=[,\]]|$)/gm, '"$&"'),
  );
  const mended = warn && yamlFault(quoted) ? withOddValuesQuoted(quoted, warn) : quoted;
  const fault = yamlFault(mended);
  if (!fault) return new Entry(name, parse(mended, YAML_OPTIONS) ?? {});
  const hint = /^<{7} /m.test(text)
    ? "Settle the merge conflict in that file, and import again."
    : "Mend that line, and import again. A value with a colon or a bracket needs quotes.";
  throw brokenSource(name, `its YAML is broken (${fault})`, hint);
}

function yamlFault(text: string): string | undefined {
  try {
    return void parse(text, YAML_OPTIONS);
  } catch (error) {
    return (error as Error).message.replace(/ at line \d+, column \d+:\s+(.*)[^]*/, ": $1");
  }
}

/** Only values that stand on one line. */
function withOddValuesQuoted(text: string, warn: Warn): string {
  return text.replace(/^(\w+):[ \t]*(\S.*)$(?!\n[ \t-])/gm, (line, key, value) => {
    if (!yamlFault(line)) return line;
    warn("guessed", `${quote(line)} is no YAML, so its value is taken as text`);
    return `${key}: ${JSON.stringify(value.trimEnd())}`;
  });
}

export function pagesIn(folder: string): string[] {
  return host.readFolder(folder).map(({ name }) => name)
    .filter((name) => /^(?!\.|readme\.md$).*\.md$/i.test(name)).sort();
}
