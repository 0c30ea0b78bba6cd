/** The project as it was at the merge base, and as it is now. Both are read here and only here. */
import { join } from "pathe";
import { StepwellError } from "../../base/error.ts";
import { readFilesAt } from "../../git/since.ts";
import { readText } from "../../host/text_file.ts";
import { caseNames } from "../../pipeline/definition/cases.ts";
import { parsePipeline, type Pipeline } from "../../pipeline/definition/definition.ts";
import { CASES_FOLDER, PIPELINE_FILE } from "../../pipeline/layout.ts";
import { Plan } from "../../plan/plan.ts";
import { loadPlan } from "../../store/plan/load.ts";
import type { Folders } from "../../store/plan/location.ts";

/** A project without a pipeline has an empty one. */
export interface Version extends Pipeline {
  plan: Plan;
  /** The text of each case by its name. */
  cases: Map<string, string>;
  /** Why its pipeline cannot be read. */
  fault?: string;
}

export interface Versions {
  base: Version;
  head: Version;
}

const NO_PIPELINE: Pipeline = { steps: [], artifacts: [], required: [] };

/** The head is the working tree, with whatever is not yet committed. */
export async function readVersions(
  { codeRoot, planRoot, store }: Folders,
  commit: string,
): Promise<Versions> {
  const paths = [PIPELINE_FILE, ...caseNames(codeRoot).map((n) => `${CASES_FOLDER}/${n}.json`)];
  const readAt = (prefix?: string) =>
    readFilesAt(codeRoot, commit, {
      files: paths,
      folders: [CASES_FOLDER],
      wanted: (path) => caseNameOf(path) !== undefined,
      prefix,
    });
  const [here, earlier, plan] = await Promise.all([
    readAt(),
    store.planAt(commit),
    loadPlan(planRoot),
  ]);
  const then = earlier.formerFolder === undefined ? here : await readAt(earlier.formerFolder);
  const now = new Map(paths.map((path) => [path, readText(join(codeRoot, path))]));
  const earlierPlan = new Plan(earlier.files, plan);
  const pipeline = pipelineOf(now.get(PIPELINE_FILE));
  const isSame = then.get(PIPELINE_FILE) === now.get(PIPELINE_FILE);
  const earlierPipeline = isSame ? pipeline : pipelineOf(then.get(PIPELINE_FILE));
  return {
    base: { ...earlierPipeline, plan: earlierPlan, cases: casesIn(then) },
    head: { ...pipeline, plan, cases: casesIn(now) },
  };
}

function casesIn(files: ReadonlyMap<string, string | undefined>): Map<string, string> {
  return new Map([...files].flatMap(([path, text]) => {
    const name = caseNameOf(path);
    return name && text !== undefined ? [[name, text]] : [];
  }));
}

function pipelineOf(text: string | undefined): Pipeline & Pick<Version, "fault"> {
  try {
    return text === undefined ? NO_PIPELINE : parsePipeline(text);
  } catch (error) {
    if (!(error instanceof StepwellError)) throw error;
    return { ...NO_PIPELINE, fault: error.message };
  }
}

function caseNameOf(path: string): string | undefined {
  if (!path.startsWith(`${CASES_FOLDER}/`)) return undefined;
  return /^([^.].*)\.json$/.exec(path.slice(CASES_FOLDER.length + 1))?.[1];
}
