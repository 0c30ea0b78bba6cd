/** Examines what a project needs whoever works on it: its plan, git, the shared plan and its checks. */
import { readConfig } from "../../git/config.ts";
import { gitHealth } from "../../git/health.ts";
import { findRepository } from "../../git/repository.ts";
import { caseNames, loadCase } from "../../pipeline/definition/cases.ts";
import { findPipeline } from "../../pipeline/definition/definition.ts";
import { PIPELINE_FILE } from "../../pipeline/layout.ts";
import { PLAN_FILES } from "../../plan/format/paths.ts";
import { findProgram } from "../../process/launch.ts";
import { tryCommand } from "../../process/try_command.ts";
import { missingFiles } from "../../store/plan/location.ts";
import { openFolders } from "../../store/open/folders.ts";
import { operation as setupGit } from "../git/setup_git.ts";
import type { Context } from "../operation.ts";
import { operation as validate } from "../plan/validate.ts";
import { plural } from "../style.ts";
import {
  type Diagnosis,
  examine,
  type Finding,
  fine,
  problem,
  warning,
} from "../../project/diagnosis.ts";
import { sharedPlanFindings } from "./shared_plan.ts";

const SET_UP_GIT = "stepwell setup git --apply";

export async function examineProject(given: Context): Promise<Diagnosis[]> {
  // The other topics look at a shared plan as it is after this fetch.
  let context = { ...given, isOpen: true };
  const team = await examine({
    async team() {
      context = { ...context, ...await openFolders(context.codeRoot, { maxAgeMs: 0 }) };
      return await sharedPlanFindings(context.codeRoot);
    },
  });
  const hasPlan = missingFiles(context.planRoot).length === 0;
  const isUnfetched = !context.store.travelsWithCode && !hasPlan &&
    team.some(({ status }) => status !== "ok");
  const basics = await examine({
    plan: () => isUnfetched ? [] : planFindings(context),
    git: () => gitFindings(context),
  });
  const hasGit = basics.some(({ topic, status }) => topic === "git" && status === "ok");
  const rest = await examine({
    driver: () => hasPlan && hasGit && context.store.travelsWithCode ? driverFindings(context) : [],
    checks: () => checkFindings(context),
  });
  return [...basics, ...team, ...rest];
}

async function planFindings(context: Context): Promise<Finding[]> {
  if (missingFiles(context.planRoot).length === PLAN_FILES.length) {
    return [problem("this folder has no plan", "stepwell init")];
  }
  const { findings, warnings } = await validate.run({}, context);
  const first = (list: typeof findings, noun: string) =>
    `${plural(list.length, noun)}${list.length > 1 ? ", first" : ""}: ${list[0]!.message}`;
  if (findings.length > 0) {
    const fix = "stepwell repair --apply; `stepwell validate` explains what that leaves";
    return [problem(first(findings, "finding"), fix)];
  }
  if (warnings.length > 0) return [warning(first(warnings, "warning"), "stepwell validate")];
  return [fine("its files are valid")];
}

async function gitFindings({ codeRoot }: Context): Promise<Finding[]> {
  const { version, opensRepository, knowsUser } = await gitHealth(codeRoot);
  const isRepository = findRepository(codeRoot) !== undefined;
  if (!version) {
    const level = isRepository ? problem : warning;
    return [level("git is not on the PATH", "Install git.")];
  }
  if (!isRepository) return [warning("the project is in no git repository", "git init")];
  if (!opensRepository) {
    return [problem("git cannot open this repository", "git status, which says why")];
  }
  if (knowsUser) return [fine(version)];
  const fix = "git config --global user.name NAME && git config --global user.email ADDRESS";
  return [fine(version), warning("git does not know who you are, so it cannot commit", fix)];
}

async function driverFindings(context: Context): Promise<Finding[]> {
  const { codeRoot } = context;
  const driver = await readConfig(codeRoot, "merge.stepwell.driver");
  const preview = await setupGit.run({}, context);
  if (!driver || (!preview.applied && preview.changes.length > 0)) {
    return [warning("git merges the plan by line, so branches will conflict", SET_UP_GIT)];
  }
  // Another installation of stepwell may have written the line, and serves as well if it starts.
  const split = (line = "") => line.split(" merge-driver ");
  const [start, rest] = split(driver);
  if (context.mayRunCommands) {
    const command = ["sh", "-c", `${start!.replaceAll("%%", "%")} --version`];
    const { failure } = findProgram("sh", codeRoot)
      ? await tryCommand(command, { cwd: codeRoot })
      : {};
    if (failure) return [problem(`the merge driver does not start: ${failure}`, SET_UP_GIT)];
  }
  const isOutdated = preview.config.some(({ before, after }) =>
    before !== driver || split(after)[1] !== rest
  );
  return isOutdated
    ? [warning("the merge driver is set up as an earlier stepwell did it", SET_UP_GIT)]
    : [fine("git merges the plan by item")];
}

function checkFindings({ codeRoot }: Context): Finding[] {
  const pipeline = findPipeline(codeRoot);
  if (!pipeline) return [fine("none are declared; `stepwell pipeline init` makes a start")];
  for (const name of caseNames(codeRoot)) loadCase(codeRoot, name);
  // A program with a path may be one that an earlier step builds.
  const unstartable = pipeline.steps.flatMap(({ name, line, run }) => {
    const program = typeof run === "string" ? undefined : run[0]!;
    if (!program || /[\\/]/.test(program) || findProgram(program, codeRoot)) return [];
    const fix = `Install ${program}, or correct line ${line} of ${PIPELINE_FILE}.`;
    return problem(`the step ${name} runs ${program}, which is not on the PATH`, fix);
  });
  const declared = `${PIPELINE_FILE} declares ${plural(pipeline.steps.length, "step")}`;
  return unstartable.length > 0 ? unstartable : [fine(declared)];
}
