/** The page on the trunk that tells a reader of the forge where the plan has gone. */
import { join } from "pathe";
import { readText } from "../host/text_file.ts";
import { changeBetween, type FileChange } from "../markdown/edit.ts";
import type { SharedPlan } from "../store/sharing.ts";

const POINTER = "BOARD.md";
const START = "# The plan\n\nThis project's plan is on the branch ";

/** A file of that name which is the project's own stays as it is. */
export function pointerChanges(codeRoot: string, plan: SharedPlan | undefined): FileChange[] {
  const before = readText(join(codeRoot, POINTER));
  const after = plan && textOf(plan);
  const isOwn = before === undefined || before.replaceAll("\r", "").startsWith(START);
  const description = plan ? "point to the plan" : "forget the plan's branch";
  return isOwn && before !== after
    ? [changeBetween({ path: POINTER, description, before, after })]
    : [];
}

function textOf({ branch, address = "" }: SharedPlan): string {
  // Other forges each have a path of their own.
  const hasLink = /^(?:github|gitlab)\.[\w.-]*[a-z]{2}\/[\w./-]+$/.test(address);
  const name = hasLink ? `[\`${branch}\`](https://${address}/tree/${branch})` : `\`${branch}\``;
  return `${START}${name}, whose README shows the board as it stands.\n\n` +
    "In a clone, `stepwell board` shows it too.\n";
}
