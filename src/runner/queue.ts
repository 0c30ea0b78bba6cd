/** Which items a run takes, and in what order. */
import { StepwellError } from "../base/error.ts";
import { isAncestor } from "../git/history.ts";
import { findRepository } from "../git/repository.ts";
import { findIn } from "../landing/recognise.ts";
import { readSnapshot } from "../reconcile/snapshots.ts";
import { localDate } from "../plan/format/dates.ts";
import { fold } from "../plan/format/vocabulary.ts";
import { endingOf } from "../plan/item/ending.ts";
import type { Item } from "../plan/item/item.ts";
import { waitingItems } from "../plan/item/landing.ts";
import { planOf } from "../plan/merge/plan_merge.ts";
import { dependenciesOf, type Plan } from "../plan/plan.ts";
import { type ItemFilter, matcherFor } from "../plan/query/filter.ts";
import { Readiness, type Reading } from "../plan/query/readiness.ts";
import type { Caller } from "../project/caller.ts";
import { checksWith } from "../project/checks.ts";
import { type CheckDefinitions, definitionsAt } from "../proof/changed_checks.ts";
import { inheritedChecks } from "../plan/query/family.ts";

/** A forecast looks no further, since each wave reads the whole plan. */
const FORECAST_ITEMS = 200;

/** Narrows what a run takes. */
export interface Choice {
  ids?: readonly string[];
  filter?: ItemFilter;
}

/** The ready items of the choice, the best first. Those assigned to someone are that one's. */
export function readyItems(readiness: Readiness, { ids, filter = {} }: Choice): Item[] {
  const passes = matcherFor({ ...filter, anyDepth: true }, readiness);
  return readiness.ranked().map(({ item }) => item).filter((item) =>
    (ids?.length
      ? ids.includes(item.id)
      : fold(item.assignee ?? "") === fold(filter.assignee ?? "")) &&
    passes({ item, isArchived: false })
  );
}

/** The order in which the items would be taken if each of them landed. */
export function forecast(reading: Reading, choice: Choice & { onto?: string }, now: Date): Item[] {
  const { plan } = reading;
  const readiness = reading.readiness.onTopOf(choice.onto);
  const items = new Map(plan.items);
  const isFree = (item: Item) => ["ready", "waiting"].includes(readiness.stateOf(item).state);
  const order: Item[] = [];
  for (
    let wave = readyItems(readiness, choice);
    wave.length > 0 && order.length < FORECAST_ITEMS;
  ) {
    for (const item of wave.slice(0, FORECAST_ITEMS - order.length)) {
      order.push(item), items.delete(item.id);
    }
    const later = new Readiness({ items: new Map(items), progress: plan.progress }, {
      today: localDate(now),
    }).onTopOf(choice.onto);
    wave = readyItems(later, choice).filter(isFree);
  }
  return order;
}

/** What one commit of the trunk offers an item. */
export class TrunkView {
  #pipeline: Promise<CheckDefinitions> | undefined;
  #plan: Promise<Plan> | undefined;

  /** `onto` is the branch that has the commit, if that is not the trunk. */
  constructor(
    private readonly caller: Caller,
    readonly commit: string,
    private readonly onto?: string,
  ) {}

  async checksOf(item: Item, plan: Plan): Promise<string[]> {
    const checks = inheritedChecks(item, dependenciesOf(plan)) ?? item.checks;
    return checksWith({ checks }, (await this.pipeline()).required);
  }

  /** Why an agent's work on the item would be in vain, if it would. */
  async lack(item: Item, working: Plan): Promise<string | undefined> {
    const { caller: { codeRoot }, commit, onto } = this;
    const lack = await this.#uncommitted(item, working);
    if (!onto) return lack;
    if (!lack) return await this.#lostFrom(onto, item, working);
    return await isAncestor(codeRoot, "HEAD", commit)
      ? lack
      : `${lack} on ${onto}, which lacks your latest commits; merge ${onto} first`;
  }

  /** A person may have deleted the branch, or taken an item's commit off it. */
  async #lostFrom(onto: string, { dependsOn }: Item, working: Plan): Promise<string | undefined> {
    const waiting = waitingItems(working).filter(({ item }) => dependsOn.includes(item.id));
    const place = { top: findRepository(this.caller.codeRoot)!.top, tip: this.commit };
    const sightings = await findIn(place, waiting.map(({ landing }) => landing));
    const lost = waiting.find((_, at) => !sightings[at]!.found);
    return lost && `it builds on ${lost.item.id}, whose work is no longer on ${onto}`;
  }

  async #uncommitted(item: Item, working: Plan): Promise<string | undefined> {
    const steps = (await this.pipeline()).steps.map(({ name }) => name);
    const unknown = (await this.checksOf(item, working)).find((name) => !steps.includes(name));
    if (unknown) return `its check "${unknown}" is no step of the committed pipeline`;
    const { codeRoot, store } = this.caller;
    if (item.dependsOn.length === 0) return undefined;
    if (store.trunk) return await this.#unpulled(item, working);
    const committed =
      await (this.#plan ??= readSnapshot(codeRoot, this.commit).then((files) =>
        planOf(files, working)
      ));
    for (const id of item.dependsOn) {
      if (!isDone(working, id) || !(committed.items.get(id)?.open ?? !committed.knows(id))) {
        continue;
      }
      // The code of a merged branch is there before its items' archiving is committed.
      const commit = landedIn(working, id);
      if (commit && await isAncestor(codeRoot, commit, this.commit)) continue;
      return `it builds on ${id}, which is finished but not committed`;
    }
    return undefined;
  }

  /** A shared plan names the commit in which an item landed, and this clone may lack it. */
  async #unpulled({ dependsOn }: Item, working: Plan): Promise<string | undefined> {
    for (const id of dependsOn) {
      const commit = landedIn(working, id);
      if (!commit || await isAncestor(this.caller.codeRoot, commit, this.commit)) continue;
      return `it builds on ${id}, whose commit ${commit} is not pulled yet`;
    }
    return undefined;
  }

  async pipeline(): Promise<CheckDefinitions> {
    const pipeline =
      await (this.#pipeline ??= definitionsAt(findRepository(this.caller.codeRoot)!, this.commit));
    if (!pipeline.fault) return pipeline;
    throw new StepwellError("PIPELINE_INVALID", pipeline.fault, {
      hint: "Mend it, and commit that.",
    });
  }
}

function landedIn(plan: Plan, id: string): string | undefined {
  const done = plan.archived.get(id)?.value;
  return done && endingOf(done).commit;
}

function isDone(plan: Plan, id: string): boolean {
  return (plan.items.get(id) ?? plan.archived.get(id)?.value)?.open === false;
}
