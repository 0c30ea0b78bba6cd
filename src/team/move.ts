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
