import { loadFlow } from "../../flow/load.ts";
import { ROLES } from "../../flow/state.ts";
import { TABLE } from "../../flow/table.ts";
import { choice, optional } from "../params.ts";
import { defineFlowCommand, locate } from "./flow_command.ts";
import { headline, position } from "./flow_position.ts";
import { type FlowView, flowView } from "./view.ts";

const ARGUMENTS = { reason: " REASON", total: " --total N" };

export const operation = defineFlowCommand("next", {
  summary: "Say whose turn it is, and which verbs are legal now.",
  examples: ["stepwell flow next", "stepwell flow next --as engineer --json"],
  effect: "read",
  params: { as: optional(choice("Only this role's verbs", { values: ROLES })) },

  async run(input, context): Promise<FlowView> {
    const view = flowView(await loadFlow(locate(input, context)), context);
    const moves = view.moves.filter(({ role }) => !input.as || !role || role === input.as);
    return { ...view, moves };
  },

  render(view, style) {
    const rows = view.moves.map(({ verb, needs, role = "anyone" }) => [
      style.cyan(verb) + (needs ? ARGUMENTS[needs] : ""),
      style.dim(role),
      TABLE[verb].summary,
    ]);
    const lines = [headline(view, style), style.dim(position(view))];
    if (rows.length > 0) lines.push("", style.table(rows, { indent: 2, shrink: 2 }));
    return lines.join("\n");
  },
});
