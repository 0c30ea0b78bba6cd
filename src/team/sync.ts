/** Sends, fetches, and archives what has landed. */
import { quote, StepwellError } from "../base/error.ts";
import { listCommits } from "../git/history.ts";
import { host } from "../host/mod.ts";
import {
  archiveLanded,
  type ArchiveRequest,
  type Outcome,
  recordArrival,
} from "../landing/archive_landed.ts";
import { readNews } from "../landing/arrivals.ts";
import { recordDoubts, type Reopened, reopenReverted } from "../landing/setbacks.ts";
import type { Caller } from "../project/caller.ts";
import { loadPlan } from "../store/plan/load.ts";
import { type LocalCopy, withLocalCopy } from "../store/shared/local_copy.ts";
import { oldEdits, takeIn } from "../store/shared/old_copy.ts";
import { problemError } from "../store/shared/problems.ts";
import { pull, rebase, resetTo } from "../store/shared/pull.ts";
import { PATIENTLY } from "../store/shared/remote.ts";
import { Sender } from "../store/shared/send.ts";
import type { SharedPlan } from "../store/sharing.ts";
import { conflictsOf, unsentChanges } from "./status.ts";

interface SyncRequest extends ArchiveRequest {
  /** Merges in what this branch has changed in its copy from before `team init`. */
  takeEdits?: boolean;
  /** The items whose conflicts are settled. */
  settled?: readonly string[];
  recover?: Recovery;
}

/** What a sync did, or would do. */
export interface Synced {
  /** The subjects of the changes that only this clone had. */
  sent: string[];
  archived: Outcome[];
  /** Landed, but still open. */
  held: Outcome[];
  /** Their code was reverted. */
  reopened: Reopened[];
  /** What the trunk is called now, if the remote has no branch of the name in the settings. */
  renamedTrunk?: string;
  /** The edits of this branch's old copy. `restoreFrom` is the commit that has it unedited. */
  oldEdits?: { files: string[]; taken: boolean; restoreFrom?: string };
  /** After `recover: "remote"`: the commit that keeps what this copy held. */
  replaced?: string;
}

export async function syncPlan(
  plan: SharedPlan,
  request: SyncRequest,
  caller: Caller,
): Promise<Synced> {
  const { isInStep, ...exchanged } = await withLocalCopy(plan, PATIENTLY, async (copy) => {
    const applies = request.dryRun === false;
    const replaced = applies && request.recover ? await recover(copy, request.recover) : undefined;
    const isMissing = request.recover && copy.state.base === undefined;
    const problem = isMissing ? undefined : await pull(copy);
    const isRecoverable = request.recover &&
      (problem?.kind === "deleted" || problem?.kind === "rewritten");
    if (problem && !isRecoverable) throw problemError(plan, problem);
    const edits = await oldEdits(caller.codeRoot, plan);
    if (applies && edits && request.takeEdits) await takeIn(caller.codeRoot, edits, copy);
    dismiss(copy, request);
    const sent = await unsentChanges(plan);
    const failure = applies && await new Sender(copy).sendAll();
    if (failure) throw problemError(plan, failure);
    return {
      sent,
      replaced,
      oldEdits: edits &&
        { files: edits.paths, taken: !!request.takeEdits, restoreFrom: edits.fork },
      isInStep: !problem && !copy.state.hasLeft,
    };
  });
  const followed = isInStep && await followTrunk(request, caller);
  return { ...exchanged, archived: [], held: [], reopened: [], ...followed };
}

async function followTrunk(request: SyncRequest, caller: Caller): Promise<Partial<Synced>> {
  const remote = caller.store.trunk!;
  const { tip, name } = await remote.fetch();
  const news = await readNews(await loadPlan(caller.planRoot), remote, tip);
  const outcomes = await archiveLanded(news.arrivals, request, caller);
  const held = outcomes.filter(({ reason }) => reason);
  if (request.dryRun === false) {
    for (const arrival of news.arrivals.filter(({ id }) => held.some((one) => one.id === id))) {
      await recordArrival(arrival, remote.configuredName ?? "HEAD", caller);
    }
    await recordDoubts(news, caller);
  }
  return {
    archived: outcomes.filter(({ reason }) => !reason),
    held,
    reopened: await reopenReverted(news, { ...request, remote }, caller),
    renamedTrunk: name === (remote.configuredName ?? name) ? undefined : name,
  };
}

function dismiss({ plan }: LocalCopy, { settled = [], dryRun }: SyncRequest): void {
  const conflicts = conflictsOf(plan);
  const unknown = settled.find((id) => !conflicts.some((conflict) => conflict.id === id));
  if (unknown !== undefined) {
    throw new StepwellError("UNKNOWN_CONFLICT", `there is no conflict about ${quote(unknown)}`, {
      hint: "`stepwell team status` lists them.",
    });
  }
  if (dryRun !== false) return;
  for (const { id, file } of conflicts) if (settled.includes(id)) host.remove(file);
}

/** `merge`: the branch gets what only this copy has. `remote`: this copy becomes the branch. */
type Recovery = "merge" | "remote";

/** Gives the commit that keeps the copy's former files, if they were replaced. */
export async function recover(copy: LocalCopy, way: Recovery): Promise<string | undefined> {
  const { plan } = copy;
  const tip = await copy.remote.fetchTip();
  if (way === "remote") {
    if (!tip) throw problemError(plan, { kind: "deleted" });
    return await resetTo(copy, tip);
  }
  await copy.commitHandEdits();
  const head = copy.state.head!.commit;
  if (tip) await rebase(copy, tip, await lastCommonState(plan.repository.top, { head, tip }));
  // Without a base, the next push makes the branch.
  else copy.save({ base: undefined });
  return undefined;
}

/** Our newest commit whose files the branch has had too. A rewrite changes IDs, but keeps trees. */
async function lastCommonState(
  top: string,
  { head, tip }: { head: string; tip: string },
): Promise<string | undefined> {
  const [ours, theirs] = await Promise.all([listCommits(top, head), listCommits(top, tip)]);
  const trees = new Set(theirs.map(({ tree }) => tree));
  return ours.findLast(({ tree }) => trees.has(tree))?.id;
}
