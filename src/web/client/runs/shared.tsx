import { CircleCheck, CircleDashed, CirclePause, CircleX, LoaderCircle, Zap } from "lucide-preact";
import { capitalized, formatDuration } from "../../../base/words.ts";
import type { Change, RunStatus, UnitStatus } from "../../../pipeline/records/records.ts";
import { plainText } from "../ui/format.ts";

const OUTCOMES = {
  ok: [CircleCheck, "good"],
  cached: [Zap, "muted"],
  failed: [CircleX, "bad"],
  skipped: [CircleDashed, "muted"],
  running: [LoaderCircle, "warn spinning"],
  interrupted: [CirclePause, "warn"],
} as const;

export function Outcome({ status }: { status: RunStatus | UnitStatus }) {
  const [Icon, tone] = OUTCOMES[status];
  return <Icon class={tone} role="img" aria-label={capitalized(status)} />;
}

/** How long a unit took, or why it has no time. */
export function timeOf({ status, durationMs }: { status: UnitStatus; durationMs: number }): string {
  return status === "ok" || status === "failed" ? formatDuration(durationMs) : status;
}

export function valueText(value: unknown): string {
  const plain = (_: string, part: unknown) => typeof part === "string" ? plainText(part) : part;
  return typeof value === "string"
    ? plainText(value)
    : JSON.stringify(value, plain, 2) ?? "(nothing)";
}

/** Differences between two outputs, the older on the left. */
export function Changes({ changes }: { changes: readonly Change[] }) {
  const side = ({ words }: Change, value: unknown, own: "added" | "removed") =>
    // A colour code that is split between two words could not be taken out.
    (words?.some(({ text }) => text.includes("\x1b")) ? undefined : words)?.map((
      { kind, text },
      at,
    ) => kind === "same" ? text : kind === own && <mark key={at} class={kind}>{text}</mark>) ??
      <mark class={own}>{valueText(value)}</mark>;
  return (
    <div class="stack">
      {changes.map((change) => (
        <figure key={change.path}>
          <figcaption>
            <code>{change.path}</code>
          </figcaption>
          <div class="pair">
            <pre>{side(change, change.before, "removed")}</pre>
            <pre>{side(change, change.after, "added")}</pre>
          </div>
        </figure>
      ))}
    </div>
  );
}
