/** Parameters that several operations share. */
import { jsonIn } from "../base/json.ts";
import { isName } from "../pipeline/layout.ts";
import {
  ITEM_STATUSES,
  LOCALES,
  PRIORITY_ICONS,
  type PriorityIcon,
  priorityWord,
  readItemStatus,
  readPriority,
  readStepStatus,
  STATUS_ICONS,
  type StatusIcon,
} from "../plan/format/vocabulary.ts";
import { PROOF_VERDICTS, type ProofVerdict } from "../plan/item/ending.ts";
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
  optionalCount,
  optionalText,
  type Param,
  type ParamOptions,
  several,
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
    aliases: PRIORITY_ICONS.map(priorityWord),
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
    hint:
      "An item is done once it is archived: use `stepwell done` or `stepwell archive` (tool backlog_done or archive_item).",
    placeholder: "STATUS",
  });
}

export const itemId = text("Item ID", { placeholder: "ID" });

export const heldId: Param<string | undefined> = optionalText("Default: the item you hold", "ID");

/** The IDs after the first, where a command takes several. */
export const moreIds: Param<string[] | undefined> = several(
  text("More IDs", { placeholder: "IDS", only: "cli" }),
);

export const you: Param<string | undefined> = optionalText("Default: your own name", "NAME");

export const locale = optional(choice("Language to write in", { values: LOCALES }));

export const detail = optional(
  choice("patch: only changes", { values: ["summary", "diff", "patch"] }),
);

/** Asks the MCP server to repeat the result as `structuredContent`. */
export const structured = withDefault(flag("", { only: "mcp" }), false);

export const pageParams = {
  limit: optionalCount("At most this many"),
  offset: optional(integer("Skip this many")),
};

/** What every write to the plan takes. */
export const writeParams = {
  dryRun: withDefault(flag("false writes"), true),
  detail,
  planId: optionalText("Apply this preview", "ID"),
};

/** Accepted everywhere, but left out of the tool's schema, which every agent pays for. */
export function unlisted<T>(param: Param<T>): Param<T> {
  return { ...param, hidden: true };
}

export const leanWriteParams = { ...writeParams, detail: unlisted(writeParams.detail) };

/** What a write takes that can call an item done. */
export const proofParams = {
  verify: flag("Make the proof first"),
  unverified: optionalText("Reason to skip the checks", "REASON"),
};

/** For a write that a shared plan otherwise refuses without its remote. */
export const offline = flag("Keep it in this clone of a shared plan");

export const commitParams = {
  commit: flag("Commit the plan's files"),
  commitMessage: optionalText("Subject of that commit", "TEXT"),
};

/** The same two as flags alone, for tools whose schema should stay small. */
export const commitFlags = {
  commit: { ...commitParams.commit, only: "cli" },
  commitMessage: { ...commitParams.commitMessage, only: "cli" },
} satisfies typeof commitParams;

/** As with any field, an empty value takes it out. */
export const expect: Param<ProofVerdict | "" | undefined> = optional({
  ...choice(ITEM_FIELDS.expect.input.description, {
    values: PROOF_VERDICTS,
    placeholder: "VERDICT",
  }),
  schema: choice("", { values: [...PROOF_VERDICTS, ""] }).schema,
});

type TrackingParams = { [K in TrackingKey]: Param<FieldValue<K> | undefined> };

export const trackingParams: TrackingParams & {
  append: Param<string | undefined>;
  criteria: Param<string[] | undefined>;
} = {
  ...byTrackingKey(trackingParam) as TrackingParams,
  expect,
  append: optional({
    ...text("Markdown to add to the body", { repeats: true, isLong: true }),
    coerce: joinedTexts,
  }),
  criteria: optional(list(text("Acceptance criteria to add", { flag: "criterion" }))),
};

export const tick: Param<string[] | undefined> = criterionNumbers(
  "Criteria to tick: numbers, or all",
);

export function criterionNumbers(description: string): Param<string[] | undefined> {
  return several(text(description, { placeholder: "NUMBERS" }));
}

/** Bullets go on as one list, and anything else starts a paragraph. */
function joinedTexts(value: unknown): unknown {
  const texts = [value].flat();
  if (!texts.every((text) => typeof text === "string" || typeof text === "number")) return value;
  const isBullet = (text: string) => /^[-*+] /.test(text);
  return texts.map(String).map((text, index, all) =>
    index === 0 ? text : `${isBullet(text) && isBullet(all[index - 1]!) ? "\n" : "\n\n"}${text}`
  ).join("");
}

function trackingParam(key: TrackingKey): Param {
  const { type, holds, input: { description, placeholder } } = ITEM_FIELDS[key];
  const value = type === "status" ? itemStatus(description) : text(description, { placeholder });
  return optional<unknown>(holds === "one" ? value : list(value, { commas: true }));
}

/** `--check` takes a command as well as the name of a step. The commas within a command are its own. */
export const checkParam: typeof trackingParams.check = {
  ...trackingParams.check,
  coerce(value) {
    if (value === undefined) return undefined;
    return [value].flat().flatMap((entry) => {
      if (typeof entry !== "string" || Array.isArray(jsonIn(entry))) {
        return trackingParams.check.coerce(entry);
      }
      const parts = entry.split(",");
      const at = parts.findIndex((part) => part.trim() !== "" && !isName(part.trim()));
      const entries = at < 0 ? parts : [...parts.slice(0, at), parts.slice(at).join(",")];
      return entries.map((part) => part.trim()).filter(Boolean);
    });
  },
};
