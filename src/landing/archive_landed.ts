/** Archives the items of a shared plan whose code has reached the trunk. */
import { StepwellError } from "../base/error.ts";
import { finishItems } from "../plan/edit/finish_item.ts";
import { setField } from "../plan/edit/item_fields.ts";
import type { Revision } from "../plan/edit/revision.ts";
import { splitAssignee } from "../plan/item/state.ts";
import { type Ending, type Verdict, verdictOf } from "../plan/item/ending.ts";
import type { Item } from "../plan/item/item.ts";
import { readLanding, writeLanding } from "../plan/item/landing.ts";
import { type Caller, controlsOf } from "../project/caller.ts";
import { checksOf } from "../project/checks.ts";
import { writePlan } from "../project/write.ts";
import { type Evidence, evidenceOnRecord } from "../proof/evidence.ts";
import { loadPlan } from "../store/plan/load.ts";
import type { WorkspaceSettings } from "../workspace/set_up.ts";
import { type Arrival, recordOf } from "./arrivals.ts";

export interface Outcome {
  id: string;
  title: string;
  /** The trunk's commit. */
  commit: string;
  /** Present if it is archived. */
  verdict?: Verdict;
  /** Why it stays open although its code has landed. */
  reason?: string;
  /** Set if its checks have run, and have not shown it to be done. */
  hasFailed?: true;
  /** Set if it lacks only a run of its checks, which `verify` makes. */
  needsRun?: true;
}

export interface ArchiveRequest {
  dryRun?: boolean;
  /** Runs the checks that lack a proof. */
  verify?: boolean;
  /** How those checks are set up and confined, if not as the project's settings have it. */
  workspaces?: WorkspaceSettings;
  /** Who finishes an item that nobody held. */
  actor: string;
}

export async function archiveLanded(
  arrivals: readonly Arrival[],
  request: ArchiveRequest,
  caller: Caller,
): Promise<Outcome[]> {
  const outcomes = new Map<string, Outcome>();
  // One may wait for another of them, so those that had something open get another turn.
  for (let turn = arrivals; turn.length > 0;) {
    const unfinished: Arrival[] = [];
    for (const arrival of turn) {
      const { outcome, refusedAs } = await archiveOne(arrival, request, caller);
      if (outcome) outcomes.set(arrival.id, outcome);
      else outcomes.delete(arrival.id);
      if (refusedAs === "NOT_FINISHED") unfinished.push(arrival);
    }
    turn = request.dryRun === false && unfinished.length < turn.length ? unfinished : [];
  }
  return [...outcomes.values()];
}

/** What `done` showed or waived holds only for the very code that it was given. */
function endingAfter({ isExact }: Arrival, item: Item): Ending {
  const recorded = readLanding(item)?.ending ?? {};
  const { note, isApproved, forced } = recorded;
  return isExact ? recorded : { note, isApproved, forced };
}

/** There is no outcome if someone else has archived it, or has taken it up again. */
async function archiveOne(
  arrival: Arrival,
  request: ArchiveRequest,
  caller: Caller,
): Promise<{ outcome?: Outcome; refusedAs?: string }> {
  const { id, commit } = arrival;
  const item = (await loadPlan(caller.planRoot)).items.get(id);
  if (!item) return {};
  const outcome = { id, title: item.title, commit };
  const ending = endingAfter(arrival, item);
  const { note, isApproved, forced, unverified } = ending;
  const verify = request.verify && request.dryRun === false && !unverified;
  const prove = (item: Item) =>
    evidenceOf(item, { ending, arrival, request: { ...request, verify } }, caller);
  try {
    // What is on record was accepted when it was written.
    const accepts = isApproved || await isOnRecord(item, ending, caller)
      ? "altered" as const
      : undefined;
    const proof = { dryRun: request.dryRun, unverified, verify, prove, accepts };
    const { facts: verdict } = await writePlan(proof, caller, (revision) => {
      const present = stillWaiting(revision, arrival);
      const { assignee } = present;
      const by = assignee ? splitAssignee(assignee).name : request.actor;
      finishItems(revision, { ids: [id], by, note, isApproved, commit, force: !!forced });
      return {
        facts: verdictOf(revision.finish(present)),
        summary: recordOf("archive", id, commit),
        outcomes: [],
      };
    });
    return { outcome: { ...outcome, verdict } };
  } catch (error) {
    if (!(error instanceof StepwellError)) throw error;
    if (error.code === "SUPERSEDED") return {};
    if (error.code !== "NOT_PROVEN" && error.code !== "NOT_FINISHED") throw error;
    const reason = error.message.replace(`cannot finish ${id}: `, "");
    const unproven = error.code === "NOT_PROVEN" && { [verify ? "hasFailed" : "needsRun"]: true };
    return { outcome: { ...outcome, reason, ...unproven }, refusedAs: error.code };
  }
}

/** A pass on other code than the trunk's would prove nothing about it, so no folder's run counts. */
async function evidenceOf(
  item: Item,
  { ending, arrival, request }: { ending: Ending; arrival: Arrival; request: ArchiveRequest },
  caller: Caller,
): Promise<Evidence> {
  if (await isOnRecord(item, ending, caller)) return evidenceOnRecord(ending.proof);
  const steps = await checksOf(item, caller);
  if (!request.verify) {
    throw new StepwellError("NOT_PROVEN", "its checks must pass on the landed code", {
      hint: "`stepwell team sync --verify` runs them.",
    });
  }
  const prover = new (await import("../proof/prover.ts")).Prover(
    caller.codeRoot,
    request.workspaces,
  );
  const { base, commit, trunk } = arrival;
  const landed = await prover.proveCommit({ base, commit, steps }, controlsOf(caller));
  if (landed.citation || trunk === commit) return landed;
  // A later commit may have mended it, or added its check. That shows no more than that it passes.
  const work = { base: trunk, commit: trunk, steps };
  return await prover.proveCommit(work, { ...controlsOf(caller), isQuick: true });
}

/** A check that was added after `done` is not in its proof. */
async function isOnRecord(item: Item, { proof }: Ending, caller: Caller): Promise<boolean> {
  const { steps } = evidenceOnRecord(proof);
  // A pipeline that cannot be read is for the gate to report.
  const checks = await checksOf(item, caller).catch(() => undefined);
  return !!checks?.every((step) => steps.includes(step));
}

function stillWaiting(revision: Revision, { id, landing }: Arrival): Item {
  const item = revision.plan.items.get(id);
  if (item && readLanding(item)?.commit === landing?.commit) return item;
  throw new StepwellError("SUPERSEDED", `${id} has changed meanwhile`, {
    hint: "Run `stepwell team sync` again.",
  });
}

/** Records where an item that stays open has landed, since the branch that showed it may be deleted soon. */
export async function recordArrival(
  arrival: Arrival,
  branch: string,
  caller: Caller,
): Promise<void> {
  const { id, base, commit, landing } = arrival;
  if (!landing || landing.doubt === "held") return;
  await writePlan({ dryRun: false }, caller, (revision) => {
    const item = revision.plan.items.get(id);
    if (item && readLanding(item)?.commit === landing.commit) {
      const landed = { ...landing, branch, base, commit, doubt: "held" as const };
      const value = writeLanding(landed, endingAfter(arrival, item));
      setField(revision, item, { key: "landing", value });
    }
    return { facts: {}, summary: `${id} has landed, and stays open`, outcomes: [] };
  });
}
