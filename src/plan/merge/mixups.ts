/** Lines that one side wrote about its item, whose ID has since come to mean the other side's. */
import { lineAt } from "../../markdown/outline.ts";
import type { Item } from "../item/item.ts";
import { type Plan, PlanFile } from "../plan.ts";
import { ownLines } from "./own_lines.ts";
import type { PlanMerge, Snapshot } from "./plan_merge.ts";
import { renameIds } from "./rename_ids.ts";
import { allItems, itemsOf, likeness } from "./renumbering.ts";
import { otherSide, type Side, SIDES, type Three } from "./three_way.ts";

/** An ID that both sides gave out. */
export interface Mixup {
  id: string;
  /** The item that the side meant. */
  meant: Item;
  /** Its ID today, if the plan has it. */
  rightId?: string;
  /** Where the side's lines about it start in a later version of a file. */
  linesIn(path: string, text: string): { citing: number[]; misplaced: number[] };
}

/** `versions` tell which lines are the side's. In a cherry-pick they are those of one step. */
export function mixupsOf(
  { plans, renames }: PlanMerge,
  { side, versions, present }: { side: Side; versions: Three<Snapshot>; present: Plan },
): Mixup[] {
  const ids = new Set(SIDES.flatMap((either) => [...renames[either].keys()]));
  if (ids.size === 0) return [];
  const [own, other, today] = [plans[side], plans[otherSide(side)], present].map(itemsOf);
  return [...ids].flatMap((id): Mixup[] => {
    const [meant, rival, holder] = [own!.get(id), other!.get(id), today!.get(id)];
    if (!meant || !rival || !holder) return [];
    if (likeness(holder, meant) >= likeness(holder, rival)) return [];
    const rightId = allItems(present).find((item) =>
      item.title === meant.title && item.id !== id && !plans.base.knows(item.id)
    )?.id;
    const linesIn = (path: string, text: string) => {
      const starts = [...ownLines(text, { versions, side })];
      const block = new PlanFile(path, text).backlog.byId.get(id);
      const isInBlock = (start: number) => !!block && start > block.start && start < block.end;
      const cites = (start: number) => {
        const line = lineAt(text, start);
        return renameIds({ path: "", text: line }, new Map([[id, ""]]), plans.base) !== line;
      };
      return {
        citing: starts.filter((start) => !isInBlock(start) && cites(start)),
        misplaced: starts.filter(isInBlock),
      };
    };
    return [{ id, meant, rightId, linesIn }];
  });
}
