/** What a prompt is, and how a project's data gets into one. */
import { priorityWord } from "../../plan/format/vocabulary.ts";
import type { Item } from "../../plan/item/item.ts";
import type { Plan } from "../../plan/plan.ts";
import type { Context } from "../../operations/operation.ts";
import type { InputOf, Params } from "../../operations/params.ts";

export interface Situation {
  plan: Plan;
  context: Context;
  today: string;
  /** Whether the agent that gets the prompt has this tool. */
  hasTool(name: string): boolean;
}

/** Instructions for one job, and the data to do it with. */
export interface Prompt<S extends Params = Params> {
  description: string;
  /** Every argument but `root`. */
  params: S;
  write(input: InputOf<S>, situation: Situation): string[] | Promise<string[]>;
}

const LONGEST_LINE = 200;
/** With a handful of lists, a prompt stays near 4,000 tokens whatever the project's size. */
const LONGEST_LIST_CHARACTERS = 4000;

export function definePrompt<S extends Params>(prompt: Prompt<S>): Prompt<S> {
  return prompt;
}

/** Text from the project or the user, fenced so that it cannot pass for part of the instructions. */
export function quoted(title: string, text: string): string {
  let fence = "```";
  while (text.includes(fence)) fence += fence;
  return `${title}:\n${fence}text\n${text}\n${fence}`;
}

/** As many entries as there is room for, and how many more there are. */
export function listed<T>(title: string, all: readonly T[], line: (entry: T) => string): string {
  const lines: string[] = [];
  let room = LONGEST_LIST_CHARACTERS;
  for (const entry of all) {
    const text = shortened(line(entry), 2 * LONGEST_LINE);
    if ((room -= text.length + 1) < 0) break;
    lines.push(text);
  }
  if (lines.length < all.length) lines.push(`… and ${all.length - lines.length} more`);
  return all.length === 0 ? `${title}: none.` : quoted(title, lines.join("\n"));
}

export function itemLine(item: Item, remark?: string): string {
  const { id, title, status, assignee, due, tags } = item;
  const facts = [
    priorityWord(item.priority),
    status !== "todo" && status,
    assignee,
    due && `due ${due}`,
    tags.length > 0 && `tags ${tags.join(", ")}`,
  ];
  return `${id} ${shortened(title, LONGEST_LINE)} (${remark ?? facts.filter(Boolean).join("; ")})`;
}

export function shortened(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length).toWellFormed()}…`;
}
