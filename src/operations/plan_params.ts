/** Parameters that several operations share. */
import {
  ITEM_STATUSES,
  LOCALES,
  PRIORITIES,
  PRIORITY_ICONS,
  type PriorityIcon,
  readItemStatus,
  readPriority,
  readStepStatus,
  STATUS_ICONS,
  type StatusIcon,
} from "../plan/format/vocabulary.ts";
import {
  byTrackingKey,
  type FieldValue,
  ITEM_FIELDS,
  type TrackingKey,
} from "../plan/item/field_table.ts";
import {
  choice,
  flag,
  integer,
  list,
  optional,
  type Param,
  type ParamOptions,
  text,
  withDefault,
} from "./params.ts";

type Extra<T> = ParamOptions & { also?: readonly T[] };

export function priority<const T extends string = never>(
  description: string,
  { also = [], ...options }: Extra<T> = {},
): Param<PriorityIcon | NoInfer<T>> {
  return choice<PriorityIcon | T>(description, {
    placeholder: "PRIORITY",
    ...options,
    values: [...PRIORITY_ICONS, ...also],
    aliases: PRIORITY_ICONS.map((icon) => PRIORITIES[icon].words[0]),
    read: readPriority,
  });
}

export function stepStatus<const T extends string = never>(
  description: string,
  { also = [], ...options }: Extra<T> = {},
): Param<StatusIcon | NoInfer<T>> {
  return choice<StatusIcon | T>(description, {
    placeholder: "STATUS",
    ...options,
    values: [...STATUS_ICONS, ...also],
    aliases: ["open", "running", "done", "blocked"],
    read: readStepStatus,
  });
}

export function itemStatus(description: string): Param<typeof ITEM_STATUSES[number]> {
  return choice(description, {
    values: ITEM_STATUSES,
    read: readItemStatus,
    hint: "An item is done once it is archived: use `stepwell archive` (tool archive_item).",
    placeholder: "STATUS",
  });
}

export const itemId = text("Item ID", { placeholder: "ID" });

export const locale = optional(choice("Language to write in", { values: LOCALES }));

export const detail = optional(
  choice("patch: changed lines only", { values: ["summary", "diff", "patch"] }),
);

/** Asks the MCP server to repeat the result as `structuredContent`. */
export const structured = withDefault(flag("", { only: "mcp" }), false);

export const pageParams = {
  limit: optional(integer("At most this many", { minimum: 1 })),
  offset: optional(integer("Skip this many")),
};

/** What every write to the plan takes. */
export const writeParams = {
  dryRun: withDefault(flag("false writes"), true),
  detail,
  planId: optional(text("Apply only this preview", { placeholder: "ID" })),
};

/** What a write takes that can call an item done. */
export const proofParams = {
  verify: flag("Run the item's checks first"),
  unverified: optional(text("Reason to finish without passing checks", { placeholder: "REASON" })),
};

export const commitParams = {
  commit: flag("Commit the plan's files"),
  commitMessage: optional(text("Subject of that commit", { placeholder: "TEXT" })),
};

/** The same two as flags alone, for tools whose schema should stay small. */
export const commitFlags = {
  commit: { ...commitParams.commit, only: "cli" },
  commitMessage: { ...commitParams.commitMessage, only: "cli" },
} satisfies typeof commitParams;

type TrackingParams = { [K in TrackingKey]: Param<FieldValue<K> | undefined> };

export const trackingParams: TrackingParams & { append: Param<string | undefined> } = {
  ...byTrackingKey(trackingParam) as TrackingParams,
  append: optional(text("Markdown to add to the body")),
};

function trackingParam(key: TrackingKey): Param {
  const { type, holds, input: { description, placeholder } } = ITEM_FIELDS[key];
  const value = type === "status" ? itemStatus(description) : text(description, { placeholder });
  return optional<unknown>(holds === "one" ? value : list(value, { commas: true }));
}
