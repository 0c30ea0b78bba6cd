/** Decides how many runs of the checks are under way at once. */
import { availableParallelism, cpus, freemem, totalmem } from "node:os";

interface Admission {
  /** It waits for all others to end, and none starts beside it. */
  isAlone?: boolean;
  signal?: AbortSignal;
}

/** Without a limit, one more run may start after each such interval in which the machine had room. */
const SAMPLE_MS = 100;
const IDLE_CORES = 0.5;
const FREE_MEMORY = 0.15;
const MOST_RUNS = 32;

export class Throttle {
  /** By default a few, and more while processors and memory are to spare, as when tests mostly wait. */
  limit: number | undefined;
  #running = 0;
  #started = 0;
  #isTakenAlone = false;
  readonly #waiting: { isAlone?: boolean; start(): void }[] = [];
  #sampler: ReturnType<typeof setTimeout> | undefined;

  constructor(limit?: number) {
    this.limit = limit;
  }

  /** Also gives whether another run was under way at some point. */
  async run<T>(
    action: () => Promise<T>,
    admission: Admission = {},
  ): Promise<{ value: T; wasBeside: boolean }> {
    await this.#admit(admission);
    const [others, started] = [this.#running - 1, this.#started];
    try {
      const value = await action();
      return { value, wasBeside: others > 0 || this.#started > started };
    } finally {
      this.#running--;
      this.#isTakenAlone = false;
      this.#startNext();
    }
  }

  #admit({ isAlone, signal }: Admission): Promise<void> {
    signal?.throwIfAborted();
    return new Promise((resolve, reject) => {
      const giveUp = () => {
        this.#waiting.splice(this.#waiting.indexOf(waiter), 1);
        reject(signal!.reason);
        this.#startNext();
      };
      const start = () => {
        signal?.removeEventListener("abort", giveUp);
        resolve();
      };
      const waiter = { isAlone, start };
      // Others wait on what a second run shows, so it goes before those that have had none.
      const place = isAlone ? this.#waiting.findIndex((other) => !other.isAlone) : -1;
      this.#waiting.splice(place < 0 ? this.#waiting.length : place, 0, waiter);
      signal?.addEventListener("abort", giveUp);
      this.#startNext();
    });
  }

  #startNext(room = 0): void {
    // A test runner mostly uses several processors by itself.
    const usual = this.limit ?? Math.max(2, Math.floor(availableParallelism() / 4));
    for (let next; (next = this.#waiting[0]) && !this.#isTakenAlone;) {
      if (next.isAlone && this.#running > 0) break;
      if (this.#running >= usual && room-- <= 0) return this.#sampleLater();
      this.#waiting.shift();
      this.#running++;
      this.#started++;
      this.#isTakenAlone = !!next.isAlone;
      next.start();
    }
  }

  #sampleLater(): void {
    if (this.limit !== undefined || this.#sampler !== undefined) return;
    const [idle, began] = [idleMs(), performance.now()];
    this.#sampler = setTimeout(() => {
      this.#sampler = undefined;
      const hasRoom = (idleMs() - idle) / (performance.now() - began) >= IDLE_CORES &&
        freemem() > FREE_MEMORY * totalmem() && this.#running < MOST_RUNS;
      this.#startNext(hasRoom && this.limit === undefined ? 1 : 0);
    }, SAMPLE_MS);
  }
}

function idleMs(): number {
  return cpus().reduce((sum, { times }) => sum + times.idle, 0);
}
