/** Reads the `issues.jsonl` of beads. */
import { isObject } from "../../base/json.ts";
import type { PriorityIcon } from "../../plan/format/vocabulary.ts";
import {
  comment,
  paragraphs,
  parseJson,
  section,
  type SourceFile,
  type SourceItem,
  type SourceProject,
} from "../source.ts";
import { asRecord, Entry, type States, statusWord } from "./entry.ts";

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
  const warnings: string[] = [];
  const passedOver = new Map<string, string[]>();
  const issues = new Map<string, Line>();
  for (const line of recordsOf(file)) {
    const { record } = line;
    const reason = reasonToPassOver(record);
    if (reason) {
      const id = String(record.id ?? record.key ?? line.name);
      passedOver.get(reason)?.push(id) ?? passedOver.set(reason, [id]);
      continue;
    }
    // A merge can leave two versions of one issue. With two titles, they are two issues.
    const key = JSON.stringify([record.id, record.title]);
    const other = issues.get(key);
    if (other) warnings.push(`${record.id} stands twice in the file; the later version was taken`);
    if (!other || !(changedAt(record) < changedAt(other.record))) issues.set(key, line);
  }
  for (const [reason, ids] of passedOver) warnings.push(`left out, ${reason}: ${ids.join(", ")}`);
  const items = [...issues.values()]
    .map(({ name, record }) => readIssue(new Entry(name, record), warnings));
  return { tool: "beads", items, tags: [], views: [], warnings };
}

/** `bd list --json` prints the same records as one array. */
function recordsOf({ name, text }: SourceFile): Line[] {
  if (text.trimStart().startsWith("[")) {
    return (parseJson({ name, text }) as unknown[]).map((value, index) => {
      const place = `${name}, record ${index + 1}`;
      return { name: place, record: asRecord(place, value) };
    });
  }
  return text.split(/\r\n?|\n/).flatMap((line, index) => {
    if (line.trim() === "") return [];
    const place = `${name}, line ${index + 1}`;
    return { name: place, record: asRecord(place, parseJson({ name: place, text: line })) };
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

function readIssue(issue: Entry, warnings: string[]): SourceItem {
  const id = issue.id();
  const warn = (message: string) => void warnings.push(`${id} ${message}`);
  issue.skip("_type", "content_hash", "dependency_count", "dependent_count", "comment_count");
  const comments = issue.entries("comments").map((entry) =>
    comment({
      author: entry.text("author"),
      time: entry.text("created_at"),
      text: entry.text("text"),
    })
  );
  const state = issue.state(STATES, warn);
  const deferral = issue.text("defer_until");
  issue.keep("Defer until", deferral);
  if (deferral && state === "todo") {
    warn(`is deferred until ${deferral}, which holds nothing back here; kept as text`);
  }
  return {
    id,
    title: issue.text("title") ?? "",
    state,
    priority: issue.priority(warn, (word) => PRIORITIES[Number(word.replace(/^p/i, ""))]),
    assignee: issue.text("assignee"),
    due: issue.text("due_at"),
    created: issue.text("created_at"),
    tags: issue.texts("labels"),
    ...readLinks(issue, warn),
    outcome: issue.text("close_reason"),
    text: paragraphs([
      issue.text("description"),
      section("Design", issue.text("design")),
      section("Acceptance criteria", issue.text("acceptance_criteria")),
      section("Notes", issue.text("notes")),
      section("Comments", paragraphs(comments)),
    ]),
    facts: issue.facts(),
  };
}

function readLinks(
  issue: Entry,
  warn: (message: string) => void,
): Pick<SourceItem, "dependsOn" | "parent"> {
  const dependsOn: string[] = [];
  let parent: string | undefined;
  for (const link of issue.entries("dependencies")) {
    const target = link.text("depends_on_id") ?? link.id();
    const type = statusWord(link.text("type") ?? link.text("dependency_type") ?? "blocks");
    if (type === "blocks") dependsOn.push(target);
    else if (type === "parent-child" && parent === undefined) parent = target;
    else {
      const holdsBack = CONDITIONAL_LINKS.includes(type);
      if (holdsBack) dependsOn.push(target);
      issue.keep("Link", `${type} ${target}`);
      warn(
        `has a ${type} link to ${target}; ${holdsBack ? "now a plain dependency" : "kept as text"}`,
      );
    }
  }
  return { dependsOn, parent };
}
