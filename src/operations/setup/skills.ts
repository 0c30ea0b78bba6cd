/** The files below `skills/`. As imports, they reach every kind of install along with the code. */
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
