/** Ties an apply to the preview that its caller saw. */
import { StepwellError } from "../base/error.ts";
import { sha256 } from "../host/mod.ts";
import type { FileChange } from "../markdown/edit.ts";
import { STAMP } from "../plan/format/stamp.ts";
import { withoutCitations } from "../plan/item/ending.ts";

const CLOCK_READINGS = new RegExp(`(?:${STAMP.source})(?::\\d\\d(?:\\.\\d+)?Z?)?`, "g");

/** Names a set of changes. The time they are stamped with plays no part, nor which run proves them. */
export async function planIdOf(changes: readonly FileChange[]): Promise<string> {
  const parts = changes.flatMap(({ path, before, after }) => [
    path,
    before,
    after && withoutCitations(after.replace(CLOCK_READINGS, "@")),
  ]);
  return (await sha256(parts.join("\0"))).slice(0, 12);
}

/** Refuses changes that are not the ones a preview showed. */
export async function requirePlanId(changes: readonly FileChange[], planId: string): Promise<void> {
  if (planId === await planIdOf(changes)) return;
  throw new StepwellError("STALE_PLAN", "stale plan: it now differs from the preview", {
    hint: "Nothing was written. Preview it again, and apply that preview.",
  });
}
