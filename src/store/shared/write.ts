/**
 * A write to a shared plan. The remote decides it: the changes are pushed first, and reach the
 * local files only afterwards. If another writer came first, the write is planned again.
 */
import { StepwellError } from "../../base/error.ts";
import type { FileChange } from "../../markdown/edit.ts";
import type { RecordFacts } from "../journal/journal.ts";
import { planWith } from "../plan/load.ts";
import type { PlanCommit, WriteFacts, WriteOptions } from "../plan/store.ts";
import type { SharedPlan } from "../sharing.ts";
import { digestOf, isSharedFile, withChanges } from "./files.ts";
import { subjectWithTitles } from "./forge_view.ts";
import { type LocalCopy, withLocalCopy } from "./local_copy.ts";
import { leftError, problemError } from "./problems.ts";
import { pull } from "./pull.ts";
import { Sender } from "./send.ts";
import {
  hasUnsent,
  markTold,
  type RemoteProblem,
  type Renumbering,
  stateAfterPush,
  untold,
} from "./state.ts";

/** Thrown out of an action that must start again on the newer files. */
class Overtaken extends Error {}

/** `action` may run several times, so it has no effect but through `commit`. */
export function transactShared<T>(
  plan: SharedPlan,
  action: (commit: PlanCommit) => T | Promise<T>,
  { offline = false }: WriteOptions = {},
): Promise<T> {
  const patience = { timeoutMs: plan.timeoutSeconds * 1000, mayAsk: true };
  return withLocalCopy(plan, patience, async (copy) => {
    copy.warmUp();
    const write = new SharedWrite(copy, offline);
    while (true) {
      try {
        return await action((changes, facts) => write.commit(changes, facts));
      } catch (error) {
        if (error instanceof Overtaken) continue;
        // What an old copy refuses, the latest plan may allow.
        if (!(error instanceof StepwellError && await write.pullOnce())) throw error;
      }
    }
  });
}

class SharedWrite {
  readonly #sender: Sender;
  #hasAsked = false;

  constructor(private readonly copy: LocalCopy, private readonly offline: boolean) {
    this.#sender = new Sender(copy);
  }

  /** Pulls, unless this write has talked to the remote. Gives whether that brought anything. */
  async pullOnce(): Promise<boolean> {
    if (this.#hasAsked || this.offline) return false;
    this.#hasAsked = true;
    const { base } = this.copy.state;
    await pull(this.copy);
    return this.copy.state.base !== base;
  }

  async commit(
    changes: readonly FileChange[],
    { needsRemote, ...facts }: WriteFacts,
  ): ReturnType<PlanCommit> {
    const copy = this.copy;
    const toSend = changes.filter(({ path, before, after }) =>
      before !== after && isSharedFile(path)
    );
    if (toSend.length === 0) return await this.#commitUnshared(changes, facts);
    if (copy.state.hasLeft) throw leftError();
    if (!copy.state.head) throw problemError(copy.plan, copy.state.problem ?? { kind: "deleted" });
    this.#refuseRenumbered(toSend, facts.summary);
    const files = await copy.commitHandEdits();
    if (toSend.some(({ path, before }) => files.get(path) !== before)) throw new Overtaken();
    const author = facts.actor ? { name: facts.actor } : undefined;
    const after = withChanges(files, toSend);
    const plans = [files, after].map((texts) => planWith(copy.plan.folder, texts));
    const subject = subjectWithTitles(facts.summary, plans);
    // Two clones could otherwise make the very same commit, and both would take it for their own.
    const message = `${subject}\n\nWrite-Id: ${crypto.randomUUID()}`;
    const [commit, digest] = await Promise.all([
      copy.makeCommits([{ message, author, files: toSend }], { after }),
      digestOf(after),
    ]);
    this.#hasAsked = true;
    const outcome = this.offline ? undefined : await this.#sender.push(commit);
    if (outcome === "again") throw new Overtaken();
    if (outcome !== "pushed") {
      if (outcome && (needsRemote || outcome.kind !== "unreachable")) throw this.#refusal(outcome);
      return { entry: copy.write(changes, facts, { commit, digest }), isUnsent: true };
    }
    try {
      return { entry: copy.write(changes, facts, { commit, digest }, stateAfterPush(commit)) };
    } catch (error) {
      if (!(error instanceof StepwellError) || error.code !== "STALE_PLAN") {
        throw unfinished(facts, error);
      }
      // A file was saved by hand during the push. The change comes to it as any other's would.
      await pull(copy, { tip: commit });
      return { entry: undefined };
    }
  }

  /** A write with nothing to send may have been planned on old files, so it pulls first. */
  async #commitUnshared(
    changes: readonly FileChange[],
    facts: RecordFacts,
  ): ReturnType<PlanCommit> {
    if (await this.pullOnce()) throw new Overtaken();
    const entry = this.copy.write(changes, facts);
    if (!this.offline && !this.copy.state.problem) await this.#sender.sendAll();
    return { entry, isUnsent: hasUnsent(this.copy.state) };
  }

  /** A caller who has not heard that their item was renumbered would edit someone else's. */
  #refuseRenumbered(changes: readonly FileChange[], summary: string): void {
    const { plan, state } = this.copy;
    const moves = untold(plan, state.renumbered);
    const lines = (text = "") => text.split("\n");
    const written = moves.length === 0 ? [] : changes.flatMap(({ before, after }) => {
      const old = new Set(lines(before));
      return lines(after).filter((line) => !old.has(line));
    });
    const named = new Set([summary, ...written].join("\n").match(/\b[A-Z]\d+\b/g));
    const move = moves.find(({ from }) => named.has(from));
    if (!move) return;
    markTold(plan, moves);
    throw renumberedError(move, moves);
  }

  #refusal(problem: RemoteProblem): StepwellError {
    const error = problemError(this.copy.plan, problem);
    return problem.kind !== "unreachable" ? error : new StepwellError(error.code, error.message, {
      hint: "Only the remote can grant a claim. If this one got through after all, the next " +
        "command shows it. With --offline it is kept here, and someone else may take the item too.",
    });
  }
}

function renumberedError({ from, to }: Renumbering, all: readonly Renumbering[]): StepwellError {
  const moves = all.map(({ from, to }) => `${from} is now ${to}`).join(", ");
  return new StepwellError("RENUMBERED", `your provisional ${moves}`, {
    hint: `Nothing else was written. Run the command again with ${to}, or with ${from} if you ` +
      "mean the item that someone else added.",
    data: { from, to },
  });
}

function unfinished({ summary }: RecordFacts, error: unknown): StepwellError {
  const message = `"${summary}" is pushed, but the local copy lacks it: ${
    (error as Error).message
  }`;
  return new StepwellError("WRITE_UNFINISHED", message, {
    hint: "Do not repeat it. Remove the cause, and the next stepwell command fetches it.",
  });
}
