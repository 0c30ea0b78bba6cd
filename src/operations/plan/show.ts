import { usageError } from "../../base/error.ts";
import { someOf } from "../../base/words.ts";
import { findPhase, requirePhase } from "../../plan/plan.ts";
import { phaseLabel } from "../../plan/progress/phase.ts";
import { countSteps } from "../../plan/progress/progress.ts";
import { rowsOf } from "../../plan/progress/steps.ts";
import {
  type PhaseView,
  phaseView,
  type RowView,
  rowView,
  showItem,
  type ShownItem,
} from "../../plan/query/item_view.ts";
import { stateOfId } from "../../plan/query/readiness.ts";
import { type Damaged, damageOf } from "../../plan/validate/damage.ts";
import { readProject } from "../../project/read.ts";
import { defineOperation } from "../operation.ts";
import { optionalText } from "../params.ts";
import { moreIds } from "../plan_params.ts";
import type { Style } from "../style.ts";

type ShownPhase = PhaseView & Damaged & { rows: RowView[] };

/** `remark` is only for the text: why it is not ready, unless the other facts say so. */
type ShownOne = ShownItem & { remark?: string };

/** The result for several IDs. */
interface ShownItems extends Damaged {
  items: ShownOne[];
}

const IDS_SHOWN = 12;

export const operation = defineOperation({
  summary: "Show items or a phase, open or archived.",
  examples: ["stepwell show H2", "stepwell show H2 M1", 'stepwell show "Phase 2"'],
  effect: "read",
  positionals: ["id", "ids"],
  params: {
    id: optionalText("An item's ID, or a phase", "ID-or-phase"),
    ids: moreIds,
    phase: optionalText("A phase's name, title or number", "PHASE"),
  },

  async run({ id, ids = [], phase: named }, context): Promise<ShownOne | ShownItems | ShownPhase> {
    const query = named ?? id;
    if (query === undefined) {
      throw usageError("missing ID or phase", "Name what to show, as in H2.");
    }
    const reading = await readProject(context);
    const { plan } = reading;
    const damage = damageOf(plan);
    const show = (id: string): ShownOne => {
      const obstacle = context.rendersText && plan.items.has(id) && stateOfId(reading, id).obstacle;
      const remark = obstacle && !obstacle.isObvious ? obstacle.text : undefined;
      return { ...showItem(reading, id), remark };
    };
    if (ids.length > 0) return { items: [query, ...ids].map(show), damage };
    const meansItem = named === undefined &&
      (plan.knows(query) || (!findPhase(plan, query) && !/^(?:phase\s|\d+$)/i.test(query)));
    if (meansItem) return { ...show(query), damage };
    const phase = requirePhase(plan, query);
    const rows = rowsOf(phase, plan.progress.rows);
    return { ...phaseView(phase), rows: rows.map(rowView), damage };
  },

  render(result, style) {
    if ("rows" in result) return renderPhase(result, style);
    const items = "items" in result ? result.items : [result];
    return items.map((one) => renderItem(one, style)).join("\n\n");
  },
});

function renderItem({ id, item, archive, done, remark }: ShownOne, style: Style): string {
  const shown = item ?? archive;
  if (!shown) return `${style.cyan(id)}  ${style.bold(done!.summary)}\n${style.dim("done")}`;
  const facts = [
    shown.state,
    shown.ticked && `${shown.ticked} criteria`,
    item ? item.section : "archived",
    !item && archive?.verdict,
    item && `BACKLOG.md:${item.span.start}`,
    shown.blockedBy.length > 0 && `waits for ${someOf(shown.blockedBy, IDS_SHOWN)}`,
    remark?.replace(/^is /, ""),
    shown.children && `children: ${someOf(shown.children, IDS_SHOWN)}`,
  ];
  const open = shown.criteria.filter(({ done }) => !done).map(({ number }) => number);
  const icon = shown.priority === "unknown" ? "" : `${shown.priority} `;
  return [
    `${style.cyan(id)} ${icon}${style.bold(shown.title)}`,
    style.dim(facts.filter(Boolean).join(" · ")),
    ...shown.text ? ["", shown.text] : [],
    ...item && open.length > 0
      ? ["", style.dim(`Open criteria, by their number for --tick: ${open.join(", ")}`)]
      : [],
  ].join("\n");
}

function renderPhase(phase: ShownPhase, style: Style): string {
  const { rows } = phase;
  const { done, total } = countSteps(rows);
  const steps = rows.map(({ step, status, name }) => [style.cyan(step), status, name]);
  return [
    `${style.bold(phaseLabel(phase))}  ${style.bar(done, total)}  ${done}/${total}`,
    phase.raw.split("\n").slice(1).join("\n").trim(),
    style.table(steps, { shrink: 2 }),
  ].filter(Boolean).join("\n\n");
}
