/** The one path of every write to the plan: lock, read, plan, check, commit, read back. */
import type { GitCommit, GitFailure } from "../git/run.ts";
import { absolutePath, host } from "../host/mod.ts";
import { holdsText } from "../host/text_file.ts";
import { changeBetween, type FileChange } from "../markdown/edit.ts";
import { PIPELINE_FILE } from "../pipeline/layout.ts";
import { revise, type Revised, type Revision } from "../plan/edit/revision.ts";
import { refuseAcceptance, suggestNewItems } from "../plan/edit/suggestions.ts";
import { PLAN_FILES } from "../plan/format/paths.ts";
import type { Locale } from "../plan/format/vocabulary.ts";
import { type Ruling, rulingOn } from "../plan/item/ending.ts";
import type { Item } from "../plan/item/item.ts";
import { Plan } from "../plan/plan.ts";
import { findingsAbout } from "../plan/validate/validate.ts";
import { settle } from "../store/journal/transaction.ts";
import { loadPlan, readPlan, rememberPlan, requirePlan, signatureOf } from "../store/plan/load.ts";
import { missingFiles } from "../store/plan/location.ts";
import { Siblings } from "../store/plan/siblings.ts";
import type { PlanCommit } from "../store/plan/store.ts";
import { knownActorName } from "./actor.ts";
import { type Caller, isHeldToExpect, isUnderWork, refusePlanner } from "./caller.ts";
import type { ProofGate, ProofRequest } from "./proof_gate.ts";

export interface WriteRequest extends ProofRequest {
  /** From a preview: refuse if the changes would now differ from it. */
  planId?: string;
  locale?: Locale;
  /** Commits the plan's files afterwards, unless findings remain and are not allowed to. */
  commit?: { subject?: string; despiteFindings?: boolean };
  /** Keeps a write to a shared plan in this clone for now, even a claim. */
  offline?: boolean;
  /** In a folder without a plan: the files to start one from, in the same transaction. */
  startWith?: Record<string, string>;
  /** Gives texts to plan on in place of the files' own, which may be missing. They are written too. */
  prepare?(plan: Plan): Record<string, string>;
}

/** What a planner says of the edits it has made. */
export interface Planned<Facts> {
  /** Part of the result, whether it is a preview or applied. */
  facts: Facts;
  /** Part of a preview only, such as an echo of the input. */
  previewFacts?: Record<string, unknown>;
  /** For the history, such as "archive H2". */
  summary: string;
  /** Who makes it, if the call itself says. */
  actor?: string;
  /** What now holds, such as "H2 is archived". */
  outcomes: string[];
  /** The IDs, steps and phases about which no finding may remain. */
  subjects?: readonly string[];
  /** For `--commit`. By default it is made from `summary`. */
  commitSubject?: string;
}

/** Makes its edits in the revision. It may be called more than once, so it has no other effect. */
export type Planner<Facts> = (revision: Revision, siblings: Siblings) => Planned<Facts>;

/** A write that was planned, and perhaps made. */
export interface Write<Facts> extends Planned<Facts> {
  changes: FileChange[];
  ruling?: Ruling;
  warnings: string[];
  /** Why a worktree could not be taken into account. */
  worktreeWarnings: string[];
  /** Absent for a preview. */
  applied?: {
    /** Its number in the history, for `undo`. Absent if nothing had to change. */
    entry?: number;
    /** What is wrong with the files afterwards. */
    failures: string[];
    commit?: GitCommit | GitFailure;
    /** The items that it has claimed. */
    claimed?: Item[];
    /** Set if a shared plan's remote lacks it so far. Its new IDs may then still change. */
    unsent?: { provisional: string[] };
  };
}

/** Items that a planner has finished, and that must pass the gate before anything is written. */
interface Halt {
  awaiting: Item[];
  plan: Plan;
}

/** Plans a planner's edits, and with `dryRun: false` makes them. */
export async function writePlan<Facts>(
  request: WriteRequest,
  caller: Caller,
  planner: Planner<Facts>,
): Promise<Write<Facts>> {
  const { planRoot, store } = caller;
  const { startWith, prepare, offline } = request;
  const startsOne = () =>
    !!prepare || (!!startWith && missingFiles(planRoot).length === PLAN_FILES.length);
  if (request.dryRun === false) refusePlanner();
  await settle(planRoot);
  if (!startsOne()) requirePlan(planRoot);
  if (startWith && request.dryRun === false) host.makeFolder(planRoot);
  const writer = new Writer(request, caller, planner);
  while (true) {
    const result = request.dryRun !== false
      ? await writer.preview(await loadPlan(planRoot, { lenient: startsOne() }))
      : await store.transact(
        (commit) => writer.apply(readPlan(planRoot, { lenient: startsOne() }), commit),
        { isBrief: !request.commit, offline },
      );
    if (!("awaiting" in result)) {
      const claimed = result.applied?.claimed ?? [];
      if (claimed.length > 0) {
        await (await import("./work_base.ts")).recordStarts(caller.codeRoot, claimed);
      }
      return result;
    }
    // Checks can take minutes, so they run between two turns at the lock.
    await writer.prove(result);
  }
}

class Writer<Facts> {
  #gate: ProofGate | undefined;
  #hasRefreshed = false;

  constructor(
    private readonly request: WriteRequest,
    private readonly caller: Caller,
    private readonly planner: Planner<Facts>,
  ) {}

