/**
 * The files below `skills/`. As imports, they reach every kind of install along with the code, so a
 * new skill needs its line here.
 */
import { createHash } from "node:crypto";
import capture from "../../../skills/stepwell-capture/SKILL.md" with { type: "text" };
import flow from "../../../skills/stepwell-flow/SKILL.md" with { type: "text" };
import graph from "../../../skills/stepwell-graph/SKILL.md" with { type: "text" };
import pipeline from "../../../skills/stepwell-pipeline/SKILL.md" with { type: "text" };
import plan from "../../../skills/stepwell-plan/SKILL.md" with { type: "text" };
import workspace from "../../../skills/stepwell-workspace/SKILL.md" with { type: "text" };
import stepwell from "../../../skills/stepwell/SKILL.md" with { type: "text" };

/** Each file's text by its path below `skills/`. */
export const SKILL_FILES: Readonly<Record<string, string>> = {
  "stepwell-capture/SKILL.md": capture,
  "stepwell-flow/SKILL.md": flow,
  "stepwell-graph/SKILL.md": graph,
  "stepwell-pipeline/SKILL.md": pipeline,
  "stepwell-plan/SKILL.md": plan,
  "stepwell-workspace/SKILL.md": workspace,
  "stepwell/SKILL.md": stepwell,
};

/** The last line of an installed skill. Its digest is of all above it, so any edit breaks it. */
const MARK = /\n<!-- stepwell:skill (\w+) -->\n$/;

export function withMark(skill: string): string {
  const text = `${plain(skill)}\n<!-- markdownlint-disable-file -->\n`;
  return `${text}\n<!-- stepwell:skill ${digestOf(text)} -->\n`;
}

/** Whether stepwell wrote just this text, so that it holds no edit of the user's. */
export function isOwnSkill(saved: string): boolean {
  const text = plain(saved);
  return MARK.exec(text)?.[1] === digestOf(text.replace(MARK, "")) ||
    Object.values(SKILL_FILES).map(plain).includes(text);
}

/** An editor or a checkout may add a byte-order mark, or change the line ends. */
function plain(text: string): string {
  return text.replace(/^\uFEFF|\r(?=\n)/g, "");
}

function digestOf(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 12);
}
