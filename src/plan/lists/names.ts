/** Lists whose entries go by a name that is unique in any case: tags, views and projects. */
import { quote, StepwellError } from "../../base/error.ts";
import { fold } from "../format/vocabulary.ts";

export interface Named {
  name: string;
}

export type Kind = "tag" | "view" | "project";

export const LIST_COMMANDS: Record<Kind, string> = {
  tag: "tag",
  view: "view",
  project: "projects",
};

export function findNamed<T extends Named>(list: readonly T[], name: string): T | undefined {
  return list.find((entry) => fold(entry.name) === fold(name));
}

export function requireNamed<T extends Named>(kind: Kind, list: readonly T[], name: string): T {
  const entry = findNamed(list, name);
  if (entry) return entry;
  throw new StepwellError(`UNKNOWN_${kind.toUpperCase()}`, `unknown ${kind}: ${quote(name)}`, {
    hint: `\`stepwell ${LIST_COMMANDS[kind]}\` lists them.`,
  });
}

/** The entry with the given values set. An empty text removes its key. */
export function withValues<T extends object>(entry: T, values: Partial<T>): T {
  const changed = { ...entry };
  for (const key in values) {
    if (values[key] === "") delete changed[key];
    else if (values[key] !== undefined) changed[key] = values[key];
  }
  return changed;
}
