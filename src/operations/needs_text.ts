/** "Needs you", as a terminal shows it. */
import { cut } from "../base/words.ts";
import type { Need, NeedKind } from "../runner/attention/need.ts";
import type { Style } from "./style.ts";

export const NEED_LABELS: Record<NeedKind, string> = {
  redTrunk: "Trunk",
  deadRunner: "Runner",
  question: "Question",
  parked: "Parked",
  waiting: "Waiting",
  proposed: "Proposed",
  unlanded: "Not landed",
  blocked: "Blocked",
  suggestion: "Suggested",
};

const SHOWN = 20;
const LENGTHS = { title: 40, reason: 200, question: 1000 };

/** Empty if nothing needs a person. No line is cut to fit, since each must be read or copied. */
export function needsText(needs: readonly Need[], style: Style): string {
  if (needs.length === 0) return "";
  const shown = needs.slice(0, SHOWN);
  const width = Math.max(...shown.map(({ kind }) => NEED_LABELS[kind].length)) + 2;
  const lines = shown.flatMap(({ kind, id, title = "", reason, command, see }) => {
    const subject = id ? `${style.cyan(id)} ${cut(plainLine(title), LENGTHS.title)} · ` : "";
    const why = cut(plainLine(reason), kind === "question" ? LENGTHS.question : LENGTHS.reason);
    return [
      style.yellow(NEED_LABELS[kind].padEnd(width)) + subject + why,
      " ".repeat(width) + command + (see ? style.dim(`   # see ${see}`) : ""),
    ];
  });
  const more = needs.length - shown.length;
  const rest = more > 0
    ? [style.dim(`and ${more} more, which \`stepwell status --json\` has`)]
    : [];
  return [style.bold("Needs you"), ...lines, ...rest].join("\n");
}

/** So that an agent's words can neither steer the terminal nor pass for a line of the list. */
export function plainLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ").trim();
}
