/** Naming and renaming tags, views and projects. */
import { quote, StepwellError } from "../../base/error.ts";
import { BACKLOG } from "../format/paths.ts";
import { fold } from "../format/vocabulary.ts";
import { findNamed, type Kind, LIST_COMMANDS, type Named } from "../lists/names.ts";
import { distinct } from "../lists/tags.ts";
import { requiredTitle } from "./caller_text.ts";
import { setTracking } from "./item_fields.ts";
import type { Revision } from "./revision.ts";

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

/** Renames a tag on every open item, or without `to` takes it off. Gives their IDs. */
export function retag(revision: Revision, { from, to }: { from: string; to?: string }): string[] {
  const isIt = (name: string) => fold(name) === fold(from);
  const carriers = revision.plan.backlog.items.filter((item) => item.tags.some(isIt));
  for (const item of carriers) {
    const tags = distinct(item.tags.flatMap((name) => isIt(name) ? to ?? [] : name));
    setTracking(revision, item, { tags });
    revision.file(BACKLOG, `update ${item.id}`);
    revision.items.requestStamp();
  }
  return carriers.map(({ id }) => id);
}
