/** Pushing, and finding out what became of a push. */
import { StepwellError } from "../../base/error.ts";
import { isAncestor } from "../../git/history.ts";
import { delay } from "../../host/mod.ts";
import type { LocalCopy } from "./local_copy.ts";
import { leftError } from "./problems.ts";
import { pull } from "./pull.ts";
import { hasUnsent, type RemoteProblem, stateAfterPush } from "./state.ts";

const GIVE_UP_MS = 300_000;
/** How often a push may fail although the branch stands still and can be fetched. */
const FAILURES_ALLOWED = 4;
/** The longest pause, as a multiple of the time that one attempt takes. */
const WIDEST_PAUSE = 12;

/** One command's attempts to push. */
export class Sender {
  readonly #startedAt = performance.now();
  #losses = 0;
  #failures = 0;
  #quickestMs = Infinity;

  constructor(private readonly copy: LocalCopy) {}

  /**
   * Pushes a commit that descends from the base. After `again`, the copy has moved on, and the
   * caller tries anew. After a problem that is `unreachable`, the push may or may not have arrived.
   */
  async push(commit: string): Promise<"pushed" | "again" | RemoteProblem> {
    const copy = this.copy;
    const { base, hasLeft } = copy.state;
    if (hasLeft) throw leftError();
    copy.save({ askedAt: undefined });
    const started = performance.now();
    const pushed = await copy.remote.push(commit, base);
    this.#quickestMs = Math.min(this.#quickestMs, performance.now() - started);
    if (pushed === "pushed") return pushed;
    const { failure, message } = pushed;
    if (failure === "refused") return this.#remember({ kind: "refused", message });
    if (failure === "overtaken") await this.#backOff();

    const fetched = await copy.remote.fetch();
    if ("kind" in fetched) return this.#remember(fetched);
    const { tip } = fetched;
    const mayHaveArrived = tip && tip !== base;
    if (mayHaveArrived && await isAncestor(copy.plan.repository.top, commit, tip)) return "pushed";
    if (tip !== base) return await pull(copy, fetched) ?? "again";
    // The push may still be on its way. Only the same commit cannot arrive twice.
    if (++this.#failures < FAILURES_ALLOWED) return await this.push(commit);
    return this.#remember({ kind: failure === "overtaken" ? "refused" : "unreachable", message });
  }

  /** Pushes what is unsent. Gives what prevents that. */
  async sendAll(): Promise<RemoteProblem | undefined> {
    const copy = this.copy;
    await copy.commitHandEdits();
    while (hasUnsent(copy.state)) {
      const { commit } = copy.state.head!;
      const outcome = await this.push(commit);
      if (outcome === "pushed") copy.save(stateAfterPush(commit));
      else if (outcome !== "again") return outcome;
    }
    return undefined;
  }

  #remember(problem: RemoteProblem): RemoteProblem {
    // A refused push says nothing about reading.
    this.copy.save(problem.kind === "refused" ? {} : { problem, askedAt: Date.now() });
    return problem;
  }

  /** The first loss only shows that the copy was behind. Later ones show a crowd. */
  async #backOff(): Promise<void> {
    if (performance.now() - this.#startedAt > GIVE_UP_MS) {
      throw new StepwellError("REMOTE_BUSY", "other writers kept coming first", {
        hint: "Nothing was written. Try again; `stepwell batch` makes many changes as one.",
      });
    }
    const widest = Math.min(2 ** this.#losses++ - 1, WIDEST_PAUSE) * 2 * this.#quickestMs;
    if (widest > 0) await delay(Math.random() * widest);
  }
}
