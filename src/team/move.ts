/** What sharing a plan and leaving have in common. */
import { join } from "pathe";
import { StepwellError } from "../base/error.ts";
import { jsonText } from "../base/json.ts";
import { readText } from "../host/text_file.ts";
import { changeBetween, type FileChange } from "../markdown/edit.ts";
import { CONFIG_FILE, readConfig, type SharedPlan, type TeamSettings } from "../store/sharing.ts";

/** What a move does to the code's tree. */
export interface Move {
  plan: SharedPlan;
  changes: FileChange[];
  applied: boolean;
  /** Set if another clone has closed the branch already. */
  follows?: boolean;
}

/** Other settings in the file stay. */
export function configChange(
  codeRoot: string,
  team: Partial<TeamSettings> | undefined,
): FileChange {
  const path = join(codeRoot, CONFIG_FILE);
  const text = jsonText({ ...readConfig(path), team });
  const description = team ? "name the plan's branch" : "forget the plan's branch";
  const after = text === "{}\n" ? undefined : text;
  return changeBetween({ path: CONFIG_FILE, description, before: readText(path), after });
}

export function editedOldCopy(): StepwellError {
  return new StepwellError(
    "OLD_COPY_EDITED",
    "this branch's own copy has edits that the shared plan lacks",
    {
      hint: "Take them in first, with `stepwell team sync --take-edits --apply`.",
    },
  );
}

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
