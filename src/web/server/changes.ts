/** Notices changes to projects' files, whoever makes them. */
import { join } from "pathe";
import { FLOW_FOLDER, STATE_FILE } from "../../flow/paths.ts";
import { findRepository, siblingRoots } from "../../git/repository.ts";
import { host } from "../../host/mod.ts";
import { PIPELINE_FILE, storePath } from "../../pipeline/layout.ts";
import { isLeased } from "../../pipeline/records/leases.ts";
import { runFolders, type ShelfName } from "../../pipeline/records/run_folders.ts";
import { localDate } from "../../plan/format/dates.ts";
import { ARCHIVE_FOLDER, BACKLOG, TAGS_FILE, VIEWS_FILE } from "../../plan/format/paths.ts";
import { WorkFolder } from "../../runner/state/work_folder.ts";
import { configFolder } from "../../store/lists/projects.ts";
import { signatureOf } from "../../store/plan/load.ts";
import { foldersOf, openFolders } from "../../store/open/folders.ts";
import type { Topic } from "../protocol.ts";

/** Lets a write's several renames arrive as one change. */
const SETTLE_MS = 8;
/** Catches what no watcher reports: network drives, and folders that come and go. */
const POLL_MS = 1000;
const JOB_BRANCHES = "refs/heads/stepwell/work";
const WATCHED = [".", ARCHIVE_FOLDER, ".stepwell", FLOW_FOLDER];

const SIGNATURES: Record<Topic, (root: string) => string> = {
  plan(root) {
    const { planRoot } = foldersOf(root);
    const repository = findRepository(planRoot);
    return [
      host.stat(root)?.kind,
      signatureOf(planRoot),
      signatureIn(planRoot, [TAGS_FILE, VIEWS_FILE]),
      // An item's state also follows from other worktrees' claims, the flow's work, and the day.
      (repository ? siblingRoots(repository) : []).map((other) => signatureIn(other, [BACKLOG])),
      SIGNATURES.flow(root),
      // The board names the pipeline's steps.
      signatureIn(root, [PIPELINE_FILE]),
      localDate(new Date()),
    ].join();
  },
  flow: (root) => signatureIn(root, [STATE_FILE]),
  runs: (root) => {
    const live = liveLeases(root);
    const shelves = (["runs", "adopted", "variance"] as const).map((shelf) =>
      shelfSignature(root, shelf, live)
    );
    return [signatureIn(root, [PIPELINE_FILE]), live, shelves].join();
  },
  work: (root) => WorkFolder.find(root)?.signature() ?? "",
  commits(root) {
    const folder = findRepository(root)?.commonFolder;
    if (!folder) return "";
    const worktrees = host.readFolder(join(folder, "worktrees")).map(({ name }) =>
      `worktrees/${name}`
    );
    const logs = (each: string) => [`${each}/logs/HEAD`, `${each}/reftable/tables.list`];
    // A job's branch can move although nobody has it checked out.
    const branches = host.readFolder(join(folder, JOB_BRANCHES))
      .map(({ name }) => `${JOB_BRANCHES}/${name}`);
    return signatureIn(folder, [...[".", ...worktrees].flatMap(logs), ...branches]);
  },
  projects: () => signatureIn(configFolder(), ["projects.json"]),
};
const TOPICS = Object.keys(SIGNATURES) as Topic[];

/** Calls `listener` with what has changed, until the returned function is called. */
export function watchProjects(
  roots: readonly string[],
  listener: (topics: Topic[]) => void,
): () => void {
  const read = (topic: Topic) => roots.map((root) => attempt(() => SIGNATURES[topic](root))).join();
  const known = new Map(TOPICS.map((topic) => [topic, read(topic)]));
  let settling: ReturnType<typeof setTimeout> | undefined;
  const check = () => {
    clearTimeout(settling);
    settling = undefined;
    const changed = TOPICS.filter((topic) => {
      const before = known.get(topic);
      return known.set(topic, read(topic)).get(topic) !== before;
    });
    if (changed.length > 0) listener(changed);
  };
  const watchers = [
    ...new Set(roots.flatMap((root) => [root, attempt(() => foldersOf(root).planRoot) ?? root])),
  ].flatMap((root) => WATCHED.map((folder) => join(root, folder)))
    .map((folder) =>
      attempt(() => host.watch(folder, () => settling ??= setTimeout(check, SETTLE_MS)))
    );
  let following: Promise<unknown> | undefined;
  const polling = setInterval(() => {
    check();
    // A shared plan is fetched whenever it grows old, and its files then change like any others.
    following ??= Promise.allSettled(roots.map((root) => openFolders(root)))
      .finally(() => following = undefined);
  }, POLL_MS);
  return () => {
    clearInterval(polling);
    clearTimeout(settling);
    for (const stop of watchers) stop?.();
  };
}

function signatureIn(folder: string, paths: readonly string[]): string {
  return paths.map((path) => host.stat(join(folder, path))?.signature).join();
}

/** A run that is killed changes no file. Only its lease tells, by naming a process that is gone. */
function liveLeases(root: string): string[] {
  return host.readFolder(storePath(root, "leases")).map(({ name }) => name)
    .filter((id) => isLeased(root, id));
}

/** An entry's files grow while it runs. */
function shelfSignature(root: string, shelf: ShelfName, live: string[]): string {
  const growing = runFolders(root, shelf).filter(({ id }, at) => at === 0 || live.includes(id));
  return signatureIn(storePath(root, shelf), ["."]) +
    growing.map(({ folder }) =>
      signatureIn(folder, host.readFolder(folder).map(({ name }) => name))
    );
}

/** A folder that is missing or unreadable now is looked at again by the next poll. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
