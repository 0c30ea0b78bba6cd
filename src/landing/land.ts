/**
 * Puts a candidate on the trunk as one commit, and archives its item. Where the plan lies among the
 * code, the same edit is made to three versions of it: the trunk's, the staged one and the working
 * one. So whatever else the person has changed in theirs stays uncommitted.
 */
import { join } from "pathe";
import { StepwellError } from "../base/error.ts";
import { readTree } from "../git/blobs.ts";
import { remoteOf } from "../git/branches.ts";
import type { Move } from "../git/checked_out_branch.ts";
import { commitTree, type StoredFile, storeTexts, treeOf, treeWith } from "../git/commits.ts";
import { finishItems, type FinishRequest } from "../plan/edit/finish_item.ts";
import { revise, type Revision } from "../plan/edit/revision.ts";
import { PLAN_PLACES } from "../plan/format/paths.ts";
import type { Grounds, ProofVerdict } from "../plan/item/ending.ts";
import { type Item, type Section, textsOf } from "../plan/item/item.ts";
import { planOf } from "../plan/merge/plan_merge.ts";
import type { Plan } from "../plan/plan.ts";
import type { Caller } from "../project/caller.ts";
import { recordReleases } from "../project/claims.ts";
import { ProofGate } from "../project/proof_gate.ts";
import { writePlan, type WriteRequest } from "../project/write.ts";
import { commitMessage, type MessageFacts } from "./commit_message.ts";
import type { Trunk } from "./trunk.ts";
import { workOf } from "./work.ts";

/** An item's work, with its evidence. */
interface Candidate extends MessageFacts {
  /** The items that were found along the way, which are committed with it. */
  addedItems: readonly string[];
  isApproved?: boolean;
  /** For a parent without code: its work is all that the branch has and this one lacks. */
  standsForBranchOff?: string;
}

/** Stored before the trunk moves, so that a landing which is cut off can be settled. */
export interface TrunkMove extends Move {
  at: string;
}

interface PlannedLanding {
  move: TrunkMove;
  /** The plan's files that archiving changes in this tree, by their paths from the top. */
  planFiles(tree: string): Promise<readonly StoredFile[]>;
}

/** Whoever makes a candidate has held its verdict against the run's own settings. */
const ANY_VERDICT: ProofVerdict = "altered";
const REFUSALS = ["NOT_FINISHED", "NOT_PROVEN"];

export class Lander {
  constructor(
    private readonly candidate: Candidate,
    private readonly trunk: Trunk,
    private readonly caller: Caller,
  ) {}

  /** Makes the commit that would follow `from`, or says why `done` would refuse the item. */
  async plan(
    { from, codeTree }: Omit<Move, "to">,
    working: Plan,
  ): Promise<PlannedLanding | { refusal: string }> {
    const { candidate: { id, evidence, isApproved }, caller } = this;
    const { top } = this.trunk.repository;
    const now = caller.now();
    const gate = new ProofGate(caller, { prove: () => evidence, accepts: ANY_VERDICT });
    // Whether a push counts is asked once it has been made.
    const waits = this.trunk.place !== "remote" && await this.#awaitsMerge();
    try {
      await gate.pass(working.items.get(id)!, working);
      const stacksOn = waits ? this.trunk.name : undefined;
      revise(
        working,
        { now },
        (revision) => this.#finish(revision, { force: isApproved, stacksOn }),
      );
    } catch (error) {
      if (!(error instanceof StepwellError) || !REFUSALS.includes(error.code)) throw error;
      return { refusal: error.message };
    }
    const archivedIn = async (tree: string) =>
      waits ? [] : await this.#archivedIn(tree, working, { now, grounds: gate.grounds });
    const [files, trunkTree] = await Promise.all([archivedIn(from), treeOf(top, from)]);
    const tree = files.length > 0 ? await treeWith(top, codeTree, files) : codeTree;
    const to = await this.commit(from, tree);
    return {
      move: { from, to, codeTree, at: now.toISOString() },
      planFiles: (tree) => tree === trunkTree ? Promise.resolve(files) : archivedIn(tree),
    };
  }

