/** What can be typed after each command, read from the catalog. */
import type { CatalogEntry, Operation } from "../../operations/operation.ts";
import { type Flag, flagsOf, HELP, ROOT } from "../arguments.ts";

/** What a flag or a bare word takes: one of some words, a path, or free text. */
export type Value = readonly string[] | "file" | "folder" | "text";

export interface Option extends Pick<Flag, "name" | "short" | "description" | "repeats"> {
  /** A switch has none. */
  value?: Value;
}

export interface Command {
  /** With the program's name, as in `stepwell pipeline run`. */
  path: string;
  subcommands: { name: string; summary: string }[];
  options: Option[];
  /** What its bare words take. */
  words: Value[];
}

const PROGRAM = "stepwell";
const VERSION: Option = { name: "version", short: "V", description: "Print the version" };

/** The program itself, then every group and command. */
export async function commandTree(catalog: readonly CatalogEntry[]): Promise<Command[]> {
  const operations = new Map<string, Operation | undefined>([[PROGRAM, undefined]]);
  for (const { command, hidden, load } of catalog) {
    if (!command || hidden) continue;
    const group = `${PROGRAM} ${command.split(" ")[0]}`;
    operations.set(group, operations.get(group));
    operations.set(`${PROGRAM} ${command}`, (await load()).operation);
  }
  const namesBelow = (path: string) =>
    [...operations.keys()].filter((other) => other.startsWith(`${path} `))
      .map((other) => other.slice(path.length + 1)).filter((name) => !name.includes(" "));

  return [...operations].map(([path, operation]) => {
    const flags = operation && flagsOf(operation);
    const subcommands = namesBelow(path).map((name) => ({
      name,
      summary: firstSentence(
        operations.get(`${path} ${name}`)?.summary ?? namesBelow(`${path} ${name}`).join(", "),
      ),
    }));
    return {
      path,
      subcommands,
      options: (flags ?? [ROOT, HELP]).filter(({ hidden }) => !hidden).map(optionOf).concat(
        path === PROGRAM ? VERSION : [],
      ),
      words: (operation?.positionals ?? [])
        .map((key) => valueOf(flags!.find((flag) => flag.key === key)!)),
    };
  });
}

/** A word that bash and zsh take literally. */
export function quoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

function optionOf(flag: Flag): Option {
  const { name, short, description, repeats, placeholder } = flag;
  const value = placeholder === undefined ? undefined : valueOf(flag);
  return { name, short, description: firstSentence(description), repeats, value };
}

function valueOf({ choices, placeholder = "" }: Flag): Value {
  // Where icons have words as aliases, the words are what people type.
  const words = choices ?? (placeholder.includes("|") ? placeholder.split("|") : undefined);
  if (words) return words.filter((choice) => /^[\w.-]+$/.test(choice));
  if (/^(?:DIR|FOLDER)$/.test(placeholder)) return "folder";
  return /^(?:FILE|PATH)S?$/.test(placeholder) ? "file" : "text";
}

function firstSentence(text: string): string {
  return text.replace(/\.(?:\s+[A-Z].*)?$/s, "");
}
