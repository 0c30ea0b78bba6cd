/**
 * The gate that every way of finishing an item passes: with checks, it is done only on evidence.
 * Everyday commands load this module too, so it imports the pipeline only where one is needed.
 */
import { StepwellError } from "../base/error.ts";
import { host } from "../host/mod.ts";
import { oneLine } from "../plan/edit/caller_text.ts";
import { BACKLOG } from "../plan/format/paths.ts";
import { expectOf, type Grounds, type ProofVerdict } from "../plan/item/ending.ts";
import type { Item } from "../plan/item/item.ts";
import { unreadChecks, whyNotRead } from "../plan/item/loose_fields.ts";
import type { Plan } from "../plan/plan.ts";
import { idsOfDoneSteps } from "../plan/query/done_steps.ts";
import { unverifiedIds } from "../plan/query/waivers.ts";
import {
  belowExpectation,
  type Evidence,
  evidenceToCome,
  notProven,
  weigh,
} from "../proof/evidence.ts";
import type { Prover } from "../proof/prover.ts";
import { type Caller, controlsOf, isHeldToExpect } from "./caller.ts";
import { checksOf, lostChecksOf, mayRequireChecks } from "./checks.ts";

export interface ProofRequest {
  /** Gives the evidence for an item. By default that is of the files in the caller's folder. */
  prove?(item: Item): Evidence | Promise<Evidence>;
  /** Only `false` writes. */
  dryRun?: boolean;
  /** Runs the checks that lack a proof, and the proof's other runs. */
  verify?: boolean;
  /** Makes no run but the first. */
  quick?: boolean;
  /** The commit that is to land, of which the proof must be. `strays` are files that it lacks. */
  landing?: { commit: string; strays: readonly string[] };
  /** The lowest verdict to accept, whatever the item says. */
  accepts?: ProofVerdict;
  /** For a preview whose apply will run the checks: one that lacks a proof stops nothing yet. */
  checksRunLater?: boolean;
  /** The reason to finish without a passing check. */
  unverified?: string;
  /** The code is on the trunk already, so what would refuse the item is recorded instead. */
  hasLanded?: boolean;
  /** Ends the hint of a refusal. */
  advice?: string;
  /** The hint for a verdict that is too low. */
  howToAccept?(id: string, verdict: ProofVerdict): string;
}

const WAY_OUT = "If the item cannot be done as written, note why and set its status to blocked.";
const NO_BASE = "A proof compares the work with a commit, so start the item in a git repository.";

export class ProofGate {
  /** By ID, for the items that have passed. */
  readonly grounds: Map<string, Grounds> = new Map();
  /** What would have raised their verdicts. */
  readonly advice: Set<string> = new Set();
  /** What each of those asked for when it passed. */
  readonly #demands = new Map<string, string>();
  /** By ID, a commit of the folder as the item was judged with it. */
  readonly #snapshots = new Map<string, string>();
  #prover: Prover | undefined;
  readonly #evidence = new Map<string, Promise<Evidence>>();

  constructor(private readonly caller: Caller, private readonly request: ProofRequest = {}) {}

  /** Those of the items that need grounds, and have none for the checks that they have now. */
  awaiting(items: readonly Item[], plan: Plan): Item[] {
    if (this.request.dryRun === false) {
      items.forEach((item) => refuseRunnersItem(item, this.caller));
    }
    const allNeedGrounds = !!this.request.prove || mayRequireChecks(this.caller.codeRoot);
    return items.filter((item) => {
      const demand = demandOf(item, plan);
      return (this.#demands.get(item.id) ?? (allNeedGrounds ? undefined : "")) !== demand;
    });
  }

  /** Finds the item's grounds, or refuses it. Checks may run, so call it while no lock is held. */
  async pass(item: Item, plan: Plan): Promise<Grounds> {
    const unverified = oneLine("reason", this.request.unverified ?? "") || undefined;
    if (unverified && !this.#mayWaive(item)) throw needsPerson(item, "the verdict that it expects");
    const grounds = await this.#groundsFor(item, plan, unverified).catch((error): Grounds => {
      if (!(error instanceof StepwellError)) throw error;
      // That may be a broken pipeline, which is just what one may need to go past.
      if (unverified) return { unverified };
      if (this.request.hasLanded) return { unverified: error.message };
      throw error;
    });
    this.grounds.set(item.id, grounds);
    this.#demands.set(item.id, demandOf(item, plan));
    return grounds;
  }

  /** The evidence of the caller's folder, which it looks at once for each set of steps. */
  evidenceFor(steps: readonly string[]): Promise<Evidence> {
    const { caller, request: { verify, checksRunLater } } = this;
    if (checksRunLater || steps.length === 0) return Promise.resolve(evidenceToCome(steps));
    const evidence = this.#evidence.get(steps.join()) ??
      import("../proof/folder_runs.ts").then(({ proveFolder }) =>
        proveFolder(caller.codeRoot, steps, verify ? () => controlsOf(caller) : undefined)
      );
    this.#evidence.set(steps.join(), evidence);
    return evidence;
  }

