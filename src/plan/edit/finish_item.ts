/** Finishes items along with their steps, and says what stands in the way and what comes free. */
import { StepwellError, usageError } from "../../base/error.ts";
import { cut, someOf } from "../../base/words.ts";
import { BACKLOG } from "../format/paths.ts";
import { refuseToTakeAlong } from "../item/broken_heading.ts";
import type { Ending } from "../item/ending.ts";
import type { Item } from "../item/item.ts";
import { type Landing, readLanding, writeLanding } from "../item/landing.ts";
import { stepsOfItems } from "../progress/item_steps.ts";
import { citedIds } from "../progress/steps.ts";
import type { Elsewhere } from "../query/readiness.ts";
import { editCriteria } from "./criteria.ts";
import { currentPlan, readinessIn } from "./current_plan.ts";
import { setField, setTracking } from "./item_fields.ts";
import { currentProgress } from "./phase_blocks.ts";
import { archiveItem, conclude } from "./retire_item.ts";
import type { Revision } from "./revision.ts";
import { updateProgress } from "./update_progress.ts";

export interface FinishRequest extends Pick<Ending, "commit" | "note" | "isApproved"> {
  ids: readonly string[];
  /** Who finishes them. */
  by: string;
  /** The criteria to tick first. */
  tick?: readonly string[];
  /** Goes past what is still open, and records that. */
  force?: boolean;
  /** An input's name as the caller would write it, for hints. */
  spell?(name: string): string;
  /** Code that must reach the trunk first. The items are then proven, but stay in review. */
  landing?: Landing & {
    /** The items that wait to land, and whose code this has. They count as finished. */
    builtOn?: readonly string[];
  };
  /** Items that wait to land on this branch count as finished. By default it is that of `landing`. */
  stacksOn?: string;
  /** By ID, the branch with an item's code, where that has not reached the trunk. */
  awaited?: ReadonlyMap<string, string>;
  /** By ID, in place of one `commit` for all. */
  commits?: ReadonlyMap<string, string>;
}

interface Finished {
  items: Item[];
  /** The steps that were finished with them. */
  steps: string[];
  /** The names of the phases that this completed. */
  phases: string[];
  /** The items that could not be started before, and now can. */
  nowReady: Item[];
}

const NAMES_SHOWN = 5;
const quoted = (name: string): string => `\`${name}\``;

export function finishItems(
  revision: Revision,
  request: FinishRequest,
  elsewhere?: Elsewhere,
): Finished {
  const { tick = [], force, landing, commit, note, isApproved } = request;
  const ids = [...new Set(request.ids)];
  if (ids.length > 1 && tick.some((word) => /\d/.test(word))) {
    throw usageError("a criterion's number needs one item", "Finish them one by one, or tick all.");
  }
  for (const id of ids) {
    const there = elsewhere?.taken.get(id);
    if (!there || there.item) continue;
    revision.warnings.push(`${id} is already finished in the worktree ${there.worktree}.`);
  }
  for (const item of ids.flatMap((id) => revision.items.all(id))) {
    refuseToTakeAlong(item, revision.plan.file(BACKLOG), "NOT_FINISHED");
  }
  const stillOpen = openWorkOf(revision, ids, request);
  const endings = ids.map((id): Ending => {
    const item = editCriteria(revision, revision.items.get(id), { tick });
    const [open, branch] = [stillOpen(item), request.awaited?.get(id)];
    if (open && !force) throw notFinished(item, open, request);
    if (branch && !force) throw notLanded(id, branch, request);
    const forced = [open, branch && `${branch} had not landed`].filter(Boolean).join(", ");
    return { commit: request.commits?.get(id) ?? commit, note, isApproved, forced };
  });
  if (landing) {
    const items = ids.map((id, index) => awaitLanding(revision, { id, landing }, endings[index]!));
    return { items, steps: [], phases: [], nowReady: [] };
  }
  const waiting = waitingFor(revision, ids);
  const items = ids.map((id, index) => {
    setField(revision, revision.items.get(id), { key: "status", value: "" });
    const finished = { at: revision.now, by: request.by };
    return archiveItem(revision, { id, ...endings[index], finished });
  });
  const progress = finishSteps(revision, ids);
  const readiness = waiting.length > 0 ? readinessIn(revision, elsewhere) : undefined;
  const nowReady = waiting.filter((item) => readiness!.stateOf(item).state === "ready");
  return { items, ...progress, nowReady };
}

/** Proves an item as archiving would, but leaves it in review until its code is on the trunk. */
function awaitLanding(
  revision: Revision,
  { id, landing }: { id: string; landing: Landing },
  facts: Ending,
): Item {
  const item = revision.items.get(id);
  const before = readLanding(item)?.branch ?? landing.branch;
  if (before !== landing.branch) {
    revision.warnings.push(
      `${id} waited for ${before}, and now waits for ${landing.branch} instead.`,
    );
  }
  const value = writeLanding(landing, conclude(revision, item, facts));
  revision.items.record(`${id} waits to land`);
  const inReview = setTracking(revision, item, { status: "review" });
  return setField(revision, inReview, { key: "landing", value });
}

