/** Archives the items whose code has landed, each under the rule of proof. */
import { StepwellError } from "../base/error.ts";
import { isAncestor } from "../git/history.ts";
import { finishItems, FORCED } from "../plan/edit/finish_item.ts";
import { setField } from "../plan/edit/item_fields.ts";
import type { Revision } from "../plan/edit/revision.ts";
import { splitAssignee } from "../plan/item/assignee.ts";
import type { Item } from "../plan/item/item.ts";
import { readLanding, writeLanding } from "../plan/item/landing.ts";
import { UNVERIFIED } from "../plan/query/waivers.ts";
import type { Caller } from "../project/caller.ts";
import { checksOf } from "../project/checks.ts";
import { writePlan } from "../project/write.ts";
import { loadPlan } from "../store/plan/load.ts";
import { type Arrival, arrivalSummary } from "./arrivals.ts";

export interface Outcome {
  id: string;
  title: string;
  /** The trunk's commit. */
  commit: string;
  /** Why it stays open although its code has landed. */
  reason?: string;
}

export interface ArchiveRequest {
  dryRun?: boolean;
  /** Runs the checks that lack a proof. */
  verify?: boolean;
  /** Who finishes an item that nobody held. */
  actor: string;
}

const PROOF = new RegExp(`(?:^|; )(?:proven: |${UNVERIFIED}).*$`, "s");
const STAYS_OPEN = ["NOT_PROVEN", "NOT_FINISHED"];

export async function archiveLanded(
  arrivals: readonly Arrival[],
  request: ArchiveRequest,
  caller: Caller,
): Promise<Outcome[]> {
  const outcomes = new Map<string, Outcome>();
  let open = arrivals;
  // One may wait for another of them.
  for (let before = Infinity; open.length > 0 && open.length < before;) {
    before = open.length;
    for (const arrival of open) {
      const outcome = await archiveOne(arrival, request, caller);
      if (outcome) outcomes.set(arrival.id, outcome);
      else outcomes.delete(arrival.id);
    }
    open = request.dryRun === false
      ? open.filter(({ id }) => outcomes.get(id)?.reason?.includes("it has open"))
      : [];
  }
  return [...outcomes.values()];
}

/** Gives nothing if someone else has archived it, or has taken it up again. */
async function archiveOne(
  arrival: Arrival,
  request: ArchiveRequest,
  caller: Caller,
): Promise<Outcome | undefined> {
  const { id, commit } = arrival;
  const item = (await loadPlan(caller.planRoot)).items.get(id);
  if (!item) return undefined;
  const outcome = { id, title: item.title, commit };
  const recorded = readLanding(item)?.note ?? "";
  const checks = await checksOf(item, caller);
  const isProven = checks.length === 0 || (arrival.by === "done" && covers(recorded, checks));
  const kept = isProven && arrival.by === "done" ? recorded : recorded.replace(PROOF, "");
  try {
    if (!isProven) await requireLandedTree(arrival, caller);
    const write = {
      dryRun: request.dryRun,
      verify: !isProven && request.verify && request.dryRun === false,
      // The note has the proof from `done`.
      citations: isProven ? new Map() : undefined,
    };
    await writePlan(write, caller, (revision) => {
      const present = stillWaiting(revision, arrival);
      const note = [
        kept.replace(new RegExp(`(?:^|; )${FORCED}[^;]*`), ""),
        `landed in ${commit.slice(0, 7)}`,
      ]
        .map((part) => part.replace(/^; /, "")).filter(Boolean).reverse().join("; ");
      const by = present.assignee ? splitAssignee(present.assignee).name : request.actor;
      finishItems(revision, { ids: [id], by, note, force: kept.includes(FORCED) });
      return { facts: {}, summary: arrivalSummary(arrival), outcomes: [] };
    });
    return outcome;
  } catch (error) {
    if (error instanceof Superseded) return undefined;
    if (!(error instanceof StepwellError) || !STAYS_OPEN.includes(error.code)) throw error;
    if (arrival.by === "later" && request.dryRun === false) {
      await dropOldProof(arrival, kept, caller);
    }
    return { ...outcome, reason: error.message.replace(`cannot finish ${id}: `, "") };
  }
}

class Superseded extends StepwellError {
  constructor(id: string) {
    super("SUPERSEDED", `${id} has changed meanwhile`, { hint: "Run `stepwell team sync` again." });
  }
}

function stillWaiting(revision: Revision, { id, landing }: Arrival): Item {
  const item = revision.plan.items.get(id);
  if (!item || readLanding(item)?.commit !== landing?.commit) throw new Superseded(id);
  return item;
}

/** A check that was added after `done` is not in its proof. */
function covers(note: string, checks: readonly string[]): boolean {
  const proof = PROOF.exec(note)?.[0] ?? "";
  const words = proof.split(/[\s,]+/);
  return proof.includes(UNVERIFIED) || checks.every((check) => words.includes(check));
}

/** A pass on other code than the trunk's would prove nothing about it. */
async function requireLandedTree({ commit }: Arrival, { codeRoot }: Caller): Promise<void> {
  if (await isAncestor(codeRoot, commit, "HEAD")) return;
  throw new StepwellError(
    "NOT_PROVEN",
    "its checks must pass on the landed code, which is not checked out",
    {
      hint: "Pull the trunk.",
    },
  );
}

/** Records what was found, since the branch that showed it may be deleted soon. */
async function dropOldProof(arrival: Arrival, note: string, caller: Caller): Promise<void> {
  const { id, commit, landing } = arrival;
  const branch = caller.store.trunk?.configuredName ?? "HEAD";
  await writePlan({ dryRun: false }, caller, (revision) => {
    const item = revision.plan.items.get(id);
    if (item && readLanding(item)?.commit === landing!.commit) {
      setField(revision, item, {
        key: "landing",
        value: writeLanding({ ...landing!, branch, commit }, note),
      });
    }
    return { facts: {}, summary: `${id} needs a new proof`, outcomes: [] };
  });
}
