export const BACKLOG = "BACKLOG.md";
export const PROGRESS = "PROGRESS.md";
export const ARCHIVE_FOLDER = "docs/archive";
export const BACKLOG_ARCHIVE = "docs/archive/BACKLOG_ARCHIVE.md";
export const PROGRESS_ARCHIVE = "docs/archive/PROGRESS_ARCHIVE.md";

/** The four files that every plan has, relative to its root. */
export const PLAN_FILES = [BACKLOG, PROGRESS, BACKLOG_ARCHIVE, PROGRESS_ARCHIVE] as const;

/** Pathspecs that cover the plan's files. */
export const PLAN_PLACES = [BACKLOG, PROGRESS, ARCHIVE_FOLDER];

export const VIEWS_FILE = ".stepwell/views.json";
export const TAGS_FILE = ".stepwell/tags.json";
/** The files beside the plan that are merged with it. */
export const EXTRA_FILES = [VIEWS_FILE, TAGS_FILE];

/** In a shared plan, it has one file for each edit that was set aside. */
export const CONFLICTS_FOLDER = "conflicts";

export type ArchivePath = typeof BACKLOG_ARCHIVE | typeof PROGRESS_ARCHIVE;

export function isShard(path: string): boolean {
  return /^docs\/archive\/(?:BACKLOG|PROGRESS)_ARCHIVE[^/]+\.md$/.test(path);
}

export function isPlanFile(path: string): boolean {
  return (PLAN_FILES as readonly string[]).includes(path) || isShard(path);
}

/** Whether it is a file of the plan, or one that is merged with it. */
export function isMergedFile(path: string): boolean {
  return isPlanFile(path) || EXTRA_FILES.includes(path);
}

/** Whether the plan file holds items, as opposed to phases. */
export function holdsItems(path: string): boolean {
  return path.startsWith("BACKLOG", path.lastIndexOf("/") + 1);
}

export function shardPath(archive: ArchivePath, phase: string): string {
  return archive.replace(/\.md$/, `.p${phase}.md`);
}

/** The files of one archive in reading order: by phase, then by name, the mandatory one last. */
export function archivePaths(archive: ArchivePath, paths: Iterable<string>): string[] {
  const phaseOf = (path: string) => Number(/_ARCHIVE\.p(\d+)\.md$/.exec(path)?.[1] ?? Infinity);
  const shards = [...paths]
    .filter((path) => isShard(path) && holdsItems(path) === holdsItems(archive))
    .sort((a, b) => phaseOf(a) - phaseOf(b) || (a < b ? -1 : 1));
  return [...shards, archive];
}

/** The file whose Done Index lists the blocks of this archive file. */
export function pairedIndex(archive: string): string {
  return archive === BACKLOG_ARCHIVE ? BACKLOG : archive;
}

/** The four files, by the names that their templates have. */
export const TEMPLATE_KINDS: Record<string, string> = {
  "backlog": BACKLOG,
  "progress": PROGRESS,
  "backlog-archive": BACKLOG_ARCHIVE,
  "progress-archive": PROGRESS_ARCHIVE,
};
