import { distance } from "fastest-levenshtein";
import { groupBy } from "../base/groups.ts";
import type { CatalogEntry, Operation } from "../operations/operation.ts";
import type { Style } from "../operations/style.ts";
import { type Flag, flagsOf, previews } from "./arguments.ts";

export type Chapters = Record<string, readonly CatalogEntry[]>;

const HELP_WIDTH = 80;

const EVERYDAY = [
  ['add "TITLE"', "Add an item to the backlog"],
  ["start [ID]", "Take the best ready item, or get back the one you hold"],
  ['note [ID] "TEXT"', "Write down what the next person or agent should know"],
  ["done [ID]", "Run an item's checks, and archive it"],
  ["status", "Show progress, who holds what, and what is stuck"],
];
const OCCASIONAL = [
  ["init", "Create a plan in this folder"],
  ["list, show, search", "Find items and read them"],
  ["board, web", "See the board in the terminal or the browser"],
  ["log", "Tell who did what"],
  ["update, undo", "Change an item, or take a change back"],
  ["setup", "Connect a coding agent"],
];

/** The words that other trackers have taught people, and what each is called here. */
const OTHER_WORDS: Record<string, string> = {
  done: "close finish complete resolve",
  start: "next begin take",
  add: "new create",
  note: "comment",
  update: "edit",
  remove: "rm delete",
};

/** What a newcomer needs, on one screen of 24 lines. */
export function overview(style: Style): string {
  return [
    opening(style),
    definitions([[], ["Every day"], ...EVERYDAY, [], ["Now and then"], ...OCCASIONAL], style),
    "",
    "Writes show a preview; add --apply (-y) to make them.",
    "stepwell help --all lists every command, and stepwell help COMMAND explains one.",
  ].join("\n");
}

/** Every command, with the subcommands of a group on one line. */
export async function fullOverview(chapters: Chapters, style: Style): Promise<string> {
  const rows: string[][] = [];
  for (const [heading, entries] of Object.entries(chapters)) {
    rows.push([], [heading]);
    const groups = groupBy(listed(entries), ({ command }) => command!.split(" ")[0]!);
    for (const [word, members] of groups) {
      const [{ command, load }] = members as [CatalogEntry];
      const verbs = members.map(({ command }) => command!.slice(word.length + 1)).filter(Boolean);
      const isGroup = members.length > 1;
      rows.push(
        isGroup ? [`${word} …`, verbs.join(", ")] : [command!, (await load()).operation.summary],
      );
    }
  }
  return [
    opening(style),
    definitions(rows, style),
    "",
    "Writes show a preview; add --apply (-y) to make them. Every command takes --root",
    "and --json. For a command's options and examples: stepwell <command> --help",
  ].join("\n");
}

/** The subcommands of a group such as `pipeline`. */
export async function groupHelp(
  group: string,
  entries: readonly CatalogEntry[],
  style: Style,
): Promise<string> {
  const rows = await Promise.all(
    listed(entries).map(async ({ command, load }) => [
      command!.slice(group.length + 1),
      (await load()).operation.summary,
    ]),
  );
  return `${style.bold("Usage")}  stepwell ${group} <command> [options]\n\n${
    definitions(rows, style)
  }`;
}

export function commandHelp(command: string, operation: Operation, style: Style): string {
  const rows = flagsOf(operation).filter(({ hidden }) => !hidden)
    .map((flag) => [flagLabel(flag), flagDescription(flag)]);
  return [
    wrap(operation.summary, 0),
    `${style.bold("Usage")}  ${usageLine(command, operation)}`,
    ...operation.details ? [wrap(operation.details, 0)] : [],
    `${style.bold("Options")}\n${definitions(rows, style)}`,
    `${style.bold("Examples")}\n${operation.examples.map((line) => `  ${line}`).join("\n")}`,
  ].join("\n\n");
}

export function usageLine(command: string, operation: Operation): string {
  const { positionals = [] } = operation;
  const flags = flagsOf(operation);
  const words = positionals.flatMap((key) => {
    const { placeholder, isRequired, repeats, name } = flags.find((flag) => flag.key === key)!;
    if (placeholder === "") return [];
    const word = (placeholder === "TEXT" ? name.toUpperCase() : placeholder) + (repeats ? "…" : "");
    return isRequired ? word : `[${word}]`;
  });
  const required = flags.filter(({ isRequired, key }) => isRequired && !positionals.includes(key))
    .map(({ name, placeholder }) => `--${name} ${placeholder}`);
  const apply = previews(operation) ? ["[--apply]"] : [];
  return ["stepwell", command, ...words, ...required, "[options]", ...apply].join(" ");
}

export function flagLabel({ name, short, placeholder }: Flag): string {
  return `${short ? `-${short}, ` : ""}--${name}${placeholder ? ` ${placeholder}` : ""}`;
}

export function flagDescription({ description, choices, placeholder, repeats }: Flag): string {
  const named = choices && !placeholder?.includes("|") ? `: ${choices.join(", ")}` : "";
  return description + named + (repeats ? " (repeatable)" : "");
}

/** The candidate that `word` is another word for, or most likely a slip for. */
export function suggestion(word: string, candidates: readonly string[]): string | undefined {
  const meant = candidates.find((name) => OTHER_WORDS[name]?.split(" ").includes(word));
  if (meant) return meant;
  const cost = (candidate: string) =>
    word.length > 2 && candidate.startsWith(word) ? 1 : distance(word, candidate);
  const [best] = candidates.toSorted((a, b) => cost(a) - cost(b));
  return best !== undefined && cost(best) <= Math.max(2, word.length / 3) ? best : undefined;
}

function opening(style: Style): string {
  return "stepwell keeps a project's plan as Markdown in its git repository.\n\n" +
    `${style.bold("Usage")}  stepwell <command> [options]`;
}

function listed(entries: readonly CatalogEntry[]): CatalogEntry[] {
  return entries.filter(({ command, hidden }) => command && !hidden);
}

/** Terms with their wrapped descriptions. A row of one cell is a heading. */
function definitions(rows: readonly string[][], style: Style): string {
  const width = Math.max(...rows.map((row) => row.length > 1 ? row[0]!.length : 0));
  const indent = Math.min(width, 24) + 4;
  return rows.map(([term = "", text]) => {
    if (text === undefined) return style.bold(term);
    const room = indent - 2 - term.length;
    const gap = room >= 2 ? " ".repeat(room) : `\n${" ".repeat(indent)}`;
    return `  ${style.cyan(term)}${gap}${wrap(text, indent)}`;
  }).join("\n");
}

function wrap(text: string, indent: number): string {
  const line = new RegExp(`\\S.{0,${HELP_WIDTH - indent - 1}}(?=\\s|$)|\\S+`, "g");
  return (text.match(line) ?? []).join(`\n${" ".repeat(indent)}`);
}
