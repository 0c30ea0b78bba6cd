/** Deletes old runs and variance reports, and then the blobs and cache entries that none uses. */
import { host } from "../../host/mod.ts";
import { transact } from "../../store/journal/transaction.ts";
import { readStored, storePath } from "../layout.ts";
import { isLeased, withStoreLock } from "../records/leases.ts";
import { blobsOf } from "../records/records.ts";
import { ID_PATTERN, type RunFolder, runFolders } from "../records/run_folders.ts";
import { readRun, RUN_FILE, withUnits } from "../records/runs.ts";
import { planTexts } from "../tree/plan_files.ts";
import type { CacheEntry } from "./cache.ts";

const DAY_MS = 86_400_000;

interface PruneOptions {
  /** The newest runs that stay in any case. */
  keep: number;
  /** Only runs older than this go. */
  olderThanDays?: number;
  now: Date;
  apply: boolean;
}

interface Pruning {
  /** The ids of the runs that go. */
  runs: string[];
  reports: string[];
  blobs: number;
  bytes: number;
  keptRuns: number;
  /** The runs that stay only because the plan cites them. */
  cited: string[];
  /** A run is under way and may come to use any blob, so all stay until the next `prune`. */
  blobsDeferred: boolean;
}

export async function prune(root: string, options: PruneOptions): Promise<Pruning> {
  if (!options.apply || !host.stat(storePath(root, "lock"))) return sweep(root, options);
  // Under the plan's lock too, so that no run comes to be cited while it is being deleted.
  return await transact(root, () => withStoreLock(root, () => sweep(root, options)));
}

function sweep(root: string, { keep, olderThanDays, now, apply }: PruneOptions): Pruning {
  const remove = (path: string) => apply && host.remove(path);
  const isOld = ({ timeMs }: RunFolder, age: number) =>
    age >= keep && (olderThanDays === undefined || timeMs < now.getTime() - olderThanDays * DAY_MS);
  const leases = host.readFolder(storePath(root, "leases")).map(({ name }) => name);
  const active = leases.filter((id) => isLeased(root, id));
  const cited = new Set(planTexts(root).flatMap((text) => text.match(ID_PATTERN) ?? []));

  const shelves = [runFolders(root, "runs"), runFolders(root, "adopted")];
  const entries = shelves.flat();
  const old = shelves.flatMap((shelf) => shelf.filter(isOld)).filter(({ id }) =>
    !active.includes(id)
  );
  const doomed = new Set(old.filter(({ id }) => !cited.has(id)));
  const reports = runFolders(root, "variance").filter(isOld);
  // Once this file is gone, readers pass over the folder.
  for (const { folder } of doomed) remove(`${folder}/${RUN_FILE}`);
  for (const { folder } of [...doomed, ...reports]) remove(folder);

  const unused = active.length > 0
    ? []
    : unusedFiles(root, entries.filter((entry) => !doomed.has(entry)));
  const blobs = unused.filter((path) => path.startsWith(storePath(root, "blobs")));
  const bytes = blobs.reduce((sum, path) => sum + (host.stat(path)?.size ?? 0), 0);
  for (const path of unused) remove(path);
  return {
    runs: Array.from(doomed, ({ id }) => id),
    reports: reports.map(({ id }) => id),
    blobs: blobs.length,
    bytes,
    keptRuns: entries.length - doomed.size,
    cited: old.filter((entry) => !doomed.has(entry)).map(({ id }) => id),
    blobsDeferred: active.length > 0,
  };
}

/** Call it only while no lease is held. */
function unusedFiles(root: string, kept: readonly RunFolder[]): string[] {
  const used = new Set<string | undefined>();
  for (const entry of kept) {
    const run = readRun(root, entry);
    // There is no telling what a run of a later version uses.
    if (!run && host.stat(`${entry.folder}/${RUN_FILE}`)?.size) return [];
    if (!run) continue;
    used.add(run.record.input);
    for (const hash of withUnits(run).units.flatMap(blobsOf)) used.add(hash);
  }
  const filesOf = (shelf: "cache" | "blobs" | "leases", isUsed: (name: string) => boolean) =>
    host.readFolder(storePath(root, shelf))
      .filter(({ name }) => !isUsed(name))
      .map(({ name }) => storePath(root, shelf, name));
  return [
    ...filesOf("cache", (key) => {
      const entry = readStored<CacheEntry>(storePath(root, "cache", key));
      return !!entry && blobsOf(entry).every((hash) => used.has(hash));
    }),
    ...filesOf("blobs", (hash) => used.has(hash)),
    ...filesOf("leases", () => false),
  ];
}
