import { plural } from "../../base/words.ts";
import { shellWord } from "../../process/shell_word.ts";
import { budgetText } from "../../runner/settings/budget.ts";
import { lineUp } from "../../runner/settings/line_up.ts";
import { needsText } from "../needs_text.ts";
import type { Style } from "../style.ts";
import { durationText, jobTable, tallyText } from "./job_view.ts";
import type { PassedOver, WorkPreview, WorkRun } from "./run_result.ts";

const NOTHING_READY = "Nothing is ready. `stepwell graph` shows what waits for what.";

export function previewText(preview: WorkPreview, style: Style): string {
  const { items, settings, trunk, command, passedOver } = preview;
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
    Object.entries(facts).flatMap(([label, value]) =>
      value ? `${style.dim(label.padEnd(7))}  ${value}` : []
    ).join("\n"),
  );
}

export function runText(run: WorkRun, style: Style): string {
  const { jobs, needsYou, usage, passedOver, stoppedBecause, faults } = run;
  const told = needsYou.filter(({ kind }) => kind !== "suggestion").map(({ id }) => id);
  const unfinished = jobs.filter(({ id, stage, isDoubtful }) =>
    stage === "landed" ? isDoubtful : !told.includes(id)
  );
  const has = (stage: string) => jobs.some((job) => job.stage === stage);
  const hints = [
    run.onto && has("landed") &&
    `The landed items stay in review until you merge ${run.onto}. The next \`stepwell work\` then archives them.`,
    run.awaitsPush && !run.onto &&
    "The landed items stay in review until `git push` and `stepwell team sync`. --push spares both.",
    (has("paused") || has("waiting")) && "The next `stepwell work` carries on.",
  ];
  return (jobs.length > 0 ? "\n" : "") + paragraphs(
    needsText(needsYou, style),
    unfinished.length > 0 ? jobTable(unfinished, style) : "",
    passedOverText(passedOver, style),
    [
      jobs.length > 0
        ? style.bold(tallyText(jobs, usage))
        : !stoppedBecause && passedOver.length === 0 && NOTHING_READY,
      stoppedBecause && !faults.includes(stoppedBecause) &&
      `The run ended because ${stoppedBecause}.`,
      ...jobs.flatMap(({ id, flaky }) =>
        flaky ? `${style.yellow("flaky:")} ${flaky.join(", ")} (in the run of ${id})` : []
      ),
      ...run.notes.map((note) => `${style.yellow("note:")} ${note}`),
      ...faults.map((fault) => `${style.red("error:")} ${fault}`),
      ...hints.map((hint) => hint && style.dim(hint)),
    ].filter(Boolean).join("\n"),
  );
}

function passedOverText(items: readonly PassedOver[], style: Style): string {
  return items.map(({ id, reason }) => `${style.yellow("Not taken:")} ${id}, since ${reason}.`)
    .join("\n");
}

function paragraphs(...texts: string[]): string {
  return texts.filter(Boolean).join("\n\n");
}
