/** Waits for a role's turn. A change of the file wakes it; the interval is the fallback. */
import { dirname } from "pathe";
import { StepwellError } from "../base/error.ts";
import { absolutePath, host } from "../host/mod.ts";
import { type Flow, type FlowPlace, loadFlow } from "./load.ts";
import type { FlowState } from "./state.ts";

/** Why a wait ended. `waiting` is what a single look finds when it is another's turn. */
export type WaitOutcome = "turn" | "done" | "blocked" | "waiting" | "timeout" | "cancelled";

interface Expectation {
  role: string;
  /** Until `seq` differs from this, only the end of the flow counts. */
  afterSeq?: number;
}

/** Times are in seconds, and 0 means never. */
interface WaitOptions extends Expectation {
  interval: number;
  timeout: number;
  stallAfter: number;
  signal?: AbortSignal;
  onStall?(state: FlowState, seconds: number): void;
  /** Called when the file stays unreadable. The wait goes on. */
  onUnreadable?(error: StepwellError): void;
}

const SHORTEST_INTERVAL_MS = 100;
/** Timers overflow above this. */
const LONGEST_SLEEP_MS = 2 ** 31 - 1;

export function outcomeFor(state: FlowState, { role, afterSeq }: Expectation): WaitOutcome {
  if (state.status === "DONE") return "done";
  if (state.seq === afterSeq) return "waiting";
  if (state.status === "BLOCKED") return "blocked";
  return state.turn === role ? "turn" : "waiting";
}

/** `flow` is absent if the file could not be read at the last look. */
export async function waitForTurn(
  place: FlowPlace,
  options: WaitOptions,
): Promise<{ outcome: WaitOutcome; flow?: Flow }> {
  const { signal, stallAfter } = options;
  const intervalMs = Math.max(options.interval * 1000, SHORTEST_INTERVAL_MS);
  const deadline = performance.now() + (options.timeout * 1000 || Infinity);
  let nextLook = performance.now() + intervalMs;
  let quiet = { seq: -1, ms: 0, warnedAtMs: 0 };
  let complaint: string | undefined;
  const alarm = new Alarm(place.path, signal);
  try {
    for (let isDue = false;; isDue = performance.now() >= nextLook) {
      const read = await loadFlow(place).catch(keepExpected);
      const flow = read instanceof StepwellError ? undefined : read;
      const outcome = flow ? outcomeFor(flow.state, options) : "waiting";
      if (outcome !== "waiting") return { outcome, flow };

      if (isDue) nextLook = performance.now() + intervalMs;
      if (flow) complaint = undefined;
      if (read instanceof StepwellError) {
        // Between two looks it may just be an editor that is saving.
        if (isDue && complaint !== read.message) options.onUnreadable?.(read);
        if (isDue) complaint = read.message;
      } else if (read.state.seq !== quiet.seq) {
        quiet = { seq: read.state.seq, ms: 0, warnedAtMs: 0 };
        nextLook = performance.now() + intervalMs;
      } else if (isDue) {
        quiet.ms += intervalMs;
        if (stallAfter > 0 && quiet.ms - quiet.warnedAtMs >= stallAfter * 1000) {
          quiet.warnedAtMs = quiet.ms;
          options.onStall?.(read.state, quiet.ms / 1000);
        }
      }
      if (signal?.aborted) return { outcome: "cancelled", flow };
      if (performance.now() >= deadline) return { outcome: "timeout", flow };
      await alarm.sleep(Math.min(nextLook, deadline) - performance.now());
    }
  } finally {
    alarm.stop();
  }
}

function keepExpected(error: unknown): StepwellError {
  if (error instanceof StepwellError) return error;
  throw error;
}

/** A sleep that a change of the file or an abort cuts short, also one since the last sleep. */
class Alarm {
  readonly #signal: AbortSignal | undefined;
  readonly #unwatch: (() => void) | undefined;
  #hasRung = false;
  #wake: (() => void) | undefined;
  readonly #ring = () => {
    this.#hasRung = true;
    this.#wake?.();
  };

  constructor(path: string, signal: AbortSignal | undefined) {
    this.#signal = signal;
    signal?.addEventListener("abort", this.#ring);
    try {
      // The folder, since a write replaces the file.
      this.#unwatch = host.watch(dirname(absolutePath(host.realPath(path))), this.#ring);
    } catch {
      // Some file systems cannot be watched, and watches run out. The interval still serves.
    }
  }

  async sleep(ms: number): Promise<void> {
    if (!this.#hasRung) {
      const timer = setTimeout(this.#ring, Math.min(Math.ceil(ms), LONGEST_SLEEP_MS));
      await new Promise<void>((resolve) => this.#wake = resolve);
      clearTimeout(timer);
    }
    this.#hasRung = false;
  }

  stop(): void {
    this.#signal?.removeEventListener("abort", this.#ring);
    this.#unwatch?.();
  }
}
