/** What `doctor` reports, and its look at what every project needs: git and the checks. */
import { join } from "pathe";
import { plural } from "../base/words.ts";
import { gitHealth, readConfig } from "../git/config.ts";
import { findRepository } from "../git/repository.ts";
import { explainError } from "../host/explain_error.ts";
import { lastingCommand } from "../host/self.ts";
import { readText } from "../host/text_file.ts";
import { caseNames, loadCase } from "../pipeline/definition/cases.ts";
import { findPipeline } from "../pipeline/definition/definition.ts";
import { PIPELINE_FILE } from "../pipeline/layout.ts";
import { findProgram } from "../process/launch.ts";
import { tryCommand } from "../process/try_command.ts";
import { driverConfig, withAttributes } from "../reconcile/driver_settings.ts";
import type { Caller } from "./caller.ts";

/** One thing that `doctor` looked at. */
export interface Diagnosis {
  /** Such as `plan`, `git` or a client's name. */
  topic: string;
  /** A `problem` stops something from working. A `warning` may. */
  status: "ok" | "warning" | "problem";
  message: string;
  /** The command that mends it, or else a sentence that says what to do. */
  fix?: string;
}

export type Finding = Omit<Diagnosis, "topic">;

const SET_UP_GIT = "stepwell setup git --apply";
/** In the driver's line, it follows the words that start stepwell. */
const DRIVER_COMMAND = " merge-driver ";

export function fine(message: string): Finding {
  return { status: "ok", message };
}

export function warning(message: string, fix: string): Finding {
  return { status: "warning", message, fix };
}

export function problem(message: string, fix: string): Finding {
  return { status: "problem", message, fix };
}

/** Looks at the topics side by side. A failure to look at one is a finding about it. */
export async function examine(
  topics: Record<string, () => Finding[] | Promise<Finding[]>>,
): Promise<Diagnosis[]> {
  const diagnoses = Object.entries(topics).map(async ([topic, look]) => {
    const findings = await Promise.resolve().then(look).catch((error) => {
      const { message, hint } = explainError(error);
      return [problem(message, hint)];
    });
    return findings.map((finding) => ({ topic, ...finding }));
  });
  return (await Promise.all(diagnoses)).flat();
}

export async function gitFindings({ codeRoot }: Caller): Promise<Finding[]> {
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

export async function driverFindings({ codeRoot, mayRunCommands }: Caller): Promise<Finding[]> {
  const driver = await readConfig(codeRoot, "merge.stepwell.driver");
  const attributes = readText(join(codeRoot, ".gitattributes"));
  if (!driver || withAttributes(attributes) !== attributes) {
    return [warning("git merges the plan by line, so branches will conflict", SET_UP_GIT)];
  }
  if (mayRunCommands) {
    const [start] = driver.split(DRIVER_COMMAND);
    const command = ["sh", "-c", `${start!.replaceAll("%%", "%")} --version`];
    const { failure } = findProgram("sh", codeRoot)
      ? await tryCommand(command, { cwd: codeRoot })
      : {};
    if (failure) return [problem(`the merge driver does not start: ${failure}`, SET_UP_GIT)];
  }
  // Another installation of stepwell may have written the line, and serves as well if it starts.
  const withoutStart = (value = "") => value.split(DRIVER_COMMAND).at(-1);
  for (const [key, wanted] of Object.entries(driverConfig(lastingCommand()))) {
    if (withoutStart(await readConfig(codeRoot, key)) === withoutStart(wanted)) continue;
    return [warning("the merge driver is set up as an earlier stepwell did it", SET_UP_GIT)];
  }
  return [fine("git merges the plan by item")];
}

export function checkFindings({ codeRoot }: Caller): Finding[] {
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
