import { defineOperation, TOOL_SETS } from "../operations/operation.ts";
import { choice, described, several } from "../operations/params.ts";
import { detail } from "../operations/plan_params.ts";

export const operation = defineOperation({
  summary: "Serve the plan to a coding agent over MCP, on stdin and stdout.",
  details: "A bare `stepwell` does the same when its stdin is not a terminal. The server runs a " +
    "project's commands only if it has the pipeline set; the loop set runs an item's checks.",
  examples: [
    "stepwell mcp --tools loop",
    "stepwell mcp --detail patch",
    "stepwell mcp --tools plan,roadmap,pipeline",
  ],
  effect: "read",
  sharing: "none",
  params: {
    tools: several(choice("The tool sets to offer (plan by default)", {
      values: TOOL_SETS,
      placeholder: "SETS",
    })),
    detail: described(detail, "Default detail of previews"),
  },

  async run({ tools, detail }, { catalog, givenRoot }): Promise<void> {
    const { serve } = await import("./server.ts");
    const sets = tools ?? ["plan"];
    const usual = sets.includes("loop") && !sets.includes("plan") ? "patch" : "diff";
    await serve({ catalog, sets, detail: detail ?? usual, root: givenRoot });
  },
});
