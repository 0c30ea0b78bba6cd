/** Hands out slots and ports, so that programs that run at once do not meet. */
import { createServer } from "node:net";
import { join } from "pathe";
import { smallHash } from "../base/small_hash.ts";
import { errorCode, host } from "../host/mod.ts";
import { replaceFile } from "../host/replace_file.ts";
import { isRunning, ownIdentity, type ProcessIdentity } from "../process/identity.ts";
import { withLock } from "../store/journal/lock.ts";
import { readRecord } from "./files.ts";
import { type Location, workspaceSlots } from "./location.ts";

/** Below those that systems hand out by themselves, and apart enough to use `PORT + 1`. */
const PORTS = { first: 20_000, count: 1000, apart: 10 };
/** A holder in a container, or from before a reboot, cannot be asked whether it runs. */
const LEASE = { renewMs: 10_000, lapseMs: 10 * 60_000 };

export interface Slot {
  /** From 1. No other holder in this project has it. */
  number: number;
  /** `STEPWELL_SLOT`, and a `PORT` that was free and that no holder in any project has. */
  env: Record<string, string>;
  release(): void;
}

interface Holder extends ProcessIdentity {
  folder: string;
  slot: number;
  port: number;
}

/** Takes the slot that `choose` picks among those of idle workspaces, or else a new one. */
export function takeSlotOf(
  location: Location,
  choose: (idle: number[]) => number | undefined,
): Promise<Slot> {
  const { cache, folder } = location;
  const leases = join(cache, "leases");
  return withLock(join(cache, "lock"), async () => {
    const holders = liveHolders(leases);
    const held = holders.filter((holder) => holder.folder === folder).map(({ slot }) => slot);
    const existing = workspaceSlots(location);
    let slot = choose(existing.filter((slot) => !held.includes(slot)));
    if (slot === undefined) {
      for (slot = 1; held.includes(slot) || existing.includes(slot);) slot++;
    }
    const port = await freePort(smallHash(folder) + slot, holders.map(({ port }) => port));
    const holder: Holder = { ...ownIdentity(), folder, slot, port };
    const env = { STEPWELL_SLOT: String(slot), PORT: String(port) };
    return { number: slot, env, release: hold(leases, holder) };
  });
}

function hold(leases: string, holder: Holder): () => void {
  const path = join(leases, `${crypto.randomUUID()}.json`);
  const write = () => replaceFile(path, JSON.stringify(holder));
  host.makeFolder(leases);
  write();
  const renewal = setInterval(() => {
    try {
      write();
    } catch {
      // As on a full disk. The next try is long before it lapses.
    }
  }, LEASE.renewMs);
  renewal.unref();
  return () => {
    clearInterval(renewal);
    host.remove(path);
  };
}

function liveHolders(leases: string): Holder[] {
  return host.readFolder(leases).filter(({ name }) => name.endsWith(".json")).flatMap(
    ({ name }) => {
      const path = join(leases, name);
      const holder = readRecord<Holder>(path);
      const isFresh = Date.now() - (host.stat(path)?.modifiedMs ?? 0) < LEASE.lapseMs;
      if (holder && (isRunning(holder) ?? isFresh)) return holder;
      host.remove(path);
      return [];
    },
  );
}

/** The same `start` gives the same port for as long as that is free. */
async function freePort(start: number, taken: readonly number[]): Promise<number> {
  for (let step = 0; step < PORTS.count; step++) {
    const port = PORTS.first + (start + step) % PORTS.count * PORTS.apart;
    if (!taken.includes(port) && !await isInUse(port)) return port;
  }
  // A program that listens on port 0 gets a free one from the system.
  return 0;
}

function isInUse(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer();
    server.on("error", (error) => resolve(errorCode(error) === "EADDRINUSE"));
    server.listen(port, "127.0.0.1", () => server.close(() => resolve(false)));
  });
}
