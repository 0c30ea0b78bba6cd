/** A shell goes on after a command has failed, unless the step is `strict`. */
import { host } from "../../host/mod.ts";
import type { PipelineStep } from "./definition.ts";

const BASH = "/bin/bash";
const QUOTED = /\\.|'[^'\n]*'|"(?:\\.|[^"\\\n])*"|(?<=^|\s)#.*/g;
const CONTINUES = /(?:\\|&&|\|)\s*$/;
/** What lets one command span lines, apart from the endings in `CONTINUES`. */
const SPANS_LINES = /['"`]|<<|(?:^|[\s;])(?:if|for|while|until|case|\{)(?:\s|$)|\([^)\n]*$/m;

/** What to start for a step. */
export function commandOf({ run, strict }: PipelineStep): PipelineStep["run"] {
  if (!strict || typeof run !== "string") return run;
  if (host.isWindows) return run.split("\n").filter((line) => line.trim()).join(" && ");
  const script = guarded(run);
  return host.stat(BASH) ? [BASH, "-eo", "pipefail", "-c", script] : ["/bin/sh", "-ec", script];
}

/** Whether a command on any line but the last can fail without failing the step. */
export function hidesFailedLines(run: PipelineStep["run"]): boolean {
  if (typeof run !== "string") return false;
  const lines = unquoted(run).replace(/<<-?\s*_?\w*[^]*/, "").split("\n").filter((l) => l.trim());
  const end = lines.findIndex((line) => /^\s*set\s+(?:.*\s)?(?:-\w*e|-o\s+errexit)/.test(line));
  // Without a `set -e`, `end` is -1, which leaves out just the last line.
  return lines.slice(0, end).some((line) => !CONTINUES.test(line) && !/^\s*set\s/.test(line));
}

/** Whether `strict` makes a difference to it: it has several commands, or with `pipes` a pipe. */
export function wantsStrict(run: string, { pipes = false } = {}): boolean {
  const bare = unquoted(run).trim();
  return /[\n;]/.test(bare) || (pipes && /(?<!\|)\|(?!\|)/.test(bare));
}

/** `-e` overlooks a failure before `&&` and after `!`, so the next line looks at it first. */
function guarded(script: string): string {
  if (SPANS_LINES.test(script.replace(QUOTED, ""))) return script;
  let isUnchecked = false;
  return script.split("\n").map((line) => {
    const bare = line.replace(QUOTED, (match) => match.startsWith("#") ? "" : "_");
    if (bare.trim() === "") return line;
    const guard = isUnchecked ? "(exit $?); " : "";
    isUnchecked = !CONTINUES.test(bare);
    return guard + line;
  }).join("\n");
}

/** Without comments, and with `_` for each quoted text, which may span lines. */
function unquoted(script: string): string {
  const quoted = /\\.|'[^']*'|"(?:\\[^]|[^"\\])*"|(?<=^|\s)#.*/g;
  return script.replace(quoted, (match) => match.startsWith("#") ? "" : "_");
}
