/** The files that record work rather than being it: plans, their lists, and the state of a flow. */
import { join } from "pathe";
import { absolutePath, host } from "../../host/mod.ts";
import { ARCHIVE_FOLDER, BACKLOG, EXTRA_FILES, isPlanFile } from "../../plan/format/paths.ts";
import { STAGED_SUFFIX } from "../../store/journal/journal.ts";
import { LOCAL_FOLDER } from "../../store/local_folder.ts";
import { foldersOf } from "../../store/open/folders.ts";
import { missingFiles, planPaths } from "../../store/plan/location.ts";
import { readStoredText } from "../layout.ts";
import { ifReadable } from "./listing.ts";

const FLOW_FOLDER = ".stateful-spec";
/** A plan in a folder of such a name is data that a check may read. */
const TEST_DATA =
  /(?:^|\/)_*(?:tests?|specs?|e2e|fixtures?|test[-_]?data|snapshots?|examples?|samples?|templates?)_*\//i;

/**
 * Those of a tree's paths that hold the project's plan or another plan in the repository.
 * `prefix` is the project's path below `top`, with a slash at its end unless it is empty.
 */
export function recordsOfWork(
  paths: Iterable<string>,
  { top, prefix }: { top: string; prefix: string },
): string[] {
  // One test rules out nearly every file of a large tree.
  const candidates = [...paths].filter((path) => /(?:^|\/)\.st|\.md$|-tmp$/.test(path));
  const others = candidates.filter((path) => `/${path}`.endsWith(`/${BACKLOG}`))
    .map((path) => path.slice(0, -BACKLOG.length))
    .filter((folder) => !TEST_DATA.test(folder) && missingFiles(`${top}/${folder}`).length <= 2);
  const folders = [...new Set([prefix, ...others])];
  const isRecord = (path: string) =>
    path.endsWith(STAGED_SUFFIX) || `/${path}`.includes(`/${LOCAL_FOLDER}/`) ||
    folders.some((folder) => path.startsWith(folder) && isRecordOfWork(path.slice(folder.length)));
  return [...candidates.filter(isRecord), ...folders.flatMap((folder) => realFiles(top, folder))];
}

/** Every text that may cite a run. */
export function planTexts(root: string): string[] {
  return [...new Set([root, foldersOf(root).planRoot])].flatMap(textsIn);
}

function textsIn(root: string): string[] {
  const paths = ["", ARCHIVE_FOLDER, FLOW_FOLDER].flatMap((folder) =>
    host.readFolder(join(root, folder))
      .filter(({ kind }) => kind !== "folder")
      .map(({ name }) => join(folder, name))
  );
  return paths.filter(isRecordOfWork).map((path) => readStoredText(join(root, path)) ?? "");
}

/** `path` is relative to a plan's folder. */
function isRecordOfWork(path: string): boolean {
  return isPlanFile(path) || EXTRA_FILES.includes(path) || path.startsWith(`${FLOW_FOLDER}/`);
}

/** Where a plan's files lie below `top` once links are followed. */
function realFiles(top: string, folder: string): string[] {
  const realTop = `${absolutePath(host.realPath(top))}/`;
  return [...planPaths(`${top}/${folder}`), ...EXTRA_FILES].flatMap((path) => {
    const real = ifReadable(() => absolutePath(host.realPath(`${top}/${folder}${path}`)));
    return real?.startsWith(realTop) ? real.slice(realTop.length) : [];
  });
}
