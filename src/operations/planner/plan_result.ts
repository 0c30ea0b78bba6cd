/** What `plan` gives, and how a terminal shows it. */
import type { Usage } from "../../agents/usage.ts";
import { plural } from "../../base/words.ts";
import { shellWord } from "../../process/shell_word.ts";
import { plainLine } from "../needs_text.ts";
import type { Style } from "../style.ts";
import { usageText } from "../work/report_words.ts";
import type { Applied } from "../writing.ts";
import type { Suggestion } from "./suggest.ts";

/** What would be started. */
interface PlanPreview {
  dryRun: true;
  applied: false;
  /** The agent's command line. */
  command: string[];
  sandbox: string;
  /** The commit that the agent reads. */
  commit: string;
  prompt: string;
  warnings: string[];
}

export type PlanResult = PlanPreview | Applied & Suggestion & { usage: Usage; attempts: number };

export function renderPlan(result: PlanResult, style: Style): string {
  const notes = result.warnings?.map((warning) => `${style.yellow("note:")} ${plainLine(warning)}`);
  const body = result.applied ? planText(result, style) : previewText(result, style);
  return [body, ...notes ?? []].join("\n");
}

function previewText({ command, sandbox, commit }: PlanPreview, style: Style): string {
  return Object.entries({
    Agent: command.length > 1 ? command.map(shellWord).join(" ") : command[0],
    Sandbox: sandbox,
    Reads: `a copy of your last commit, ${commit.slice(0, 7)}`,
    Adds: "suggested items, which no agent takes until you accept them",
  }).map(([label, value]) => `${style.dim(label.padEnd(7))}  ${value}`).join("\n");
}

function planText(result: Exclude<PlanResult, PlanPreview>, style: Style): string {
  const { id, approach, items, usage } = result;
  const lines = items.flatMap(({ id, title, dependsOn, check, expect, criteria }) => {
    const facts = [
      dependsOn.length > 0 && style.dim(`after ${dependsOn.join(", ")}`),
      check.length > 0 && style.dim(`check ${check.join(", ")}`),
      expect && expect !== "proven" && style.yellow(`expects only ${expect}`),
    ];
    const said = id === result.id ? approach?.split("\n").map(plainLine).filter(Boolean) : [];
    return [
      [`${style.cyan(id)} ${style.bold(plainLine(title))}`, ...facts].filter(Boolean).join(" · "),
      ...[...said ?? [], ...criteria.map((text) => `[ ] ${plainLine(text)}`)]
        .map((line) => `   ${line}`),
    ];
  });
  const tally = [`Suggested ${plural(items.length, "item")}`, usageText(usage)].filter(Boolean);
  return [
    "",
    ...lines,
    "",
    `${style.green("✓")} ${tally.join(" · ")}`,
    `\`stepwell work approve ${id} -y\` accepts the plan, and \`stepwell undo -y\` takes it back.`,
  ].join("\n");
}
