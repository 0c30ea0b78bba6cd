/** Ties an apply to the preview that its caller saw. */
import { StepwellError } from "../base/error.ts";
import { sha256 } from "../host/mod.ts";
import type { FileChange } from "../markdown/edit.ts";
import { withoutStamp } from "../plan/format/stamp.ts";
import { withoutCitations } from "../plan/item/ending.ts";

/** The time that opens a field's value, or a shard's head. A day alone is what a caller gave. */
const CLOCK_READINGS = /(?<=:\*\* |\*\*: |^> Created )\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::[\d.]+Z?)?/gm;

/** Names a set of changes. The time they are stamped with plays no part, nor which run proves them. */
export async function planIdOf(changes: readonly FileChange[]): Promise<string> {
  const parts = changes.flatMap(({ path, before, after }) => [
    path,
    before,
    after &&
    withoutCitations(after.replace(CLOCK_READINGS, "@").replace(/^\uFEFF?#\s.*/gm, withoutStamp)),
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
