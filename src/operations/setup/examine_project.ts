/** The order in which `doctor` looks at a project. A topic is left out if it rests on one that failed. */
import { plural } from "../../base/words.ts";
import { findRepository } from "../../git/repository.ts";
import { PLAN_FILES } from "../../plan/format/paths.ts";
import {
  checkFindings,
  type Diagnosis,
  driverFindings,
  examine,
  type Finding,
  fine,
  gitFindings,
  problem,
  warning,
} from "../../project/health.ts";
import { missingSandbox } from "../../process/sandbox_support.ts";
import { CONFINED, confines, sandboxSummary } from "../../runner/settings/confinement.ts";
import { loadSettings } from "../../runner/settings/settings.ts";
import { openFolders } from "../../store/open/folders.ts";
import { missingFiles } from "../../store/plan/location.ts";
import { sharedPlanFindings } from "../../team/health.ts";
import type { Context } from "../operation.ts";
import { operation as validate } from "../plan/validate.ts";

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
  const isUnfetched = !hasPlan &&
    team.some(({ status }) => status !== "ok");
  const basics = await examine({
    plan: () => isUnfetched ? [] : planFindings(context),
    git: () => gitFindings(context),
  });
  const hasGit = basics.some(({ topic, status }) => topic === "git" && status === "ok");
  const isMergedByGit = hasPlan && hasGit && findRepository(context.planRoot);
  const rest = await examine({
    driver: () => isMergedByGit ? driverFindings(context) : [],
    checks: () => checkFindings(context),
    sandbox: () => hasPlan && hasGit ? sandboxFindings(context) : [],
  });
  return [...basics, ...team, ...rest];
}

/** A project that has not chosen an agent for `work` needs no sandbox yet. */
async function sandboxFindings({ codeRoot }: Context): Promise<Finding[]> {
  const settings = loadSettings(codeRoot);
  if (settings.sandbox === false || (settings.command && !confines(settings))) {
    return [fine(await sandboxSummary(settings))];
  }
  const missing = await missingSandbox();
  if (!missing) return [fine(`under \`work --agent\`, ${CONFINED}`)];
  const message = `${missing.cause}, so \`work --agent\` runs only with --no-sandbox`;
  return [
    confines(settings) ? problem(message, missing.remedy) : fine(`${message}. ${missing.remedy}`),
  ];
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
