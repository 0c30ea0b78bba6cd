/**
 * A fair lock between processes: Lamport's bakery algorithm on the entries of one folder.
 *
 * Every contender owns entries under a name that is never used again, so clearing away a dead
 * one cannot release a live one's lock. It needs no `flock`, which Node lacks, and so holds
 * between the binary and the npm package.
 */
import { join } from "pathe";
import { StepwellError } from "../../base/error.ts";
import { delay, host, nativePath } from "../../host/mod.ts";
import { isRunning, ownIdentity, type ProcessIdentity } from "../../process/identity.ts";

const DEFAULT_WAIT_SECONDS = 30;
/**
 * A process in another container or on another machine cannot be asked whether it runs. So each
 * renews its entry, which lapses soon enough for a waiter to outlast it.
 */
const LEASE = { renewMs: 2000, lapseMs: 20_000 };
const RELEASE_PAUSES_MS = [10, 50, 250, 1000];
/** The ticket of a contender that is still choosing its number. */
const CHOOSING = 0;
const ENTRY_NAME = /^(\d+)-(\d+)-(\d+)-([A-Za-z0-9]*)-[a-z0-9]+$/;

interface Entry extends ProcessIdentity {
  name: string;
  ticket: number;
}

export interface LockOptions {
  /** The action waits for no other program, so it can do without a timer, which is slow to load. */
  isBrief?: boolean;
  /** How long one holder is waited for, unless `STEPWELL_LOCK_TIMEOUT` says. */
  waitSeconds?: number;
}

/**
 * Runs `action` while holding the lock that `folder` stands for. Waiters go in order of arrival.
 * `confirmLock` throws if the lock has been taken over, as after a long pause of this process.
 */
export async function withLock<T>(
  folder: string,
  action: (confirmLock: () => void) => T | Promise<T>,
  { isBrief = false, waitSeconds = DEFAULT_WAIT_SECONDS }: LockOptions = {},
): Promise<T> {
  const contender = new Contender(folder, secondsSet() ?? waitSeconds);
  if (!isBrief) contender.keepRenewing();
  try {
    await contender.acquire();
    return await action(() => contender.confirm());
  } finally {
    await contender.release();
  }
}

class Contender {
  /** The entries that this contender has, or has tried to make. Its ticket is the last. */
  readonly #paths: string[] = [];
  #renewal: ReturnType<typeof setInterval> | undefined;

  constructor(private readonly folder: string, private readonly waitSeconds: number) {}

  async acquire(): Promise<void> {
    host.makeFolder(this.folder);
    const identity = ownIdentity();
    const nonce = Date.now().toString(36) + Math.random().toString(36).slice(2);
    const owner = `${identity.pid}-${identity.started}-${identity.place}-${nonce}`;
    this.#enter(`${CHOOSING}-${owner}`);
    const ticket = Math.max(CHOOSING, ...this.#entries().map((entry) => entry.ticket)) + 1;
    const mine = { ...identity, ticket, name: `${ticket}-${owner}` };
    this.#enter(mine.name);
    host.remove(this.#paths[0]!);
    this.#paths.shift();

    // Whoever is choosing right now may yet draw a number below ours.
    const choosers = new Set(
      this.#entries().filter(({ ticket }) => ticket === CHOOSING).map(({ name }) => name),
    );
    if (choosers.size > 0) await this.#waitOut(({ name }) => choosers.has(name));
    await this.#waitOut((entry) => entry.ticket !== CHOOSING && order(entry, mine) < 0);
    this.confirm();
  }

  confirm(): void {
    if (host.stat(this.#paths.at(-1)!)) return;
    throw new StepwellError("LOCK_LOST", "the lock was taken over while this process stood still", {
      hint: "Nothing was written. Run the command again.",
    });
  }

  keepRenewing(): void {
    this.#renewal ??= setInterval(() => this.#renew(), LEASE.renewMs);
  }

  #renew(): void {
    try {
      this.confirm();
      host.writeFile(this.#paths.at(-1)!, "");
    } catch {
      // If the entry lapses for it, `confirm` says so before anything is written.
    }
  }

  /** It never throws: by now the work is done, and its outcome is what the caller must hear. */
  async release(): Promise<void> {
    if (this.#renewal !== undefined) clearInterval(this.#renewal);
    for (const pauseMs of RELEASE_PAUSES_MS) {
      try {
        return this.#paths.forEach((path) => host.remove(path));
      } catch {
        // On Windows a virus scanner holds a new file for a moment.
        await delay(pauseMs);
      }
    }
  }

  #enter(name: string): void {
    this.#paths.push(join(this.folder, name));
    host.writeFile(this.#paths.at(-1)!, "");
  }

  /** The time limit is per holder: a long queue that moves is no reason to give up. */
  async #waitOut(isAhead: (entry: Entry) => boolean): Promise<void> {
    let holder = { name: "", since: 0 };
    while (true) {
      const ahead = this.#entries().filter(isAhead).sort(order);
      const first = ahead[0];
      if (!first) return;
      this.keepRenewing();
      if (first.name !== holder.name) holder = { name: first.name, since: performance.now() };
      const path = join(this.folder, first.name);
      if (this.#isAbandoned(first)) {
        host.remove(path);
      } else if (performance.now() - holder.since >= this.waitSeconds * 1000) {
        throw timeoutError(path, first, this.waitSeconds);
      } else {
        // Those far back look less often, and leave the processor to the holder.
        await delay(Math.min(2 * ahead.length, 50));
      }
    }
  }

  #isAbandoned(entry: Entry): boolean {
    const running = isRunning(entry);
    if (running === false) return true;
    if (running && entry.started !== "0") return false;
    // Both times are the file system's, so the clocks of two machines need not agree.
    const renewedMs = (path: string) => host.stat(path)?.modifiedMs ?? 0;
    const age = renewedMs(this.#paths.at(-1)!) - renewedMs(join(this.folder, entry.name));
    // With no start time to compare, an entry from before the last boot names another process.
    return age > (running ? host.uptimeMs() + 1000 : LEASE.lapseMs);
  }

  #entries(): Entry[] {
    return host.readFolder(this.folder).flatMap(({ name }) => {
      const [, ticket, pid, started, place] = ENTRY_NAME.exec(name) ?? [];
      if (started === undefined || place === undefined) return [];
      return { name, ticket: Number(ticket), pid: Number(pid), started, place };
    });
  }
}

function order(a: Entry, b: Entry): number {
  return a.ticket - b.ticket || (a.name < b.name ? -1 : a.name > b.name ? 1 : 0);
}

function secondsSet(): number | undefined {
  const seconds = Number.parseFloat(host.env("STEPWELL_LOCK_TIMEOUT") ?? "");
  return seconds >= 0 ? seconds : undefined;
}

function timeoutError(path: string, holder: Entry, seconds: number): StepwellError {
  const message = `the project is locked: process ${holder.pid} did not finish its write ` +
    `within ${seconds} s`;
  return new StepwellError("LOCK_TIMEOUT", message, {
    hint: "Nothing was written. Try again, or wait longer with STEPWELL_LOCK_TIMEOUT=<seconds>. " +
      `If that process hangs, end it; if it is gone for certain, delete ${nativePath(path)}.`,
  });
}
