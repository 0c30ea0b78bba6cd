/** What speaks against a finished item, apart from how its checks come out. */
import { quote } from "../../base/error.ts";
import { lostChecks } from "../../pipeline/definition/graph.ts";
import { openCriteria } from "../../plan/edit/finish_item.ts";
import { expectOf, isBelow, waiverOf } from "../../plan/item/ending.ts";
import type { Item } from "../../plan/item/item.ts";
import { recordedEnding } from "../../plan/item/landing.ts";
import { unreadChecks } from "../../plan/item/loose_fields.ts";
import { stepWaivers } from "../../plan/query/waivers.ts";
import { changedChecks } from "../../proof/changed_checks.ts";
import { checksWith } from "../checks.ts";
import type { FinishedItem } from "./finished_items.ts";
import type { Version, Versions } from "./versions.ts";

export interface Objection {
  code:
    | "CHECK_FAILED"
    | "UNVERIFIED"
    | "FORCED"
    | "CHECK_WEAKENED"
    | "STEP_CHANGED"
    | "ALTERED"
    | "NOT_PROVEN";
  message: string;
}

export function objectionsTo(finished: FinishedItem, versions: Versions): Objection[] {
  const { item, earlier } = finished;
  const { base, head } = versions;
  const checks = checksWith(item, head.required);
  if (head.fault) {
    return [{ code: "CHECK_FAILED", message: `the pipeline cannot be read: ${head.fault}` }];
  }
  const changes = base.fault && checks.length > 0
    ? [`the pipeline could not be read at the base: ${base.fault}`]
    : changedChecks(base, head, [...checks, ...earlier?.checks ?? [], ...base.required]);
  return [
    ...waivers(finished, head),
    ...unreadChecks(item, head.plan.backlog).map(({ text }): Objection => ({
      code: "CHECK_WEAKENED",
      message: `${quote(text)} is not read as its Check`,
    })),
    ...weakening(item, earlier, versions),
    ...changes.map((message): Objection => ({ code: "STEP_CHANGED", message })),
  ];
}

/** How the checks that an item has lost since the base read, if it has lost any. */
export function weakening(
  item: Item,
  earlier: Item | undefined,
  { base, head }: Versions,
): Objection[] {
  const meant = earlier && unreadChecks(earlier, base.plan.backlog).flatMap(({ names }) => names);
  const had = [
    ...earlier?.checks ?? [],
    ...meant ?? [],
    ...base.required,
    ...item.get("droppedCheck") ?? [],
  ];
  // A step that is gone now was still one at the base.
  const gone = base.steps.filter(({ name }) => !head.steps.some((step) => step.name === name));
  const lost = lostChecks([...head.steps, ...gone.map(({ name }) => ({ name, needs: [] }))], {
    earlier: [...new Set(had)],
    present: checksWith(item, head.required),
  });
  const [was, is = "passed"] = [earlier && expectOf(earlier), expectOf(item)];
  if (lost.length === 0 && was && isBelow(is, was)) {
    return [{ code: "CHECK_WEAKENED", message: `its Expect was lowered from ${was} to ${is}` }];
  }
  if (lost.length === 0) return [];
  const message = `its check no longer includes ${lost.map((name) => quote(name)).join(", ")}`;
  return [{ code: "CHECK_WEAKENED", message }];
}

function waivers({ item, by }: FinishedItem, { plan }: Version): Objection[] {
  const ending = by === "step" && plan.items.has(item.id)
    ? { unverified: stepWaivers(plan).find(({ id }) => id === item.id)?.reason }
    : recordedEnding(item);
  const waiver = waiverOf(ending);
  const objections: Objection[] = [];
  // An item that was moved by hand admits nothing.
  const forced = ending.forced ?? (!item.open && item.checks.length > 0 && openCriteria(item));
  if (forced) {
    objections.push({ code: "FORCED", message: `it was finished by force: ${forced}` });
  }
  if (waiver !== undefined) {
    objections.push({ code: "UNVERIFIED", message: `it was finished unverified: ${waiver}` });
  }
  return objections;
}