/** Gives what puts an item's open criteria, dependencies and children in words, if it has any. */
function openWorkOf(
  revision: Revision,
  ids: readonly string[],
  { landing, stacksOn = landing?.branch }: Pick<FinishRequest, "landing" | "stacksOn"> = {},
): (item: Item) => string | undefined {
  const finishing = new Set([...ids, ...landing?.builtOn ?? []]);
  const isOpen = (id: string) => {
    const [item] = revision.items.all(id);
    return item?.open && !finishing.has(id) &&
      !(stacksOn && readLanding(item)?.branch === stacksOn);
  };
  const children = new Map(ids.map((id) => [id, [] as string[]]));
  for (const { id, parent = "" } of naming(revision, ids)) children.get(parent)?.push(id);
  return (item) => {
    const parts = [
      unmetCriteria(item),
      counted(["dependency", "dependencies"], item.dependsOn.filter(isOpen)),
      counted(["child", "children"], children.get(item.id)!.filter(isOpen)),
    ].filter(Boolean);
    return parts.length > 0 ? `open ${parts.join(", open ")}` : undefined;
  };
}

/** Puts an item's open criteria in words, if it has any. */
export function openCriteria(item: Item): string | undefined {
  return unmetCriteria(item) ? `open ${unmetCriteria(item)}` : undefined;
}

function unmetCriteria({ criteria }: Item): string {
  const open = criteria.filter(({ done }) => !done);
  return counted(["criterion", "criteria"], open.map(({ number }) => `${number}`));
}

/** Of items that are only archived, says what `done` would have refused or done as well. */
export function warnOfLooseEnds(revision: Revision, items: readonly Item[]): void {
  const stillOpen = openWorkOf(revision, items.map(({ id }) => id));
  const steps = stepsOfItems(currentProgress(revision));
  for (const item of items) {
    const open = stillOpen(item);
    if (open) revision.warnings.push(`${item.id} is archived with ${open}.`);
    const running = steps.get(item.id)?.open.filter(({ row }) => row.status === "🔄") ?? [];
    for (const { row } of running) {
      revision.warnings.push(
        `Step ${row.step} is still running; \`stepwell progress-update\` finishes it, and ` +
          "`stepwell done` does both at once.",
      );
    }
  }
}

function finishSteps(
  revision: Revision,
  ids: readonly string[],
): Pick<Finished, "steps" | "phases"> {
  const stepsOf = stepsOfItems(currentProgress(revision));
  const cited = new Map(
    ids.flatMap((id) => stepsOf.get(id)?.open ?? []).map((step) => [step.row, step.phase]),
  );
  const finished: Pick<Finished, "steps" | "phases"> = { steps: [], phases: [] };
  for (const [row, phase] of cited) {
    if (citedIds(row, phase).some((id) => revision.items.all(id)[0]?.open)) continue;
    if (!/^\d/.test(row.step)) continue;
    const outcome = updateProgress(revision, {
      phase: phase.name,
      steps: [row.step],
      status: "✅",
    });
    finished.steps.push(row.step);
    if (outcome.completedPhase) finished.phases.push(outcome.phaseName);
  }
  return finished;
}

/** The open items that these hold up: their dependents with all their parts, and their parents. */
function waitingFor(revision: Revision, ids: readonly string[]): Item[] {
  const own = ids.map((id) => revision.items.get(id)).filter(({ open }) => open);
  const awaited = new Set(own.map(({ id }) => id));
  const waiting = new Map<string, Item>();
  let found = naming(revision, ids).filter((item) =>
    item.dependsOn.some((id) => awaited.has(id)) || awaited.has(item.parent ?? "")
  );
  while (found.length > 0) {
    for (const item of found) waiting.set(item.id, item);
    const parents = new Set(found.map(({ id }) => id));
    found = naming(revision, [...parents])
      .filter(({ id, parent }) => parents.has(parent ?? "") && !waiting.has(id));
  }
  for (const item of own.flatMap(({ parent }) => revision.items.all(parent ?? ""))) {
    waiting.set(item.id, item);
  }
  return [...waiting.values()].filter(({ id }) => !ids.includes(id));
}

/** The items whose text has one of the IDs, which spares reading the fields of all the others. */
function naming(revision: Revision, ids: readonly string[]): Item[] {
  const all = [...currentPlan(revision).items.values()];
  return ids.length > 10
    ? all
    : all.filter(({ written }) => ids.some((id) => written.includes(id)));
}

function counted([one, many]: [string, string], names: readonly string[]): string {
  return names.length > 0 ? `${names.length > 1 ? many : one} ${someOf(names, NAMES_SHOWN)}` : "";
}

function notFinished(
  { id, criteria }: Item,
  open: string,
  { spell = quoted }: FinishRequest,
): StepwellError {
  const unmet = criteria.find(({ done }) => !done);
  const first = unmet
    ? `Criterion ${unmet.number} is "${cut(unmet.text, 200)}". Tick what is met with ${
      spell("tick")
    } and its number, or all.`
    : "Finish those first.";
  return new StepwellError("NOT_FINISHED", `cannot finish ${id}: it has ${open}`, {
    hint: `${first} With ${spell("force")} it is finished as it is, and that is recorded.`,
  });
}

function notLanded(id: string, branch: string, { spell = quoted }: FinishRequest): StepwellError {
  return new StepwellError("NOT_FINISHED", `cannot finish ${id}: it waits for ${branch} to land`, {
    hint: "`stepwell team sync` archives it once that code is on the trunk. " +
      `With ${spell("force")} it is finished now, and that is recorded.`,
  });
}
