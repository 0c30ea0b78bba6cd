/** A write to the plan as an operation takes and reports it. */
import type { GitCommit, GitFailure } from "../git/run.ts";
import type { ProofVerdict, Ruling } from "../plan/item/ending.ts";
import { type Planner, type Write, writePlan, type WriteRequest } from "../project/write.ts";
import type { ChangesView } from "./changes.ts";
import { shownPath, shownRoot } from "./context.ts";
import type { Context, Detail } from "./operation.ts";

/** The inputs that `runWrite` itself acts on. */
export interface WriteInput extends Omit<WriteRequest, "commit"> {
  detail?: Detail;
  commit?: boolean;
  commitMessage?: string;
}

interface Remarks extends Ruling {
  warnings?: string[];
  worktreeWarnings?: string[];
}

/** A write that was only planned. */
export interface Preview extends ChangesView, Remarks {
  root: string;
  dryRun: true;
  applied: false;
  /** An apply that passes it is refused if its changes would differ. */
  planId: string;
}

/** A write that was made. */
export interface Applied extends Remarks {
  applied: true;
  written: string[];
  verification: { ok: boolean; messages: string[] };
  /** Its number in the history, for `undo`. Absent if nothing had to change. */
  entry?: number;
  commit?: GitCommit | GitFailure;
  /** Set if the plan is shared, and only this clone has the change so far. */
  unsent?: true;
  /** The new IDs of an unsent change. They change if someone else gives them out first. */
  provisional?: string[];
}

export type WriteResult<Facts = unknown> = (Preview | Applied) & Facts;

/** Previews a planner's edits, or with `dryRun: false` makes them. */
export async function runWrite<Facts extends object>(
  input: WriteInput,
  context: Context,
  planner: Planner<Facts>,
): Promise<WriteResult<Facts>> {
  const { commitMessage } = input;
  const commit = input.commit
    ? { subject: commitMessage?.trim(), despiteFindings: context.commitsDespiteFindings }
    : undefined;
  // Whoever has just had the checks run needs no word on how to run them.
  const hasRun = input.verify && { mayRunCommands: false, mayRunChecks: false };
  const advice = waysPastProof({ ...context, ...hasRun });
  const howToAccept = wayToAccept.bind(null, context);
  const request = { ...input, commit, advice, howToAccept };
  const write = await writePlan(request, context, planner);
  if (write.applied && commitMessage && !commit) {
    write.warnings.push("A commit message alone commits nothing; add --commit.");
  }
  return await resultOfWrite(write, input, context);
}

export async function resultOfWrite<Facts extends object>(
  write: Write<Facts>,
  input: WriteInput,
  context: Context,
): Promise<WriteResult<Facts>> {
  const { applied, facts, changes } = write;
  if (!applied) return await previewOf(write, input, context);
  const { entry, failures, unsent } = applied;
  if (unsent) write.warnings.push(unsentWarning(unsent.provisional));
  return {
    applied: true,
    ...facts,
    written: changes.map(({ path }) => shownPath(context, path)),
    verification: { ok: failures.length === 0, messages: [...write.outcomes, ...failures] },
    entry,
    ...remarksOf(write),
    ...applied.commit && { commit: applied.commit },
    ...unsent && { unsent: true, provisional: unsent.provisional },
  };
}

function unsentWarning(provisional: readonly string[]): string {
  const ids = provisional.length > 1
    ? `${provisional.slice(0, 5).join(", ")}${
      provisional.length > 5 ? " and the other new IDs" : ""
    } are`
    : `${provisional[0]} is`;
  return "This is unsent: the next write or `stepwell team sync` shares it." +
    (provisional.length > 0 ? ` Until then ${ids} provisional.` : "");
}

/** The other ways past a missing proof, as this caller would write them. */
export function waysPastProof(context: Context): string {
  const { namesInputsAs, mayRunCommands, mayRunChecks } = context;
  const [verify, unverified] = {
    flags: ["--verify", '--unverified "reason"'],
    parameters: ["`verify: true`", "a reason in `unverified`"],
    controls: ["", "a reason"],
  }[namesInputsAs];
  const skip = `To finish without a proof, give ${unverified}.`;
  if (mayRunCommands) return `With ${verify} it runs first. ${skip}`;
  return mayRunChecks ? `backlog_done, of the tool set loop, runs it for you. ${skip}` : skip;
}

/** How this caller accepts a verdict that is too low for the item. */
function wayToAccept({ namesInputsAs }: Context, id: string, verdict: ProofVerdict): string {
  return {
    flags: `If it is meant so, \`stepwell done ${id} --expect ${verdict}\` accepts it.`,
    parameters: `If the user means it so, update ${id} with \`expect: "${verdict}"\`.`,
    controls: `If it is meant so, set the Expect of ${id} to ${verdict}.`,
  }[namesInputsAs];
}

async function previewOf<Facts>(
  write: Write<Facts>,
  { detail }: WriteInput,
  context: Context,
): Promise<Preview & Facts> {
  const { changesView } = await import("./changes.ts");
  const { planIdOf } = await import("../project/plan_id.ts");
  return {
    root: shownRoot(context),
    ...write.facts,
    ...write.previewFacts,
    dryRun: true,
    applied: false,
    planId: await planIdOf(write.changes),
    ...remarksOf(write),
    ...changesView(write.changes, detail ?? context.detail, context),
  };
}

function remarksOf({ ruling, warnings, worktreeWarnings }: Write<unknown>): Remarks {
  return {
    ...ruling,
    ...warnings.length > 0 && { warnings },
    ...worktreeWarnings.length > 0 && { worktreeWarnings },
  };
}
