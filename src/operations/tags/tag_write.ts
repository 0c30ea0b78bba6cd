/** What the writes to tags share. */
import type { Revision } from "../../plan/edit/revision.ts";
import { type Tag, type TagDefinition, tagsOf } from "../../plan/lists/tags.ts";
import { readTags, tagsChange } from "../../store/lists/tags.ts";
import type { Context } from "../operation.ts";
import { optional, text } from "../params.ts";
import { runWrite, type WriteInput, type WriteResult } from "../writing.ts";

/** A write to a tag. */
export type TagResult = WriteResult<{
  name: string;
  /** The open items that it changes. */
  ids: string[];
}>;

export const tagName = text("The tag's name", { placeholder: "NAME" });

export const tagParams = {
  name: tagName,
  color: optional(text("The tag's colour in hex, such as 2563eb", { placeholder: "HEX" })),
  description: optional(text("What it is for")),
};

interface TagEdit {
  name: string;
  definitions: readonly TagDefinition[];
  ids?: string[];
  summary: string;
  outcome: string;
}

export function writeTags(
  input: WriteInput,
  context: Context,
  edit: (now: { revision: Revision; definitions: TagDefinition[]; tags: Tag[] }) => TagEdit,
): Promise<TagResult> {
  return runWrite(input, context, (revision) => {
    const old = readTags(context.planRoot);
    const { name, definitions, ids = [], summary, outcome } = edit({
      revision,
      definitions: old,
      tags: tagsOf(revision.plan, old),
    });
    revision.include(tagsChange(context.planRoot, definitions));
    return { facts: { name, ids }, summary, outcomes: [outcome] };
  });
}

/** The list with `entry` in the place of `old`, or else at its end. */
export function replacing<T>(list: readonly T[], old: T | undefined, entry: T): T[] {
  return old === undefined ? [...list, entry] : list.with(list.indexOf(old), entry);
}
