import { Dependencies } from "../item/dependencies.ts";
import type { PlanFile } from "../plan.ts";
import { itemKey } from "./pieces.ts";
import { SIDES, type Three } from "./three_way.ts";

/** The keys of the items that wait for each other in the result, and on neither side. */
export function newlyLooping(result: PlanFile, files: Three<PlanFile>): Set<string> {
  const loopsOf = ({ backlog }: PlanFile) =>
    new Dependencies(new Map(backlog.items.map((item) => [item.id, item]))).loops();
  const loops = loopsOf(result);
  if (loops.length === 0) return new Set();
  const old = new Set(SIDES.flatMap((side) => loopsOf(files[side]).flatMap((loop) => [...loop])));
  const fresh = loops.map((loop) => [...loop]).filter((ids) => !ids.some((id) => old.has(id)));
  return new Set(fresh.flat().map((id) => itemKey({ id })));
}
