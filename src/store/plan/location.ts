/** Finds a project without loading the code that reads one. */
import { dirname, join } from "pathe";
import { host } from "../../host/mod.ts";
import { ARCHIVE_FOLDER, isShard, PLAN_FILES } from "../../plan/format/paths.ts";
import { CONFIG_FILE } from "../sharing.ts";
import type { PlanStore } from "./store.ts";

/** The two folders of a project, absolute and with forward slashes, and what keeps its plan. */
export interface Folders {
  /** Has the code, its pipeline and its flow. Commands and git run here. */
  codeRoot: string;
  /** Has the plan's files, its tags and views, and the history of their changes. */
  planRoot: string;
  store: PlanStore;
}

/** The nearest folder from `start` upward that holds a plan, names a shared one or has a pipeline. */
export function findProject(start: string): string | undefined {
  for (let folder = start;; folder = dirname(folder)) {
    const has = (path: string) => host.stat(join(folder, path));
    if (hasPlan(folder) || has(".stepwell/pipeline.yaml") || has(CONFIG_FILE)) return folder;
    if (dirname(folder) === folder) return undefined;
  }
}

/** One file of the four is no sign: unrelated projects use those names too. */
function hasPlan(folder: string): boolean {
  return missingFiles(folder).length <= 2;
}

/** Whether the project is meant to have a plan, which this clone may have yet to fetch. */
export function expectsPlan({ planRoot, store }: Folders): boolean {
  return !store.travelsWithCode || hasPlan(planRoot);
}

export function missingFiles(root: string): string[] {
  return PLAN_FILES.filter((path) => !host.stat(join(root, path)));
}

/** The plan's files that exist or must, relative to the root. */
export function planPaths(root: string): string[] {
  const shards = host.readFolder(join(root, ARCHIVE_FOLDER))
    .map(({ name, kind }) => kind === "folder" ? "" : `${ARCHIVE_FOLDER}/${name}`)
    .filter(isShard);
  return [...PLAN_FILES, ...shards.sort()];
}
