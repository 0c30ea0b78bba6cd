/** Takes an item for one worker, and finds the one that a worker holds. */
import { StepwellError } from "../../base/error.ts";
import { localDate } from "../format/dates.ts";
import { fold } from "../format/vocabulary.ts";
import type { Item } from "../item/item.ts";
import { readLanding } from "../item/landing.ts";
import type { Holder, Obstacle, State } from "../item/state.ts";
import type { ItemStep } from "../progress/item_steps.ts";
import { inheritedChecks } from "../query/family.ts";
import { type ItemFilter, matcherFor } from "../query/filter.ts";
import type { Elsewhere, Readiness } from "../query/readiness.ts";
import { requiredTitle } from "./caller_text.ts";
import { currentPlan, readinessIn } from "./current_plan.ts";
import { setField, setTracking } from "./item_fields.ts";
import type { Revision } from "./revision.ts";
import { updateProgress } from "./update_progress.ts";

/** Someone who works on the plan. */
export interface Actor {
  /** Signs notes, and counts for an item that is assigned by name alone. */
  name: string;
  /** The name under which items are held, which may also say where. */
  assignee: string;
}

/** The actor, unless a name is given. */
export function actorNamed(given: string | undefined, actor: Actor): Actor {
  const name = given?.trim();
  return name ? { name, assignee: name } : actor;
}

export interface ClaimRequest {
  actor: Actor;
  /** By default the best ready item. */
  id?: string;
  /** Narrows the choice of the best ready item. */
  filter?: ItemFilter;
  /** Whether an item that the actor is at work on comes before a new one. */
  resumes?: boolean;
  /** Takes a named item although what it depends on still waits to land. */
  force?: boolean;
}

export interface Claimed {
  item: Item;
  state: State;
  /** Why it was chosen, unless it was named. */
  reason?: string;
  step?: ItemStep;
  /** Set if the actor held it already, so that nothing had to change. */
  resumed?: Holder;
  /** The branches with the code that it depends on, which the trunk lacks so far. */
  buildOn?: string[];
  /** The states as they were before the claim. */
  readiness: Readiness;
}

const TALLY_WORDS: Record<Obstacle["kind"], string> = {
  finished: "finished already",
  claimed: "claimed",
  started: "in progress",
  delivered: "with only finished steps",
  blocked: "blocked",
  suggested: "only suggested",
  deferred: "deferred",
  waiting: "waiting for others",
};

export function claimItem(
  revision: Revision,
  request: ClaimRequest,
  elsewhere: Elsewhere,
  readiness: Readiness = readinessIn(revision, elsewhere),
): Claimed {
  const { actor } = request;
  const assignee = requiredTitle("assignee", actor.assignee);
  const named = request.id ? revision.items.get(request.id) : undefined;
  const held = named
    ? [{ item: named, ...readiness.stateOf(named) }].find(({ holder }) => isHeldBy(actor, holder))
    : request.resumes && heldBy(actor, readiness).find(({ state }) => state === "doing");
  if (held) {
    const { item, state, holder } = held;
    return { item, state, step: readiness.stepOf(item.id), resumed: holder, readiness };
  }

  const below = named ? readiness.branchesBelow(named) : [];
  if (below.length > 0 && !request.force) throw notLandedYet(named!, below, readiness);
  const stacked = readiness.onTopOf(...below);
  const obstacleOf = (item: Item): Obstacle | undefined => {
    const { obstacle } = stacked.stateOf(item);
    // Work that was begun in nobody's name is there for the asking.
    const isFree = !obstacle ||
      (named && (obstacle.kind === "started" || obstacle.kind === "delivered"));
    if (!isFree) return obstacle;
    const isOthers = item.assignee && !isHeldBy(actor, item) && !elsewhere.released.has(item);
    return isOthers ? { kind: "claimed", text: `is assigned to ${item.assignee}` } : undefined;
  };
  const passes = matcherFor({ ...request.filter, anyDepth: true }, readiness);
  const isWanted = (item: Item) => passes({ item, isArchived: false });
  const chosen: { item: Item; reason?: string } | undefined = named
    ? { item: named }
    : readiness.ranked().find(({ item }) => isWanted(item) && !obstacleOf(item));
  if (!chosen) {
    const all = [...currentPlan(revision).items.values()];
    const wanted = all.filter(isWanted);
    throw nothingReady(wanted.map((item) => obstacleOf(item)!), all.length - wanted.length);
  }
  const { id } = chosen.item;
  const obstacle = obstacleOf(chosen.item);
  if (obstacle) throw notClaimable(id, obstacle, readiness.stateOf(chosen.item).holder);

  // From here on the check is its own, so that `done`, the archive and `verify` all see it.
  const inherited = inheritedChecks(chosen.item, readiness.dependencies);
  const assigned = setTracking(revision, revision.items.get(id), {
    status: "doing",
    assignee,
    check: inherited,
  });
  const item = setField(revision, assigned, { key: "claimed", value: revision.now.toISOString() });
  revision.items.record(`claim ${id}`);
  revision.claimedIds.push(id);
  const buildOn = below.length > 0 ? below : undefined;
  return { ...chosen, item, buildOn, state: "doing", step: readiness.stepOf(id), readiness };
}

