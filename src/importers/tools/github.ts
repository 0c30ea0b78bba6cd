/** Reads the issues that `gh issue list --json …` prints, or the one of `gh issue view`. */
import { quote } from "../../base/error.ts";
import { isObject } from "../../base/json.ts";
import { scanFragment } from "../../markdown/lines.ts";
import { milestoneNote, type Note, type Warn, warnAbout, warnInto } from "../model/notes.ts";
import {
  brokenSource,
  itemsById,
  type ItemState,
  linesOf,
  paragraphs,
  type SourceItem,
  type SourceProject,
  type SourceTag,
  type SourceView,
} from "../model/source.ts";
import { usualPriority, usualState } from "../model/words.ts";
import { asRecord, Entry, factLines } from "./entry.ts";

const COMMAND = "gh issue list --state all --limit 5000 --json number,title,body,state," +
  "stateReason,url,labels,assignees,milestone,comments,author,createdAt,closedAt";
/** How many issues gh lists unless it is given a limit. */
const DEFAULT_LIMIT = 30;
const ISSUE_URL = /^https?:\/\/[^/]+\/([^/]+\/[^/]+)\/(?:issues|pull)\/(\d+)$/;
const BOOKKEEPING = ["id", "reactionGroups", "subIssuesSummary", "isPinned"];

/** What the issues of one file share. */
interface Shared {
  repository: string | undefined;
  ids: ReadonlySet<string>;
  tags: Map<string, SourceTag>;
  views: Map<string, SourceView>;
  /** Links that an issue states for another: its sub-issues, and those that it blocks. */
  children: Map<string, string>;
  blocked: [blocked: string, by: string][];
  notes: Note[];
}

export function isGitHub(json: unknown): boolean {
  const [first] = [json].flat();
  return isObject(first) && ("number" in first || ISSUE_URL.test(String(first.url)));
}

/** One project for each repository. */
export function readGitHub(name: string, json: unknown): SourceProject[] {
  const byRepository = new Map<string | undefined, Map<string, Entry>>();
  const given = [json].flat() as object[];
  given.forEach((value, index) => {
    const place = `${name}, issue ${index + 1}`;
    const record = asRecord(place, value);
    if ("html_url" in record) {
      throw brokenSource(name, "it comes from GitHub's REST API", `Run: ${COMMAND}`);
    }
    const [, repository, inUrl] = ISSUE_URL.exec(String(record.url)) ?? [];
    const number = record.number ?? inUrl;
    const lacking = /^\d+$/.test(String(number)) ? !("title" in record) && "title" : "number";
    if (lacking) throw brokenSource(place, `it has no ${lacking}`, `Run: ${COMMAND}`);
    const issues = byRepository.get(repository) ?? new Map<string, Entry>();
    byRepository.set(repository, issues.set(`#${number}`, new Entry(place, record)));
  });
  const projects = [...byRepository].map(([repository, issues]) => projectOf(repository, issues));
  const warn = warnInto(projects[0]?.notes ?? []);
  const [first] = given;
  const unasked = ["state", "body", "url", "labels", "assignees", "milestone", "comments"]
    .filter((field) => first && !(field in first) && !(field === "state" && "closed" in first));
  if (unasked.length > 0) {
    const open = unasked.includes("state") ? ", so all count as open" : "";
    warn("leftOut", `the issues came without ${unasked.join(", ")}${open}; add that to --json`);
  }
  const lacksReason = (issue: object) =>
    "state" in issue && issue.state === "CLOSED" && !("stateReason" in issue);
  if (given.some(lacksReason)) {
    warn(
      "leftOut",
      "the issues came without stateReason, so those closed as not planned count as done",
    );
  }
  if (given.length === DEFAULT_LIMIT) {
    warn("leftOut", `gh stops at ${DEFAULT_LIMIT} issues; if there are more, give it --limit`);
  }
  return projects;
}

function projectOf(repository: string | undefined, issues: Map<string, Entry>): SourceProject {
  const shared: Shared = {
    repository,
    ids: new Set(issues.keys()),
    tags: new Map(),
    views: new Map(),
    children: new Map(),
    blocked: [],
    notes: [],
  };
  // gh lists the newest first.
  const items = [...issues].sort(([a], [b]) => Number(a.slice(1)) - Number(b.slice(1)))
    .map(([id, issue]) => readIssue(id, issue, shared));
  const byId = itemsById(items);
  for (const item of items) item.parent ??= shared.children.get(item.id);
  for (const [id, by] of shared.blocked) byId.get(id)?.dependsOn.push(by);
  const [tags, views] = [[...shared.tags.values()], [...shared.views.values()]];
  const notes = [...shared.notes, ...views.map(milestoneNote)];
  return { tool: "github", id: repository, name: repository, items, tags, views, notes };
}

