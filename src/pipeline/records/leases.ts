/** Tells other processes that work is under way, in a way that a kill cannot leave behind. */
import { host } from "../../host/mod.ts";
import { replaceFile } from "../../host/replace_file.ts";
import { isRunning, ownIdentity, type ProcessIdentity } from "../../process/identity.ts";
import { withLock } from "../../store/journal/lock.ts";
import { ensureLocalFolder } from "../../store/local_folder.ts";
import { readStored, storePath } from "../layout.ts";

const RENEW_MS = 20_000;
/** A process on another machine cannot be asked, so its lease counts until it is this old. */
const EXPIRY_MS = 120_000;

interface Lease extends ProcessIdentity {
  version: 1;
}

/** Keeps out `prune` and the start of any run. Hold it briefly. */
export function withStoreLock<T>(root: string, action: () => T): Promise<T> {
  ensureLocalFolder(root);
  return withLock(storePath(root, "lock"), action);
}

/** Runs `action` under the lease `id`. Meanwhile no blob is deleted. */
export async function withLease<T>(
  root: string,
  id: string,
  action: () => T | Promise<T>,
): Promise<T> {
  const path = storePath(root, "leases", id);
  const write = () => {
    host.makeFolder(storePath(root, "leases"));
    replaceFile(path, JSON.stringify({ version: 1, ...ownIdentity() } satisfies Lease));
  };
  await withStoreLock(root, write);
  // A full disk will fail the run's own writes too, and those are reported.
  const renewal = setInterval(() => Promise.resolve().then(write).catch(() => {}), RENEW_MS);
  try {
    return await action();
  } finally {
    clearInterval(renewal);
    host.remove(path);
  }
}

export function isLeased(root: string, id: string): boolean {
  const path = storePath(root, "leases", id);
  const lease = readStored<Lease>(path);
  if (!lease) return false;
  const running = isRunning(lease);
  if (running === false || (running && lease.started !== "0")) return running;
  return Date.now() - (host.stat(path)?.modifiedMs ?? 0) < EXPIRY_MS;
}
