/** Reads the `issues.jsonl` of beads. */
import { addTo } from "../../base/groups.ts";
import { isObject } from "../../base/json.ts";
import type { PriorityIcon } from "../../plan/format/vocabulary.ts";
import { type Note, type Warn, warnAbout, warnInto } from "../model/notes.ts";
import {
  criteriaSection,
  jsonOf,
  paragraphs,
  section,
  type SourceFile,
  type SourceItem,
  type SourceProject,
} from "../model/source.ts";
import { usualState } from "../model/words.ts";
import { asRecord, Entry, factLines, type States, statusWord } from "./entry.ts";

const STATES: States = {
  open: "todo",
  "in-progress": "doing",
  hooked: ["doing"],
  blocked: "blocked",
  deferred: ["blocked"],
  pinned: ["blocked"],
  closed: "done",
};
const PRIORITIES: readonly PriorityIcon[] = ["🔴", "🟠", "🟡", "🟢", "🟢"];
/** What agents exchange through beads, as opposed to work. */
const MACHINERY = ["message", "molecule", "gate", "event"];
/** These hold work back like `blocks`, under conditions that a plan cannot express. */
const CONDITIONAL_LINKS = ["conditional-blocks", "waits-for"];

type Line = { name: string; record: Record<string, unknown> };

/** Whether this could be one issue. */
export function isBead(json: unknown): boolean {
  return isObject(json) && ("_type" in json || (typeof json.id === "string" && "title" in json));
}

export function readBeads(file: SourceFile): SourceProject {
  const notes: Note[] = [];
  const warn = warnInto(notes);
  const memories: string[] = [];
  /** The records that are left out and hold nothing back. */
  const settled = new Set<unknown>();
  const passedOver = new Map<string, string[]>();
  const issues = new Map<string, Line>();
  for (const line of recordsOf(file)) {
    const { record } = line;
    if (record._type === "memory" && record.value) {
      const memory = new Entry(line.name, record);
      memory.skip("_type");
      const title = `Memory: ${memory.text("key") ?? memories.length + 1}`;
      memories.push(paragraphs([title, memory.text("value"), factLines(memory.facts())]));
      continue;
    }
    const reason = reasonToPassOver(record);
    if (reason) {
      if (record.status === "tombstone" || record.status === "closed") settled.add(record.id);
      const id = String(record.id ?? record.key ?? line.name);
      addTo(passedOver, reason, id);
      continue;
    }
    // A merge can leave two versions of one issue. With two titles, they are two issues.
    const key = JSON.stringify([record.id, record.title]);
    const other = issues.get(key);
    if (other) warn("source", `${record.id} stands twice in the file; the later version was taken`);
    if (!other || !(changedAt(record) < changedAt(other.record))) issues.set(key, line);
  }
  for (const [reason, ids] of passedOver) warn("leftOut", `left out, ${reason}: ${ids.join(", ")}`);
  if (memories.length > 0) {
    warn("keptAsText", `the memories (${memories.length}) are quoted in PROGRESS.md`);
  }
  const items = [...issues.values()]
    .map(({ name, record }) => readIssue(new Entry(name, record), { notes, settled }));
  return { tool: "beads", about: paragraphs(memories), items, notes };
}

/** `bd list --json` prints the same records as one array. */
function recordsOf({ name, text }: SourceFile): Line[] {
  const at = (place: string, value: unknown) => ({ name: place, record: asRecord(place, value) });
  if (text.trimStart().startsWith("[")) {
    return (jsonOf({ name, text }) as unknown[])
      .map((value, index) => at(`${name}, record ${index + 1}`, value));
  }
  return text.split(/\r\n?|\n/).flatMap((line, index) => {
    const place = `${name}, line ${index + 1}`;
    return line.trim() === "" ? [] : at(place, jsonOf({ name: place, text: line }));
  });
}

function reasonToPassOver(record: Record<string, unknown>): string | undefined {
  if (record.status === "tombstone") return "as deleted";
  const isWork = (record._type ?? "issue") === "issue" && !record.ephemeral &&
    !record.is_template && !MACHINERY.includes(String(record.issue_type));
  return isWork ? undefined : "as no ordinary work";
}

function changedAt(record: Record<string, unknown>): number {
  return Date.parse(String(record.updated_at));
}

function readIssue(
  issue: Entry,
  { notes, settled }: { notes: Note[]; settled: ReadonlySet<unknown> },
): SourceItem {
  const id = issue.id();
  const warn = warnAbout(notes, { id });
  issue.skip("_type", "content_hash", "dependency_count", "dependent_count", "comment_count");
  const comments = issue.entries("comments").map((entry) => ({
    author: entry.text("author"),
    time: entry.text("created_at"),
    text: entry.text("text"),
  }));
  const own = issue.state(STATES, warn, "blocked");
  const outcome = issue.text("close_reason");
  const state = own === "done" && saysDropped(outcome ?? "") ? "dropped" : own;
  return {
    id,
    title: issue.text("title") ?? "",
    state,
    heldBecause: issue.peek("pinned") === "true" ? "it is pinned" : undefined,
    priority: issue.priority(warn, (word) => PRIORITIES[Number(word.replace(/^p/i, ""))]),
    assignee: issue.text("assignee"),
    due: issue.text("due_at"),
    defer: issue.text("defer_until"),
    created: issue.text("created_at"),
    finished: issue.text("closed_at"),
    tags: issue.texts("labels"),
    ...readLinks(issue, { warn, settled }),
    outcome,
    text: paragraphs([
      issue.text("description"),
      section("Design", issue.text("design")),
      criteriaSection(issue.texts("acceptance_criteria"), state),
      section("Notes", issue.text("notes")),
    ]),
    comments,
    facts: issue.facts(),
  };
}

/** "Won't fix: too dear" and "Duplicate of bd-3" do; "Invalid input is refused now" does not. */
function saysDropped(reason: string): boolean {
  return usualState(reason.split(/[:;,.(]|\s(?:of|by|[-–—])\s/)[0]!) === "dropped";
}

function readLinks(
  issue: Entry,
  { warn, settled }: { warn: Warn; settled: ReadonlySet<unknown> },
): Pick<SourceItem, "dependsOn" | "parent"> {
  const dependsOn: string[] = [];
  let parent: string | undefined;
  for (const link of issue.entries("dependencies")) {
    const target = link.text("depends_on_id") ?? link.id();
    const type = statusWord(link.text("type") ?? link.text("dependency_type") ?? "blocks");
    if (settled.has(target)) {
      issue.keep("Link", `${type} ${target}`);
      warn(
        "keptAsText",
        `has a ${type} link to ${target}, which is closed or deleted and left out`,
      );
    } else if (type === "blocks") dependsOn.push(target);
    else if (type === "parent-child" && parent === undefined) parent = target;
    else {
      const holdsBack = CONDITIONAL_LINKS.includes(type);
      if (holdsBack) dependsOn.push(target);
      issue.keep("Link", `${type} ${target}`);
      warn(
        holdsBack ? "converted" : "keptAsText",
        `has a ${type} link to ${target}; ${holdsBack ? "now a plain dependency" : "kept as text"}`,
      );
    }
  }
  return { dependsOn, parent };
}
