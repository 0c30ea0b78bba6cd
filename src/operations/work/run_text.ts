import { groupBy } from "../../base/groups.ts";
import { plural } from "../../base/words.ts";
import { shellWord } from "../../process/shell_word.ts";
import { budgetText } from "../../runner/settings/budget.ts";
import { lineUp } from "../../runner/settings/line_up.ts";
import type { Style } from "../style.ts";
import { reportText } from "./report_text.ts";
import { durationText } from "./report_words.ts";
import type { PassedOver, WorkPreview, WorkRun } from "./run_result.ts";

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
    Agent: command.length > 1 ? command.map(shellWord).join(" ") : command[0],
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
    previewFacts(preview).map(([label, words]) => `${style.dim(label.padEnd(7))}  ${words}`).join(
      "\n",
    ),
  );
}

export function runText(run: WorkRun, style: Style): string {
  const { jobs, passedOver, stoppedBecause } = run;
  const has = (stage: string) => jobs.some((job) => job.stage === stage);
  const hints = [
    run.awaitsPush && !run.onto &&
    "The landed items stay in review until `git push` and `stepwell team sync`. --push spares both.",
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
