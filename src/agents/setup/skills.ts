/** The files below `skills/`. As imports, they reach every kind of install along with the code. */
import { sha256 } from "../../host/mod.ts";
import capture from "../../../skills/stepwell-capture/SKILL.md" with { type: "text" };
import flow from "../../../skills/stepwell-flow/SKILL.md" with { type: "text" };
import graph from "../../../skills/stepwell-graph/SKILL.md" with { type: "text" };
import pipeline from "../../../skills/stepwell-pipeline/SKILL.md" with { type: "text" };
import workspace from "../../../skills/stepwell-workspace/SKILL.md" with { type: "text" };
import stepwell from "../../../skills/stepwell/SKILL.md" with { type: "text" };

/** Each file's text by its path below `skills/`. */
export const SKILL_FILES: Readonly<Record<string, string>> = {
  "stepwell-capture/SKILL.md": capture,
  "stepwell-flow/SKILL.md": flow,
  "stepwell-graph/SKILL.md": graph,
  "stepwell-pipeline/SKILL.md": pipeline,
  "stepwell-workspace/SKILL.md": workspace,
  "stepwell/SKILL.md": stepwell,
};

/** How the SHA-256 begins of each skill that an earlier release shipped and this one does not. */
const EARLIER_SKILLS = [
  // 1.0.0
  "289466a80b2c2e13",
  "7ed894880f0cce3e",
  "b69601e5efb26474",
  "a4a0268b9da2d8ee",
];

/** Whether some release shipped this text, so that it holds no edit of the user's. */
export async function isShippedSkill(text: string): Promise<boolean> {
  const plain = (saved: string) => saved.replace(/^\uFEFF|\r(?=\n)/g, "");
  return Object.values(SKILL_FILES).map(plain).includes(plain(text)) ||
    EARLIER_SKILLS.includes((await sha256(plain(text))).slice(0, 16));
}
