/** Lists whose entries go by a name that is unique in any case: tags, views and projects. */
import { quote, StepwellError } from "../../base/error.ts";
import { requiredTitle } from "../edit/caller_text.ts";
import { fold } from "../format/vocabulary.ts";

interface Named {
  name: string;
}

type Kind = "tag" | "view" | "project";

const LIST_COMMANDS: Record<Kind, string> = { tag: "tag", view: "view", project: "projects" };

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

/** A caller's name for a new or renamed entry, which none of `others` may have. */
export function freeName(kind: Kind, others: readonly Named[], given: string): string {
  const name = requiredTitle("name", given);
  const taken = findNamed(others, name);
  if (!taken) return name;
  throw new StepwellError("NAME_IN_USE", `the ${kind} ${quote(taken.name)} already exists`, {
    hint: `Choose another name, or change that one with \`stepwell ${
      LIST_COMMANDS[kind]
    } update\`.`,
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
