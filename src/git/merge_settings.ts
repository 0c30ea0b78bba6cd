import type { MarkerStyle } from "../plan/merge/output.ts";
import { gitAnswer } from "./run.ts";

const USUAL_SIZE = 7;

/** How git would mark a conflict in the file, by `conflict-marker-size` and `merge.conflictStyle`. */
export async function markerStyle(root: string, path: string): Promise<MarkerStyle> {
  const [attribute = "", style = ""] = await Promise.all([
    gitAnswer(root, "check-attr", "conflict-marker-size", "--", path),
    gitAnswer(root, "config", "--get", "merge.conflictStyle"),
  ]);
  const size = Number(/: (\d+)\s*$/.exec(attribute)?.[1]) || USUAL_SIZE;
  return { size, showsBase: /diff3/.test(style) };
}
