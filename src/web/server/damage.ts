/** What is wrong with a plan's files, so that no page shows a part of it as the whole. */
import { explainError } from "../../host/explain_error.ts";
import { BACKLOG, PROGRESS } from "../../plan/format/paths.ts";
import type { Plan } from "../../plan/plan.ts";
import { type Code, CODES, type Problem } from "../../plan/validate/codes.ts";
import { validateProject } from "../../project/validate.ts";
import { foldersOf } from "../../store/open/folders.ts";
import { loadPlan } from "../../store/plan/load.ts";
import type { Damage, Project } from "../protocol.ts";

/** With these, every page still shows what the files mean. The Plan page lists them. */
const HARMLESS: readonly Code[] = [
  "BLOCK_UNSTRUCTURED",
  "DATE_LEGACY",
  "EMPTY_MARKER_STALE",
  "INDEX_LOCATION",
  "PHASE_MIDWAY",
  "PHASE_PLANNED",
  "PRIO_MISSING",
  "STEP_NOT_STRICT",
];
/** These make a file read wrongly, so other problems may only follow from them. */
const CAUSES: readonly Code[] = ["CONFLICT_MARKER", "FENCE_UNCLOSED", "ITEM_AMBIGUOUS"];
const MOST_LISTED = 200;

export async function readDamage(projects: readonly Project[]): Promise<Damage[]> {
  const damageOf = async ({ id: project, root }: Project): Promise<Damage[]> => {
    try {
      const folders = foldersOf(root);
      const plan = await loadPlan(folders.planRoot);
      const { findings, warnings } = await validateProject(plan, folders);
      const problems = [...findings, ...warnings]
        .filter(({ code }) => !HARMLESS.includes(code))
        .sort((a, b) => Number(CAUSES.includes(b.code)) - Number(CAUSES.includes(a.code)))
        .slice(0, MOST_LISTED)
        .map((problem) => {
          const { code, file, line, message } = problem;
          return {
            code,
            file,
            line,
            message,
            hint: CODES[code].hint,
            within: itemAround(problem, plan),
          };
        });
      return [...emptyFiles(plan), ...problems].map((damage) => ({ project, ...damage }));
    } catch (error) {
      const { code, message, hint } = explainError(error);
      return code === "PROJECT_NOT_INITIALIZED" ? [] : [{ project, code, message, hint }];
    }
  };
  return (await Promise.all(projects.map(damageOf))).flat();
}

/** An empty file is a valid plan, but far more often a save that went wrong. */
function emptyFiles(plan: Plan): Omit<Damage, "project">[] {
  return [BACKLOG, PROGRESS].filter((file) => plan.file(file).text.trim() === "").map((file) => ({
    code: "FILE_EMPTY",
    file,
    line: 1,
    message: "the file is empty",
    hint: "If it had text, restore it from git or from your editor’s history.",
  }));
}

function itemAround({ code, line }: Problem, plan: Plan): string | undefined {
  if (code !== "ITEM_AMBIGUOUS") return undefined;
  const item = plan.backlog.items.findLast((item) => item.line < line);
  return item && line < item.line + item.block.length ? item.id : undefined;
}
