/** Finds a project without loading the code that reads one. */
import { host } from "../../host/mod.ts";
import { dirname, join } from "../../host/path.ts";
import { PLAN_FILES } from "../../plan/format/paths.ts";

/** The two folders of a project. Both are absolute, with forward slashes. */
export interface Folders {
  /** Has the code, its pipeline and its flow. Commands and git run here. */
  codeRoot: string;
  /** Has the plan's files, its tags and views, and the history of their changes. */
  planRoot: string;
}

/** Says where the plan of the project in `codeRoot` lies. */
export function foldersOf(codeRoot: string): Folders {
  return { codeRoot, planRoot: codeRoot };
}

/** The nearest folder from `start` upward that holds a plan or a pipeline. */
export function findProject(start: string): string | undefined {
  for (let folder = start;; folder = dirname(folder)) {
    // One file of the four is no sign: unrelated projects use those names too.
    const hasPlan = missingFiles(folder).length <= 2;
    if (hasPlan || host.stat(join(folder, ".stepwell/pipeline.yaml"))) return folder;
    if (dirname(folder) === folder) return undefined;
  }
}

export function missingFiles(root: string): string[] {
  return PLAN_FILES.filter((path) => !host.stat(join(root, path)));
}