  async prove({ awaiting, plan }: Halt): Promise<void> {
    const { planRoot, store } = this.caller;
    const { offline, dryRun, prove } = this.request;
    if (dryRun === false && !offline && !prove && !this.#hasRefreshed) {
      this.#hasRefreshed = true;
      // Another clone may have changed what the items ask for.
      const signature = signatureOf(planRoot);
      if (await store.refresh({ maxAgeMs: 0 }) && signatureOf(planRoot) !== signature) return;
    }
    for (const item of awaiting) await this.#gate!.pass(item, plan);
  }

  async preview(plan: Plan): Promise<Write<Facts> | Halt> {
    const siblings = new Siblings(this.caller.planRoot);
    const revised = this.#revise(plan, siblings);
    return await this.#haltFor(revised.finished, plan) ?? this.#writeOf(revised, siblings);
  }

  async apply(plan: Plan, commit: PlanCommit): Promise<Write<Facts> | Halt> {
    const { planRoot } = this.caller;
    const { planId } = this.request;
    const siblings = new Siblings(planRoot);
    const revised = this.#revise(plan, siblings);
    const halt = await this.#haltFor(revised.finished, plan);
    if (halt) return halt;
    const { value, changes } = revised;
    if (planId) await (await import("./plan_id.ts")).requirePlanId(changes, planId);
    siblings.recordIds(revised.newIds);
    const { entry, isUnsent } = await commit(changes, {
      summary: value.summary,
      actor: value.actor ?? knownActorName(this.caller),
      needsRemote: revised.claimedIds.length > 0,
    });
    rememberPlan(planRoot, revised.plan);
    const failures = failuresAfter(planRoot, revised);
    const unsent = isUnsent ? { provisional: revised.newIds } : undefined;
    const claimed = revised.claimedIds.flatMap((id) => revised.plan.items.get(id) ?? []);
    const applied = {
      entry,
      failures,
      unsent,
      claimed,
      commit: await this.#commitToGit(revised, failures),
    };
    return { ...this.#writeOf(revised, siblings), applied };
  }

  async #commitToGit(
    { value: { summary, commitSubject }, changes }: Revised<Planned<Facts>>,
    failures: readonly string[],
  ): Promise<GitCommit | GitFailure | undefined> {
    const { commit } = this.request;
    if (!commit || (failures.length > 0 && !commit.despiteFindings)) return undefined;
    const message = commit.subject || commitSubject || `docs(backlog): ${summary}`;
    // A Check goes into the commit along with the step that was added for it.
    const pipeline = changes.map(({ path }) => path).filter((path) => path === PIPELINE_FILE);
    return await this.caller.store.commitToGit(message, pipeline);
  }

  #writeOf(
    { value, changes, warnings, finished }: Revised<Planned<Facts>>,
    siblings: Siblings,
  ): Write<Facts> {
    const all = [...warnings, ...this.#gate?.advice ?? []];
    const ruling = rulingOn(finished.map(({ id }) => this.#gate?.grounds.get(id) ?? {}));
    return { ...value, changes, ruling, warnings: all, worktreeWarnings: siblings.warnings };
  }

  async #haltFor(finished: readonly Item[], plan: Plan): Promise<Halt | undefined> {
    if (finished.length === 0) return undefined;
    this.#gate ??= new (await import("./proof_gate.ts")).ProofGate(this.caller, this.request);
    const awaiting = this.#gate.awaiting(finished, plan);
    return awaiting.length > 0 ? { awaiting, plan } : undefined;
  }

  #revise(plan: Plan, siblings: Siblings): Revised<Planned<Facts>> {
    const options = {
      now: this.caller.now(),
      locale: this.request.locale,
      reservedIds: () => siblings.reservedIds(),
      grounds: this.#gate?.grounds,
      keepsExpect: isHeldToExpect(this.caller),
    };
    const planner = (revision: Revision) => {
      const planned = this.planner(revision, siblings);
      if (isHeldToExpect(this.caller)) refuseAcceptance(revision);
      const suggested = isUnderWork() ? suggestNewItems(revision) : [];
      if (suggested.length > 0) {
        revision.warnings.push(`Suggested, until a person accepts it: ${suggested.join(", ")}.`);
      }
      return planned;
    };
    const { startWith = {}, prepare } = this.request;
    if (plan.files.size > 0 && !prepare) return revise(plan, options, planner);
    const own = Array.from(plan.files, ([path, { text }]) => [path, text] as const);
    const texts = new Map([...own, ...Object.entries(prepare?.(plan) ?? startWith)]);
    const revised = revise(new Plan(texts), options, planner);
    const whole = [...revised.plan.files.values()].flatMap(({ path, text: after }) => {
      const before = plan.files.get(path)?.text;
      const description = before === undefined ? "create" : "convert";
      return before === after ? [] : changeBetween({ path, description, before, after });
    });
    const others = revised.changes.filter(({ path }) => !revised.plan.files.has(path));
    return { ...revised, changes: [...whole, ...others] };
  }
}

/** The plan was checked in memory; this confirms that the disk holds it, and that it is valid. */
function failuresAfter(
  root: string,
  { value, changes, plan }: Revised<Planned<unknown>>,
): string[] {
  const subjects = new Set(value.subjects);
  return [
    ...overwritten(root, changes),
    ...(subjects.size > 0 ? findingsAbout(plan, subjects) : [])
      .map(({ code, message }) => `${code}: ${message}`),
  ];
}

/** Names each file that no longer holds what was just written to it. */
export function overwritten(root: string, changes: readonly FileChange[]): string[] {
  return changes.filter(({ path, after }) => !holdsText(absolutePath(path, root), after))
    .map(({ path }) => `${path} was changed again right after this write`);
}
