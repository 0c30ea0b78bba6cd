/** How a project's formatters are told to leave stepwell's files alone. */
import { basename, dirname, join, relative } from "pathe";
import { isObject } from "../../base/json.ts";
import { jsonObject } from "../../pipeline/reach/reach.ts";
import { BACKLOG, PROGRESS } from "../../plan/format/paths.ts";

/** What the everyday commands write, from the project's folder. */
export const PLAN_PATTERNS = [
  BACKLOG,
  PROGRESS,
  "docs/archive/*_ARCHIVE*.md",
  ".stepwell/**",
  ".stateful-spec/**",
];
/** What `setup` writes for coding agents. */
const AGENT_PATTERNS = `
  .mcp.json .claude/settings.json .gemini/settings.json .codex/hooks.json .codex/config.toml
  .cursor/mcp.json .vscode/mcp.json opencode.json opencode.jsonc
  .claude/skills/stepwell*/** .agents/skills/stepwell*/**
  AGENTS.md CLAUDE.md .claude/CLAUDE.md GEMINI.md`.trim().split(/\s+/);
/** This one starts at the repository's top. */
export const WORKFLOWS = ".github/workflows/stepwell*.yml";

export const PRETTIER_IGNORE = ".prettierignore";
export const IGNORE_HEADING = "# stepwell writes these";

const GLOB = /[[\]{}*?!]/g;
const EXTENDED_GLOB = /[[\]{}*?!()]/g;

type Entry = string | Record<string, string[] | Record<string, boolean | number>>;

/** A list in a formatter's JSON settings, which gets an entry for each pattern. */
export interface IgnoreList {
  formatter: "biome" | "dprint" | "deno" | "prettier";
  files: string[];
  key: string[];
  /** Biome's first version spells its entries otherwise. */
  entry(pattern: string, isOldBiome?: boolean): Entry;
}

/** An override has one pattern, since the layout of a longer list would depend on the line width. */
export const IGNORE_LISTS: readonly IgnoreList[] = [
  {
    formatter: "biome",
    files: ["biome.json", "biome.jsonc", ".biome.json", ".biome.jsonc"],
    key: ["overrides"],
    entry: (pattern, isOld) => ({
      [isOld ? "include" : "includes"]: [withPlainFolder(pattern, GLOB)],
      formatter: { enabled: false },
    }),
  },
  {
    formatter: "dprint",
    files: ["dprint.json", "dprint.jsonc", ".dprint.json", ".dprint.jsonc"],
    key: ["excludes"],
    entry: (pattern) => withPlainFolder(pattern, GLOB),
  },
  {
    formatter: "deno",
    files: ["deno.json", "deno.jsonc"],
    key: ["fmt", "exclude"],
    // Deno has no escape, and a pattern with a bracket in its folder matches nothing.
    entry: (pattern) => pattern.includes("*") ? pattern.replace(/[[\]]/g, "?") : pattern,
  },
  {
    formatter: "prettier",
    files: [".prettierrc", ".prettierrc.json"],
    key: ["overrides"],
    entry: (pattern) => ({
      files: [withPlainFolder(pattern, EXTENDED_GLOB)],
      options: { rangeEnd: 0 },
    }),
  },
];

/** The patterns of all that stepwell may write, from the top. `prefix` is the project's folder. */
export function ownPatterns(prefix: string): string[] {
  return [...[...PLAN_PATTERNS, ...AGENT_PATTERNS].map((one) => join(prefix, one)), WORKFLOWS];
}

/** The patterns that lie in a folder, as its settings spell them. All start at the top. */
export function patternsIn(folder: string, patterns: readonly string[]): string[] {
  return patterns.map((one) => relative(`/${folder}`, `/${one}`))
    .filter((one) => !one.startsWith("../"));
}

/** As a line of an ignore file. */
export function ignoreLine(pattern: string): string {
  return `/${withPlainFolder(pattern, /[[\]*?]/g)}`;
}

/** Escapes the `special` characters in the name of the project's folder. */
function withPlainFolder(pattern: string, special: RegExp): string {
  const own = ownPatterns("").find((one) => pattern.endsWith(one)) ?? pattern;
  return pattern.slice(0, -own.length).replace(special, "\\$&") + own;
}

export function isEntryFor(list: IgnoreList, patterns: readonly string[], entry: unknown): boolean {
  return patterns.flatMap((pattern) => [list.entry(pattern), list.entry(pattern, true)])
    .some((own) => JSON.stringify(own) === JSON.stringify(entry));
}

export function mayListOwnFiles(path: string): boolean {
  return basename(path) === PRETTIER_IGNORE || !!listIn(path);
}

/** Whether two texts of such a file differ in which of stepwell's files they list, and in no more. */
export function differsInOwnFiles(
  path: string,
  { texts, prefix }: { texts: readonly (string | undefined)[]; prefix: string },
): boolean {
  const patterns = patternsIn(dirname(path), ownPatterns(prefix));
  const list = listIn(path);
  if (list && texts.includes(undefined)) return false;
  const [before, after] = texts.map((text = "") =>
    JSON.stringify(list ? otherSettings(text, list, patterns) : otherLines(text, patterns))
  );
  return before === after;
}

function listIn(path: string): IgnoreList | undefined {
  return IGNORE_LISTS.find(({ files }) => files.includes(basename(path)));
}

function otherLines(text: string, patterns: readonly string[]): string[] {
  const own = ["", IGNORE_HEADING, ...patterns.map(ignoreLine)];
  return text.split(/\r?\n/).filter((line) => !own.includes(line));
}

function otherSettings(text: string, list: IgnoreList, patterns: readonly string[]): unknown {
  const strip = (value: unknown, [key, ...deeper]: string[]): unknown => {
    if (key !== undefined && isObject(value)) return { ...value, [key]: strip(value[key], deeper) };
    const entries = key === undefined ? value ?? [] : value;
    return Array.isArray(entries)
      ? entries.filter((one) => !isEntryFor(list, patterns, one))
      : value;
  };
  const settings = jsonObject(text);
  // Settings in another notation, such as YAML, read as empty.
  return Object.keys(settings).length > 0 || /^\s*\{\s*\}\s*$/.test(text)
    ? strip(settings, list.key)
    : text;
}
