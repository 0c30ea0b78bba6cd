import { proofsOfOpenItems } from "../../project/item_proofs.ts";
import { defineOperation } from "../operation.ts";
import { printable, renderStatus } from "./rendering.ts";

export const operation = defineOperation({
  summary: "Show for each open item with a Check whether that passes. It runs no step.",
  details: "A check is `passing`, `stale` (it passed, but not on the present files), `failing`, " +
    "`never-run`, or `unknown` (the pipeline has no such step). An item's `checkState` is that of its worst. " +
    "In JSON, a passing check has the state `proven`; the verdict comes only from `done`.",
  examples: ["stepwell pipeline proofs"],
  effect: "read",
  envelope: true,
  params: {},

  run: async (_input, context) => ({ items: await proofsOfOpenItems(context) }),

  render({ items }, style) {
    if (items.length === 0) {
      return "No open item has a Check. Give one with `stepwell update ID --check STEP`.";
    }
    return items.flatMap(({ id, title, checkState, checks }) => [
      `${style.bold(id)} ${
        renderStatus(checkState === "proven" ? "passing" : checkState, style)
      }  ${printable(title)}`,
      ...checks.map(({ step, reason }) => style.dim(printable(`  ${step} ${reason}`))),
    ]).join("\n");
  },
});
