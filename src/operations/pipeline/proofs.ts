import { join } from "pathe";
import { readText } from "../../host/text_file.ts";
import { PROOF_STATES } from "../../proof/step_state.ts";
import { readProofs } from "../../proof/stored_runs.ts";
import { BACKLOG } from "../../plan/format/paths.ts";
import { PlanFile } from "../../plan/plan.ts";
import { checksWith, requiredChecks } from "../../project/checks.ts";
import { defineOperation } from "../operation.ts";
import { printable, renderStatus } from "./rendering.ts";

export const operation = defineOperation({
  summary: "Show for each open item with a Check whether it is proven. It runs no step.",
  details: "A check is `proven`, `stale` (it passed, but not on the present files), `failing`, " +
    "`never-run`, or `unknown` (the pipeline has no such step). An item has the state of its worst.",
  examples: ["stepwell pipeline proofs"],
  effect: "read",
  envelope: true,
  params: {},

  async run(_input, { codeRoot, planRoot }) {
    const { backlog } = new PlanFile(BACKLOG, readText(join(planRoot, BACKLOG)) ?? "");
    const required = await requiredChecks(codeRoot);
    const items = backlog.items.filter(({ open }) => open)
      .map((item) => ({ id: item.id, title: item.title, checks: checksWith(item, required) }))
      .filter(({ checks }) => checks.length > 0);
    if (items.length === 0) return { items: [] };
    const steps = [...new Set(items.flatMap(({ checks }) => checks))];
    const proofs = await readProofs(codeRoot, steps);
    return {
      items: items.map(({ id, title, checks }) => {
        const own = checks.map((name) => proofs[steps.indexOf(name)]!);
        const state = PROOF_STATES.find((state) => own.some((proof) => proof.state === state))!;
        return { id, title, state, checks: own };
      }),
    };
  },

  render({ items }, style) {
    if (items.length === 0) {
      return "No open item has a Check. Give one with `stepwell update ID --check STEP`.";
    }
    return items.flatMap(({ id, title, state, checks }) => [
      `${style.bold(id)} ${renderStatus(state, style)}  ${printable(title)}`,
      ...checks.map(({ step, reason }) => style.dim(printable(`  ${step} ${reason}`))),
    ]).join("\n");
  },
});
