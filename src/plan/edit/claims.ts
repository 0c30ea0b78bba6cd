/** Takes an item for one worker, and gives it back. */
import { StepwellError } from "../../base/error.ts";
import { localDate } from "../format/dates.ts";
import { BACKLOG, PROGRESS } from "../format/paths.ts";
import { fold } from "../format/vocabulary.ts";
import type { Item } from "../item/item.ts";
import type { Plan } from "../plan.ts";
import { readProgress } from "../progress/progress.ts";
import {
  type Elsewhere,
  isTaken,
  type ItemStep,
  type Obstacle,
  Readiness,
} from "../query/readiness.ts";
import { requiredTitle } from "./caller_text.ts";
import { setField, setTracking } from "./item_fields.ts";
import type { Revision } from "./revision.ts";

export interface ClaimRequest {
  assignee: string;
  /** By default the best ready item. */
  id?: string;
}

export interface Claimed {
  item: Item;
  /** Why it was chosen, unless it was named. */
  reason?: string;
  step?: ItemStep;
}

const TALLY_WORDS: Record<Obstacle["kind"], string> = {
  finished: "finished already",
  claimed: "claimed",
  started: "in progress",
  blocked: "blocked",
  waiting: "waiting for others",
};

export function claimItem(
  revision: Revision,
  request: ClaimRequest,
  elsewhere: Elsewhere,
): Claimed {
  const assignee = requiredTitle("assignee", request.assignee);
  const plan = currentPlan(revision);
  const readiness = new Readiness(plan, { today: localDate(revision.now), elsewhere });
  const obstacleOf = (item: Item): Obstacle | undefined => {
    const isOthers = item.assignee && fold(item.assignee) !== fold(assignee) &&
      !elsewhere.released.has(item);
    return readiness.obstacleOf(item) ??
      (isOthers ? { kind: "claimed", text: `is assigned to ${item.assignee}` } : undefined);
  };

  const chosen: Claimed | undefined = request.id === undefined
    ? readiness.ranked().find(({ item }) => !obstacleOf(item))
    : { item: revision.items.get(request.id) };
  if (!chosen) throw nothingReady([...plan.items.values()].map((item) => obstacleOf(item)!));
  const { id } = chosen.item;
  const obstacle = obstacleOf(chosen.item);
  // Work that was begun in nobody's name is there for the asking.
  if (obstacle && obstacle.kind !== "started") throw notClaimable(id, obstacle);

  const assigned = setTracking(revision, chosen.item, { status: "doing", assignee });
  const item = setField(revision, assigned, { key: "claimed", value: revision.now.toISOString() });
  revision.items.requestStamp();
  revision.file(BACKLOG, `claim ${id}`);
  return { ...chosen, item, step: readiness.stepOf(id) };
}

/** Gives the item as it was while claimed. With `assignee`, only that one's claim is released. */
export function releaseItem(
  revision: Revision,
  { id, assignee }: { id: string; assignee?: string },
  elsewhere: Elsewhere,
): Item {
  const item = revision.items.get(id);
  if (!isTaken(item) && !item.assignee) {
    const there = elsewhere.taken.get(id);
    throw new StepwellError("NOT_CLAIMED", `${id} ${there?.text ?? "is not claimed"}`, {
      hint: there?.kind === "claimed"
        ? "Release it there: give that folder as the root."
        : "`stepwell status` lists the claims.",
    });
  }
  if (assignee && item.assignee && fold(assignee) !== fold(item.assignee)) {
    throw new StepwellError("ALREADY_CLAIMED", `${id} is claimed by ${item.assignee}`, {
      hint: "To release it all the same, leave the assignee out.",
    });
  }
  setTracking(revision, item, {
    status: item.status === "blocked" ? undefined : "todo",
    assignee: "",
  });
  revision.items.requestStamp();
  revision.file(BACKLOG, `release ${id}`);
  return item;
}

/** The items and steps as earlier planners of this revision have left them. */
function currentPlan(revision: Revision): Pick<Plan, "items" | "progress"> {
  const items = new Map(revision.plan.items);
  for (const id of revision.retiredIds) items.delete(id);
  for (const { item: { id } } of revision.items.written()) items.set(id, revision.items.get(id));
  const progress = revision.hasTouched(PROGRESS)
    ? readProgress(revision.file(PROGRESS).lines)
    : revision.plan.progress;
  return { items, progress };
}

function nothingReady(obstacles: readonly Obstacle[]): StepwellError {
  const counts: Partial<Record<Obstacle["kind"], number>> = {};
  for (const { kind } of obstacles) counts[kind] = (counts[kind] ?? 0) + 1;
  const tally = Object.entries(counts)
    .map(([kind, count]) => `${count} ${TALLY_WORDS[kind as Obstacle["kind"]]}`).join(", ");
  return new StepwellError("NOTHING_READY", `nothing is ready: ${tally || "no item is open"}`, {
    hint: tally
      ? "`stepwell status` lists the claims, and `stepwell graph` what waits for what."
      : "`stepwell add` adds one.",
    data: counts,
  });
}

function notClaimable(id: string, { kind, text }: Obstacle): StepwellError {
  const isClaimed = kind === "claimed";
  return new StepwellError(isClaimed ? "ALREADY_CLAIMED" : "NOT_READY", `${id} ${text}`, {
    hint: "Leave the ID out to take the best ready item" +
      (isClaimed ? `; \`stepwell release ${id}\` frees this one.` : "."),
  });
}
