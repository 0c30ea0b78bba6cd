/** Reads a project as its results show it: the plan, and what is going on around it. */
import { localDate } from "../plan/format/dates.ts";
import type { Plan } from "../plan/plan.ts";
import { Readiness, type Reading } from "../plan/query/readiness.ts";
import { type LoadOptions, loadPlan } from "../store/plan/load.ts";
import type { Folders } from "../store/plan/location.ts";
import { Siblings } from "../store/plan/siblings.ts";
import type { Caller } from "./caller.ts";
import { surveyClaims } from "./claims.ts";

export type Reader = Folders & Pick<Caller, "now">;

export async function readProject(reader: Reader, options?: LoadOptions): Promise<Reading> {
  return await readingOf(await loadPlan(reader.planRoot, options), reader);
}

/** The same for a plan that is loaded already. */
export async function readingOf(plan: Plan, reader: Reader): Promise<Reading> {
  const elsewhere = (await surveyClaims(reader))(plan, new Siblings(reader.planRoot));
  return { plan, readiness: new Readiness(plan, { today: localDate(reader.now()), elsewhere }) };
}

/** For a report on other work, which a plan in the middle of a merge must not cost. */
export function readingIfWhole(reader: Reader): Promise<Reading | undefined> {
  return readProject(reader).catch(() => undefined);
}
