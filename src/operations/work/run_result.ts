/** What `work` gives, and how a terminal shows it. */
import { groupBy } from "../../base/groups.ts";
import { plural } from "../../base/words.ts";
import type { State } from "../../plan/item/state.ts";
import { shellWord } from "../../process/shell_word.ts";
import { budgetText } from "../../runner/settings/budget.ts";
import { lineUp } from "../../runner/settings/line_up.ts";
import type { Settings } from "../../runner/settings/settings.ts";
import type { Style } from "../style.ts";
import { durationText, type Report } from "./report.ts";
import { reportText } from "./report_text.ts";

/** An item that was asked for or is ready, and is not taken. */
export interface PassedOver {
  id: string;
  state?: State;
  reason: string;
}

/** What a run would do. */
export interface WorkPreview {
  dryRun: true;
  applied: false;
  trunk: string;
  /** The agent's command line. */
  command: string[];
  settings: Settings;
  /** What would be confined, in words. */
  sandbox: string;
  /** In the order that they would be taken if each of them landed. */
  items: {
    id: string;
    title: string;
    state?: State;
    checks: string[];
    resumes?: boolean;
    agent: string;
    model?: string;
  }[];
  passedOver: PassedOver[];
}

/** What a run has done. Its jobs and its usage are those of this run alone. */
export interface WorkRun extends Report {
  applied: true;
  trunk: string;
  passedOver: PassedOver[];
  /** The branch that it landed on in place of the trunk. */
  onto?: string;
  notes: string[];
  faults: string[];
  /** Set if the landed items stay in review until the trunk is pushed, as in a shared plan. */
  awaitsPush?: boolean;
  /** Set if they stay in review because the branch is not the team's trunk. */
  awaitsMerge?: boolean;
  /** Whether a person ended it. */
  interrupted: boolean;
}

export type WorkResult = WorkPreview | WorkRun;

const NOTHING_READY = "Nothing is ready. `stepwell graph` shows what waits for what.";

/** How the run is set up, as labels with their words. */
export function previewFacts(preview: WorkPreview): [label: string, words: string][] {
  const { settings, trunk, command } = preview;
  const { jobs, attempts, timeout, idleTimeout, budget, maxItems, land, push, onto } = settings;
  const limits = [
    plural(jobs, "job"),
    settings.checkJobs && `${plural(settings.checkJobs, "run")} of the checks`,
    plural(attempts, "attempt"),
    `${durationText(timeout)} each`,
    `${durationText(idleTimeout)} of silence`,
    budget ? budgetText(budget) : "no budget",
    maxItems && plural(maxItems, "item"),
    settings.until && `until ${settings.until}`,
  ];
  const facts = {
    Agent: commandText(command),
    Spare: lineUp(settings).slice(1).map(({ name }) => name).join(", "),
    Sandbox: preview.sandbox,
    Setup: settings.setup,
    Copies: settings.copy.join(", "),
    Review: settings.review,
    Lands: land === "branch"
      ? `on a branch for each item, off ${trunk}`
      : onto
      ? `on ${onto}, for you to review and merge into ${trunk}`
      : `on ${trunk}${push ? ", by a push" : ""}`,
    After: (land === "branch" || onto) && settings.after,
    Limits: limits.filter(Boolean).join(", "),
  };
  return Object.entries(facts).flatMap(([label, words]) => words ? [[label, words]] : []);
}

export function previewText(preview: WorkPreview, style: Style): string {
  const { items, settings, passedOver } = preview;
  const rows = items.map(({ id, title, checks, resumes, agent, model }, index) => [
    style.dim(`${index + 1}.`),
    style.cyan(id),
    title,
    checks.length > 0 ? style.dim(checks.join(", ")) : style.yellow("no check, so it is parked"),
    settings.rules.length > 0 ? [agent, model].filter(Boolean).join(" ") : "",
    resumes ? style.dim("carries on") : "",
  ]);
  return paragraphs(
    rows.length > 0 ? style.table(rows, { shrink: 2, alignRight: [0] }) : NOTHING_READY,
    passedOverText(passedOver, style),
    style.facts(previewFacts(preview)),
  );
}

export function runText(run: WorkRun, style: Style): string {
  const { jobs, passedOver, stoppedBecause } = run;
  const has = (stage: string) => jobs.some((job) => job.stage === stage);
  const hints = [
    run.awaitsPush &&
    "The landed items stay in review until `git push` and `stepwell team sync`. --push spares both.",
    run.awaitsMerge &&
    `The landed items stay in review until ${run.trunk} reaches the team's trunk. ` +
      "`stepwell team sync --verify` then archives them.",
    (has("paused") || has("waiting")) && "The next `stepwell work` carries on.",
  ];
  const closing = [
    passedOverText(passedOver, style),
    jobs.length === 0 && !stoppedBecause && passedOver.length === 0 && NOTHING_READY,
    ...hints.map((hint) => hint && style.dim(hint)),
  ];
  return (jobs.length > 0 ? "\n" : "") + reportText(run, style, { closing });
}

function passedOverText(items: readonly PassedOver[], style: Style): string {
  return Array.from(
    groupBy(items, ({ reason }) => reason),
    ([reason, alike]) =>
      `${style.yellow("Not taken:")} ${alike.map(({ id }) => id).join(", ")}, since ${reason}.`,
  ).join("\n");
}

function paragraphs(...texts: string[]): string {
  return texts.filter(Boolean).join("\n\n");
}

/** A command of one part is a line for the shell already. */
export function commandText(command: readonly string[]): string {
  return command.length > 1 ? command.map(shellWord).join(" ") : command[0]!;
}
