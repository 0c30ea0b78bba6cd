/** How the result of a write reads, and when it fails the command. */
import type { ChangeView } from "./changes.ts";
import type { Failure } from "./operation.ts";
import type { Style } from "./style.ts";
import type { Applied, WriteResult } from "./writing.ts";

/** Spread this into an operation whose `run` returns the result of `runWrite`. */
export const writeView = {
  render: renderWrite,
  failure: writeFailure,
  awaitsApply: (result: WriteResult): boolean => !result.applied && result.changes.length > 0,
};

export function renderWrite(result: WriteResult, style: Style): string {
  const remarks = style.notes([...result.warnings ?? [], ...result.worktreeWarnings ?? []]);
  const body = result.applied ? renderApplied(result, style) : renderChanges(result.changes, style);
  return [body, ...renderVerdict(result, style), ...remarks].join("\n");
}

function renderVerdict({ verdict, basis }: WriteResult, style: Style): string[] {
  if (!verdict || verdict === "unchecked") return [];
  const colour = verdict === "proven" ? style.green : style.yellow;
  return [`  ${colour(verdict)}${basis ? `: ${basis.replace(/\p{Cc}/gu, " ")}` : ""}`];
}

export function renderChanges(changes: readonly ChangeView[], style: Style): string {
  if (changes.length === 0) return "Nothing to change.";
  return changes.map(({ file, description, diff, beforeLines, afterLines }) => {
    const body = diff === undefined ? `${beforeLines} → ${afterLines} lines` : style.diff(diff);
    return `${style.bold(style.path(file))}  ${style.dim(description)}\n${body}`;
  }).join("\n\n");
}

export function writeFailure(result: WriteResult): Failure | undefined {
  if (!result.applied) return undefined;
  if (result.commit?.ok === false) {
    return { ...result.commit.error, hint: "The edits are in place; commit them by hand." };
  }
  return result.verification.ok ? undefined : {
    code: "VERIFICATION_FAILED",
    message: "the change was written, but findings about it remain",
    hint: "Run `stepwell validate`, or `stepwell undo` to take it back.",
  };
}

function renderApplied({ verification, written, commit }: Applied, style: Style): string {
  const [first = "Done", ...rest] = verification.messages;
  const files = written.length > 4
    ? `${written.length} files`
    : written.map((file) => style.path(file)).join(", ");
  const lines = [
    `${verification.ok ? style.green("✓") : style.red("✗")} ${first}`,
    ...rest.map((message) => `  ${message}`),
    `  ${style.dim(files ? `wrote ${files}` : "nothing had to change")}`,
  ];
  if (commit?.ok === false) {
    const { message, files = [], detail } = commit.error;
    lines.push(`${style.red("✗")} not committed: ${message}`);
    lines.push(...[...files, ...detail?.split("\n") ?? []].map((line) => `  ${line}`));
  } else if (commit?.sha) lines.push(`  ${style.dim(`committed as ${commit.sha.slice(0, 7)}`)}`);
  return lines.join("\n");
}