/** Claims an item or finds the one that is held, and sets its step running. */
export function startItem(
  revision: Revision,
  request: ClaimRequest,
  elsewhere: Elsewhere,
): Claimed {
  const readiness = readinessIn(revision, elsewhere);
  const before = request.id ? heldBy(request.actor, readiness) : [];
  const claimed = claimItem(revision, { ...request, resumes: true }, elsewhere, readiness);
  const { step, state, resumed } = claimed;
  const other = !resumed && before.find(({ state }) => state === "doing");
  if (other) {
    revision.warnings.push(`You also hold ${other.item.id}, so note and done now need an ID.`);
  }
  if (step?.row.status === "⬜" && state === "doing" && !resumed?.worktree) {
    updateProgress(revision, { phase: step.phase.name, steps: [step.row.step], status: "🔄" });
    claimed.item = setField(revision, claimed.item, { key: "startedStep", value: step.row.step });
  }
  if (resumed) warnOfDelay(revision, claimed.item);
  return claimed;
}

/** A held item comes back on every call, even one that has since been put off. */
function warnOfDelay(revision: Revision, item: Item): void {
  const today = localDate(revision.now);
  const awaited = item.dependsOn.filter((id) => {
    const [other] = revision.items.all(id);
    return other?.open && !readLanding(other);
  });
  const until = item.get("defer") ?? today;
  const delay = awaited.length > 0
    ? `cannot be finished before ${awaited.slice(0, 5).join(", ")}`
    : until > today && `is deferred until ${until}`;
  if (!delay) return;
  revision.warnings.push(`${item.id} ${delay}. To take other work meanwhile, release it.`);
}

/** What the actor holds, the latest claim first. */
function heldBy(actor: Actor, readiness: Readiness): ReturnType<Readiness["held"]> {
  const time = ({ claimed }: Holder) => Date.parse(claimed ?? "") || 0;
  return readiness.held().filter(({ holder }) => isHeldBy(actor, holder))
    .sort((a, b) => time(b.holder) - time(a.holder));
}

export function isHeldBy({ name, assignee }: Actor, holder: Holder | undefined): boolean {
  const held = fold(holder?.assignee ?? "");
  return held === fold(assignee) || (held === fold(name) && !holder?.worktree);
}

/** The one item that a command without an ID means. */
export function ownItem(revision: Revision, actor: Actor, elsewhere: Elsewhere): Item {
  const readiness = readinessIn(revision, elsewhere);
  const own = heldBy(actor, readiness);
  const doing = own.filter(({ state }) => state === "doing");
  const [meant, ...more] = doing.length > 0 ? doing : own;
  if (meant && more.length === 0) return meant.item;
  const names = (meant ? own : readiness.held()).slice(0, 5)
    .map(({ item, holder }) => meant ? item.id : `${item.id} by ${holder.assignee ?? "nobody"}`)
    .join(", ");
  throw new StepwellError(
    "NOT_CLAIMED",
    `${actor.assignee} holds ${meant ? `several items: ${names}` : "no item"}`,
    {
      hint: `Give the item's ID.${!meant && names ? ` Held are ${names}.` : ""}`,
    },
  );
}

function nothingReady(obstacles: readonly Obstacle[], filteredOut: number): StepwellError {
  const counts: Partial<Record<Obstacle["kind"], number>> = {};
  for (const { kind } of obstacles) counts[kind] = (counts[kind] ?? 0) + 1;
  const tally = Object.entries(counts)
    .map(([kind, count]) => `${count} ${TALLY_WORDS[kind as Obstacle["kind"]]}`)
    .concat(filteredOut > 0 ? [`${filteredOut} outside the filters`] : []).join(", ");
  return new StepwellError("NOTHING_READY", `nothing is ready: ${tally || "no item is open"}`, {
    hint: tally
      ? "`stepwell status` lists the claims, and `stepwell graph` what waits for what."
      : "`stepwell add` adds one.",
    data: counts,
  });
}

function notLandedYet(
  item: Item,
  branches: readonly string[],
  readiness: Readiness,
): StepwellError {
  return new StepwellError("NOT_READY", `${item.id} ${readiness.stateOf(item).obstacle!.text}`, {
    hint: `That code only has to land. \`stepwell start ${item.id} --force\` takes it now, to be ` +
      `built on ${branches.join(" and ")}.`,
  });
}

function notClaimable(id: string, { kind, text }: Obstacle, holder?: Holder): StepwellError {
  const isClaimed = kind === "claimed";
  const where = holder?.worktree ? ", run in that worktree," : "";
  return new StepwellError(isClaimed ? "ALREADY_CLAIMED" : "NOT_READY", `${id} ${text}`, {
    hint: "Leave the ID out to take the best ready item" +
      (isClaimed ? `; \`stepwell release ${id}\`${where} frees this one.` : "."),
  });
}