function readIssue(id: string, issue: Entry, shared: Shared): SourceItem {
  const warn = warnAbout(shared.notes, { id });
  issue.skip("number", ...BOOKKEEPING);
  issue.keep("Issue", issue.text("url"));
  if (issue.peek("author")) issue.keep("Author", authorOf(issue));
  issue.keep("Type", issue.entry("issueType").text("name"));
  const logins = issue.entries("assignees").flatMap((user) => user.text("login") ?? []);
  const assignee = issue.assignee(logins, warn);
  const labels = issue.entries("labels").map((label) => readLabel(label, shared));
  readMilestone(id, issue, shared);
  const columns = [
    ...issue.entries("projectItems").map((item) =>
      [item.text("title"), item.entry("status")] as const
    ),
    ...issue.entries("projectCards")
      .map((card) => [card.entry("project").text("name"), card.entry("column")] as const),
  ].flatMap(([board, column]) => {
    const name = column.text("name");
    issue.keep("Board", [board, name].filter(Boolean).join(": "));
    return name ?? [];
  });
  const pulls = issue.entries("closedByPullRequestsReferences").map((pull) => pull.text("url"));
  issue.keep("Pull requests", pulls.join(", "));
  return {
    id,
    title: issue.text("title") ?? "",
    state: stateOf(issue, { words: [...labels, ...columns], warn }),
    priority: labels.map(usualPriority).find(Boolean),
    assignee,
    created: issue.text("createdAt"),
    finished: issue.text("closedAt"),
    tags: labels,
    ...readLinks(id, issue, shared),
    text: withLowHeadings(issue.text("body") ?? ""),
    comments: issue.entries("comments").map((comment) => ({
      author: authorOf(comment),
      time: comment.text("createdAt"),
      text: comment.text("body"),
    })),
    facts: issue.facts(),
  };
}

/** GitHub knows only open and closed. Labels and a board's columns say the rest. */
function stateOf(
  issue: Entry,
  { words, warn }: { words: readonly string[]; warn: Warn },
): ItemState {
  const closed = issue.text("closed") === "true";
  const state = issue.text("state") ?? (closed ? "closed" : "open");
  const reason = issue.text("stateReason");
  const said = words.map((word) => usualState(word.replace(/^(?:status|state)\W+/i, "")));
  if (usualState(state) !== "done") {
    if (said.includes("dropped")) {
      warn(
        "heldBack",
        `is blocked: it is open, but marked ${quote(words[said.indexOf("dropped")])}`,
      );
      return "blocked";
    }
    return (["blocked", "review", "doing"] as const).find((known) => said.includes(known)) ??
      "todo";
  }
  const isDropped = usualState(reason ?? "") === "dropped";
  if (isDropped) issue.keep("Closed as", reason!.toLowerCase().replace("_", " "));
  return isDropped || said.includes("dropped") ? "dropped" : "done";
}

/** gh gives a deleted account no login, or `app/` alone. GitHub shows it as ghost. */
function authorOf(record: Entry): string {
  return record.entry("author").text("login")?.replace(/^app\/$/, "") || "ghost";
}

/** Inside an item, headings start at the fourth level. */
function withLowHeadings(body: string): string {
  return scanFragment(linesOf(body), "")
    .map(({ text, kind }) => kind === "hidden" ? text : text.replace(/^#{1,3}(?=[ \t])/, "####"))
    .join("\n");
}

function readLabel(label: Entry, { tags }: Shared): string {
  const name = label.id("name");
  const color = label.text("color");
  tags.set(name, { name, color: color && `#${color}`, description: label.text("description") });
  return name;
}

/** A milestone becomes a view, and a line on each of its issues. */
function readMilestone(id: string, issue: Entry, { views }: Shared): void {
  const milestone = issue.entry("milestone");
  const name = milestone.text("title");
  if (name === undefined) return;
  milestone.skip("number");
  const description = paragraphs([milestone.text("description"), factLines(milestone.facts())]);
  if (!views.has(name)) views.set(name, { name, description, nodes: [] });
  views.get(name)!.nodes.push({ id });
  issue.keep("Milestone", name);
}

function readLinks(
  id: string,
  issue: Entry,
  shared: Shared,
): Pick<SourceItem, "dependsOn" | "parent"> {
  /** A closed issue that the file lacks holds nothing back, so a link to it is only text. */
  const targetOf = (label: string, other: Entry): string[] => {
    const [, repository = shared.repository] = ISSUE_URL.exec(other.text("url") ?? "") ?? [];
    const number = other.text("number");
    if (number === undefined) return [];
    const isForeign = shared.repository !== undefined && repository !== shared.repository;
    const target = `${isForeign ? repository : ""}#${number}`;
    if (shared.ids.has(target) || other.text("state") !== "CLOSED") return [target];
    issue.keep(label, `${target} (closed)`);
    return [];
  };
  const listed = (key: string, label: string) =>
    issue.entry(key).entries("nodes").flatMap((other) => targetOf(label, other));
  for (const child of listed("subIssues", "Sub-issue")) shared.children.set(child, id);
  for (const other of listed("blocking", "Blocks")) shared.blocked.push([other, id]);
  return {
    dependsOn: listed("blockedBy", "Was blocked by"),
    parent: targetOf("Part of", issue.entry("parent"))[0],
  };
}
