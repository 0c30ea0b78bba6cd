/**
 * The fields that an item can have. Reading, editing, merging, parameters, results, CSV and the
 * web panel all follow this table, so a new plain field is one more row.
 */
import type { ItemStatus, Words } from "../format/vocabulary.ts";

interface FieldRow {
  labels: Words;
  /** What each of its values is. */
  type: "text" | "date" | "status" | "id";
  /** One value; several on one line, with commas between; or several, each on its own line. */
  holds: "one" | "list" | "repeats";
  /** Set if a merge keeps the lines of both sides. Otherwise two values are a conflict. */
  keepsBoth?: true;
  /** Set if callers give it by name, as a flag or a parameter. Those are the tracking fields. */
  input?: FieldInput;
  /** Its column in a CSV export. */
  column?: string;
  /** Set if it is prose, which decides nothing, so that a quick reading can pass over it. */
  isProse?: true;
}

interface FieldInput {
  /** One value, as messages call it. */
  noun: string;
  description: string;
  /** Stands for the value in help. */
  placeholder: string;
}

// The published types lose whatever is spread, so each row states its own `type` and `holds`.
const REMARK = { keepsBoth: true, isProse: true } as const;

/** New fields enter an item in this order. */
export const ITEM_FIELDS = {
  location: {
    holds: "one",
    labels: { en: "Location", de: "Ort" },
    type: "text",
    isProse: true,
  },
  status: {
    holds: "one",
    labels: { en: "Status", de: "Status" },
    type: "status",
    input: { noun: "status", description: "Where the work stands", placeholder: "STATUS" },
  },
  assignee: {
    holds: "one",
    labels: { en: "Assignee", de: "Zuständig" },
    type: "text",
    input: { noun: "assignee", description: "Who works on it", placeholder: "NAME" },
    column: "assignee",
  },
  claimed: { holds: "one", labels: { en: "Claimed", de: "Übernommen" }, type: "text" },
  startedStep: {
    holds: "one",
    labels: { en: "Started step", de: "Begonnener Schritt" },
    type: "text",
  },
  due: {
    holds: "one",
    labels: { en: "Due", de: "Fällig" },
    type: "date",
    input: { noun: "due date", description: "YYYY-MM-DD, friday or +3d", placeholder: "DATE" },
    column: "due",
  },
  tags: {
    holds: "list",
    labels: { en: "Tags", de: "Tags" },
    type: "text",
    input: { noun: "tag", description: "Tag names", placeholder: "TAGS" },
    column: "tags",
  },
  dependsOn: {
    holds: "list",
    labels: { en: "Depends on", de: "Hängt ab von" },
    type: "id",
    input: { noun: "dependency", description: "IDs it waits for", placeholder: "IDS" },
    column: "depends_on",
  },
  parent: {
    holds: "one",
    labels: { en: "Parent", de: "Übergeordnet" },
    type: "id",
    input: { noun: "parent", description: "ID it is part of", placeholder: "ID" },
    column: "parent",
  },
  check: {
    holds: "list",
    labels: { en: "Check", de: "Prüfung" },
    type: "text",
    input: {
      noun: "check",
      description: "Pipeline steps that must pass",
      placeholder: "STEPS",
    },
  },
  expect: {
    holds: "one",
    labels: { en: "Expect", de: "Erwartet" },
    type: "text",
    input: { noun: "verdict", description: "Lowest verdict it accepts", placeholder: "VERDICT" },
  },
  droppedCheck: {
    holds: "list",
    labels: { en: "Dropped check", de: "Entfallene Prüfung" },
    type: "text",
  },
  defer: {
    holds: "one",
    labels: { en: "Deferred until", de: "Zurückgestellt bis" },
    type: "date",
    input: { noun: "deferral date", description: "Not ready before this day", placeholder: "DATE" },
    column: "deferred_until",
  },
  landing: {
    holds: "one",
    labels: { en: "Waits to land", de: "Wartet auf Merge" },
    type: "text",
    isProse: true,
  },
  formerly: { holds: "one", labels: { en: "Formerly", de: "Früher" }, type: "text" },
  source: {
    holds: "one",
    labels: { en: "Imported from", de: "Importiert aus" },
    type: "text",
    column: "imported_from",
  },
  archivedFrom: {
    holds: "one",
    labels: { en: "Archived from", de: "Archiviert aus" },
    type: "text",
    isProse: true,
  },
  note: { ...REMARK, type: "text", holds: "repeats", labels: { en: "Note", de: "Notiz" } },
  question: { ...REMARK, type: "text", holds: "repeats", labels: { en: "Asked", de: "Gefragt" } },
  answer: {
    ...REMARK,
    type: "text",
    holds: "repeats",
    labels: { en: "Answered", de: "Beantwortet" },
  },
  finished: {
    ...REMARK,
    type: "text",
    holds: "one",
    labels: { en: "Finished", de: "Abgeschlossen" },
  },
  done: { ...REMARK, type: "text", holds: "one", labels: { en: "Done", de: "Erledigt" } },
  removed: { ...REMARK, type: "text", holds: "one", labels: { en: "Removed", de: "Entfernt" } },
} as const satisfies Record<string, FieldRow>;

type Rows = typeof ITEM_FIELDS;
export type FieldKey = keyof Rows;
type KeysWith<Facts> = { [K in FieldKey]: Rows[K] extends Facts ? K : never }[FieldKey];

export type TrackingKey = KeysWith<{ input: FieldInput }>;
/** The fields whose values decide what stepwell does, as opposed to those it only shows. */
export type WorkKey = Exclude<FieldKey, KeysWith<{ isProse: true }>>;

export type FieldValue<K extends FieldKey> = Rows[K]["type"] extends "status" ? ItemStatus
  : Rows[K]["holds"] extends "one" ? string
  : readonly string[];

/** The fields that track work. In an edit, an absent one stays as it is; an empty one is cleared. */
export type Tracking = { [K in TrackingKey]?: FieldValue<K> };

export const FIELD_KEYS = Object.keys(ITEM_FIELDS) as FieldKey[];
export const TRACKING_KEYS: readonly TrackingKey[] = FIELD_KEYS.filter(isTrackingKey);

/** The fields that begin and end with a claim, beside the status and the assignee. */
export const CLAIM_KEYS: readonly FieldKey[] = ["claimed", "startedStep"];

export function fieldRow(key: FieldKey): FieldRow {
  return ITEM_FIELDS[key];
}

/** The value that takes the field out. */
export function emptyValue(key: FieldKey): string | readonly [] {
  const { type, holds } = fieldRow(key);
  return holds === "list" ? [] : type === "status" ? "todo" : "";
}

export function isTrackingKey(key: FieldKey): key is TrackingKey {
  return fieldRow(key).input !== undefined;
}

/** Questions and answers are notes under labels of their own. */
export function isNoteKey(key: string | undefined): key is "note" | "question" | "answer" {
  return key === "note" || key === "question" || key === "answer";
}

export function isWorkKey(key: FieldKey): key is WorkKey {
  return !fieldRow(key).isProse;
}

/** An object with one entry for each tracking field. */
export function byTrackingKey<T>(valueOf: (key: TrackingKey) => T): Record<TrackingKey, T> {
  return Object.fromEntries(TRACKING_KEYS.map((key) => [key, valueOf(key)])) as Record<
    TrackingKey,
    T
  >;
}
