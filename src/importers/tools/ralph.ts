/** Reads the `prd.json` that a Ralph loop works through. */
import { quote } from "../../base/error.ts";
import { isObject } from "../../base/json.ts";
import { type Note, warnAbout } from "../model/notes.ts";
import { putInOrder } from "../model/order.ts";
import {
  brokenSource,
  criteriaSection,
  type ItemState,
  paragraphs,
  section,
  type SourceItem,
  type SourceProject,
} from "../model/source.ts";
import { usualState } from "../model/words.ts";
import { Entry, factLines } from "./entry.ts";

export function isRalph(json: unknown): boolean {
  return isObject(json) && Array.isArray(json.userStories);
}

export function readRalph(name: string, json: unknown): SourceProject {
  if (!isRalph(json)) throw brokenSource(name, 'it has no "userStories" list, as Ralph writes');
  const file = new Entry(name, json);
  const notes: Note[] = [];
  const stories = file.entries("userStories").map((story) => readStory(story, notes))
    .sort((a, b) => a.turn - b.turn || 0);
  putInOrder(
    stories.map(({ item, turn }) => ({
      item,
      batch: turn < Infinity ? turn : undefined,
      isOptional: item.state === "blocked",
    })),
  );
  const branch = file.text("branchName");
  const project = file.text("project");
  file.keep("Project", project);
  return {
    tool: "ralph",
    name: branch ?? project,
    about: paragraphs([file.text("description"), factLines(file.facts())]),
    items: stories.map(({ item }) => item),
    notes,
  };
}

/**
 * Ralph copies `prd.json` to `archive/` when it starts another run. Of the copies of one run only
 * the first in `paths` counts, and beside a current run the archived ones offer no work.
 */
export function withoutStaleRuns(
  runs: readonly SourceProject[],
  paths: readonly string[],
): SourceProject[] {
  const isArchived = paths.map((path) => /\/archive\/[^/]+\/prd\.json$/.test(path));
  const seen = new Set<string>();
  return runs.flatMap((run, index) => {
    const key = JSON.stringify([run.name, run.items[0]?.title]);
    if (seen.has(key)) return [];
    seen.add(key);
    if (!isArchived[index] || !isArchived.includes(false)) return run;
    return {
      ...run,
      items: run.items.map((item) => ({ ...item, heldBecause: "its run is archived" })),
    };
  });
}

/** A story's `priority` is its turn, and no level. */
function readStory(story: Entry, notes: Note[]): { item: SourceItem; turn: number } {
  const id = story.id();
  const warn = warnAbout(notes, { id });
  const passes = story.text("passes")?.trim().toLowerCase() ?? "false";
  if (!/^(?:true|false)$/.test(passes)) {
    story.keep("Passes", passes);
    warn("guessed", `has "passes": ${passes}, so it stays open`);
  }
  const state = passes === "true" ? "done" : stateOfUnpassed(story);
  const priority = story.text("priority");
  const turn = Number(priority);
  if (priority !== undefined && Number.isNaN(turn)) {
    story.keep("Original priority", priority);
    warn("guessed", `has the priority ${quote(priority)}, which is no number, so it comes last`);
  }
  const item: SourceItem = {
    id,
    title: story.text("title") ?? "",
    state,
    tags: [],
    dependsOn: [...story.texts("dependsOn"), ...story.texts("dependencies")],
    text: paragraphs([
      story.text("description"),
      criteriaSection(story.texts("acceptanceCriteria"), state),
      section("Notes", story.text("notes")),
    ]),
    facts: story.facts(),
  };
  return { item, turn: Number.isNaN(turn) ? Infinity : turn };
}

/** Many loops add a field to pass a story over. Only `passes` can say that it is done. */
function stateOfUnpassed(story: Entry): ItemState {
  if (story.peek("skipped") === "true") return "dropped";
  if (story.peek("blocked") === "true") return "blocked";
  const status = story.text("status");
  story.keep("Original status", status);
  const state = usualState(status ?? "");
  return state === "dropped" || state === "blocked" ? state : "todo";
}