  /** Gives what is in the way, if anything; `moved` says that the trunk has another tip by now. */
  land({ move, planFiles }: PlannedLanding): ReturnType<Trunk["advance"]> {
    return this.trunk.advance({ ...move, indexFiles: planFiles, after: () => this.#archive(move) });
  }

  /** Settles a landing that was cut off, and gives whether the work is on the trunk. */
  recover(move: TrunkMove): Promise<boolean> {
    return this.trunk.recover(move, () => this.#archive(move));
  }

  /** The work as one commit. */
  commit(parent: string, tree: string): Promise<string> {
    const facts = { parents: [parent], message: commitMessage(this.candidate), isFinal: true };
    return commitTree(this.trunk.repository.top, tree, facts);
  }

  /** Leaves the item in review, to be archived once this branch is merged. */
  async awaitMerge(branch: string, { from, to }: Pick<Move, "from" | "to">): Promise<boolean> {
    const work = await workOf(
      this.trunk.repository.top,
      to,
      this.candidate.standsForBranchOff ?? from,
    );
    if (work) await this.#finishInWorkingPlan({ landing: { ...work, branch } });
    return !!work;
  }

  async #awaitsMerge(): Promise<boolean> {
    const { place, name: branch, repository: { top } } = this.trunk;
    const push = place === "remote" ? { remote: await remoteOf(top, branch), branch } : undefined;
    return place === "aside" || !await this.caller.store.countsAsLanded(push);
  }

  async #archive(move: TrunkMove): Promise<void> {
    const waits = await this.#awaitsMerge();
    if (waits && await this.awaitMerge(this.trunk.name, move)) return;
    // The commit that has the archiving cannot name itself, and the working plan must agree with it.
    if (!waits && this.trunk.place === "folder") {
      await this.#finishInWorkingPlan({}, () => new Date(move.at));
    } else await this.#finishInWorkingPlan({ commit: move.to });
  }

  async #finishInWorkingPlan(facts: Partial<FinishRequest>, now = this.caller.now): Promise<void> {
    const { id, actor, evidence } = this.candidate;
    const caller = { ...this.caller, now, signal: undefined, actorName: actor };
    const request: WriteRequest = {
      dryRun: false,
      prove: () => evidence,
      accepts: ANY_VERDICT,
      hasLanded: true,
    };
    const { facts: finished } = await writePlan(request, caller, (revision) => {
      const item = revision.plan.items.get(id);
      if (item) this.#finish(revision, { ...facts, force: true });
      return { facts: item, summary: `done ${id}`, outcomes: [] };
    });
    if (finished) await recordReleases(caller.planRoot, [finished]);
  }

  async #archivedIn(
    tree: string,
    working: Plan,
    options: { now: Date; grounds: ReadonlyMap<string, Grounds> },
  ): Promise<StoredFile[]> {
    const { candidate: { id, addedItems }, caller: { codeRoot, store } } = this;
    const files = await readTree(codeRoot, tree, store.isAmongCode, PLAN_PLACES);
    if (files.size === 0) return [];
    const plan = planOf(files, working);
    const { changes } = revise(plan, options, (revision) => {
      for (const other of [...addedItems, id]) {
        adopt(revision, working.items.get(other), { replaces: other === id });
      }
      // The working plan has had the say on what must be finished first.
      if (revision.items.all(id).length > 0) this.#finish(revision, { force: true });
    });
    const { top, prefix } = this.trunk.repository;
    return storeTexts(top, new Map(changes.map(({ path, after }) => [join(prefix, path), after!])));
  }

  #finish(revision: Revision, facts: Partial<FinishRequest>): void {
    const { id, actor, isApproved, summary: note } = this.candidate;
    finishItems(revision, { ...facts, ids: [id], by: actor, isApproved, note });
    revision.items.requestStamp();
  }
}

/** Where an item from another version of the plan belongs. */
export function sectionFor({ plan, items }: Revision, { section, priority }: Item): Section {
  return plan.backlog.sections.find(({ label }) => label === section?.label) ??
    items.ensureSection(priority === "unknown" ? "🟡" : priority);
}

/** Brings an item in as the working plan has it. */
function adopt(
  revision: Revision,
  item: Item | undefined,
  { replaces }: { replaces: boolean },
): void {
  if (!item) return;
  const [older] = revision.items.all(item.id);
  if (older && replaces) revision.items.rewrite(older, textsOf(item));
  if (!revision.plan.knows(item.id)) revision.items.put(sectionFor(revision, item), textsOf(item));
}