  /** A waiver on record was given by someone else. */
  #mayWaive(item: Item): boolean {
    if (this.request.prove) return true;
    return !this.caller.hasOnlyLoopTools && !(expectOf(item) && isHeldToExpect(this.caller));
  }

  async #groundsFor(item: Item, plan: Plan, unverified: string | undefined): Promise<Grounds> {
    const { caller, request: { prove, verify, accepts } } = this;
    const pointer = verify || !caller.hasOnlyLoopTools ? "" : "backlog_done runs the checks. ";
    const advice = this.#mayWaive(item) ? this.request.advice : pointer + WAY_OUT;
    const refusal = `cannot finish ${item.id}`;
    const [unread] = unreadChecks(item, plan.backlog);
    if (unread) {
      throw new StepwellError("NOT_PROVEN", `${refusal}: ${whyNotRead(unread, item.id)}`, {
        hint: `Correct the line in ${BACKLOG}, or reword it if it is not meant as a check.`,
      });
    }
    const evidence = await (prove?.(item) ?? this.#evidenceOf(item));
    const dropped = await lostChecksOf(item, evidence.steps, caller);
    if (dropped[0] && caller.hasOnlyLoopTools) throw needsPerson(item, `its check ${dropped[0]}`);
    const expect = accepts ?? expectOf(item) ?? "passed";
    const weight = weigh(evidence, { checks: item.checks, dropped, expect, unverified });
    if ("failures" in weight) {
      throw notProven({ ...evidence, ...weight }, { refusal, advice, showsOutput: verify });
    }
    if ("needs" in weight) {
      const howToAccept = isHeldToExpect(caller)
        ? WAY_OUT
        : this.request.howToAccept?.(item.id, evidence.citation?.verdict ?? "passed");
      throw belowExpectation(evidence, { ...weight, refusal, howToAccept });
    }
    const couldBeHigher = weight.grounds.proof?.verdict === "passed" && !evidence.needsNoTest;
    if (couldBeHigher && evidence.advice && !expectOf(item)) this.advice.add(evidence.advice);
    const snapshot = this.#snapshots.get(item.id);
    if (snapshot && this.request.dryRun === false) {
      await (await import("./work_base.ts")).recordProof(caller.codeRoot, item.id, snapshot);
    }
    return weight.grounds;
  }

  async #evidenceOf(item: Item): Promise<Evidence> {
    const { caller, request: { verify, quick, landing, checksRunLater } } = this;
    const steps = await checksOf(item, caller);
    if (checksRunLater || steps.length === 0) return evidenceToCome(steps);
    if (landing?.strays[0] && !verify) {
      const message = `cannot vouch for the commit, which lacks ${landing.strays[0]}`;
      return { steps, failures: steps.map((step) => ({ step, message, details: [] })) };
    }
    const { baseOf } = await import("./work_base.ts");
    const base = await baseOf(item, caller);
    if (!base) return { ...await this.evidenceFor(steps), advice: NO_BASE };
    const options = { ...verify && controlsOf(caller), isQuick: quick || !verify };
    const prover = async () =>
      this.#prover ??= new (await import("../proof/prover.ts")).Prover(caller.codeRoot);
    if (landing && verify) {
      return await (await prover()).proveCommit({ base, commit: landing.commit, steps }, options);
    }
    const shown = await this.evidenceFor(steps);
    if (!shown.citation) return shown;
    const { evidence, snapshot } = await (await prover()).proveBeyondFolder(shown, base, options);
    this.#snapshots.set(item.id, snapshot);
    return evidence;
  }
}

/**
 * Refuses an undo that calls an item done again, by its block or its step, unless its checks hold
 * now. An item that comes back marked as unverified claims no proof, and so needs none.
 */
export async function guardRestored(before: Plan, after: Plan, caller: Caller): Promise<void> {
  const byStep = idsOfDoneSteps(before, after);
  const finished = [...before.items.values()].filter(({ id }) =>
    byStep.has(id) || (!after.items.has(id) && after.archived.get(id)?.value.open === false)
  );
  if (finished.length === 0) return;
  const excused = unverifiedIds(after);
  const gate = new ProofGate(caller);
  for (const item of finished.filter(({ id }) => !excused.has(id))) {
    const evidence = await gate.evidenceFor(await checksOf(item, caller));
    if (evidence.failures.length === 0) continue;
    throw notProven(evidence, { refusal: `the undo would finish ${item.id}` });
  }
}

function needsPerson({ id }: Item, waived: string): StepwellError {
  const message = `only a person may finish ${id} without ${waived}`;
  return new StepwellError("EXPECT_LOWERED", message, { hint: WAY_OUT });
}

/** Differs once the item asks for anything else. It is empty if the item asks for nothing. */
function demandOf(item: Item, plan: Plan): string {
  const dropped = item.get("droppedCheck")?.map((name) => `-${name}`) ?? [];
  const unread = unreadChecks(item, plan.backlog).map(({ text }) => text);
  return [...item.checks, ...dropped, ...unread, item.value("expect") ?? ""].join("\n");
}

/** An agent of `stepwell work` has no copy of a shared plan, so it would finish the item for all. */
function refuseRunnersItem({ id }: Item, { store }: Caller): void {
  if (store.travelsWithCode || host.env("STEPWELL_ITEM") !== id) return;
  throw new StepwellError("RUNNER_FINISHES", `${id} is finished for you when your work lands`, {
    hint: "Tick its criteria with `note` or `update`, and then end your turn.",
  });
}
