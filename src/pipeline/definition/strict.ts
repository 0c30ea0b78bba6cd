/** A shell goes on after a command has failed, which must not let a step pass. */
import { realPath } from "../../host/links.ts";
import { host } from "../../host/mod.ts";
import type { PipelineStep } from "./definition.ts";

const [SH, BASH] = ["/bin/sh", "/bin/bash"];
/** An escape, a variable, a quoted text with those in its `$(…)`, a comment or a here-document. */
const OPAQUE =
  /\\[^]|\$\{[^{}"']*\}|'[^']*'|(["`])(?:\\[^]|\$\((?:"[^"]*"|[^()"])*\)|[^\\])*?\1|(?<=^|\s)#.*|<<-?\s*['"\\]?([\w.-]+)[^]*?\n\t*\2$/gm;
/** The words that open a command, and then all that it pipes into `grep`. */
const PIPE_INTO_GREP =
  /(?<=^|[;\n(]|&&|\|\|)((?:\s|(?:if|elif|then|else|while|until|do|[!{])\s)*)((?:[<>]&|\((?:[^()]|\([^()]*\))*\)|\|(?!\|)\n?|[^;\n&|()])+)(?=\|\s*[ef]?grep\b([^;\n|()]*?&&[^]*)?)/g;
/** As after `grep TODO notes`, where it is the first command's success that fails the step. */
const THEN_FAILS = /^[^;\n|({]*&&\s*(?:exit +[1-9]|\{[^{}]*[;\n]\s*exit +[1-9]\d*[\s;]*\})/;
const TOKEN = /(?:&&|\|\|?)\s*|[;\n()]|[^\s;()&|]+/g;
const BEFORE_COMMAND = /^(?:[;\n(){!]|&&\s*|\|\|?\s*|if|then|elif|else|while|until|do)$/;
/** A command that only asks whether something is there. */
const QUESTION = /^(?:\[\[?|test|which|type|hash|command +-[vV])\s/;
const GUARD = "(exit $?); ";
const TELLING_GUARD = "(s=$?; [ $s = 0 ] || echo 'A failure before && ends this step. " +
  "For a condition, write `if a; then b; fi`.' >&2; exit $s); ";
const CLOSERS = new Map(
  Object.entries({ if: "fi", case: "esac", for: "done", while: "done", until: "done", "{": "}" }),
);

/** What to start for a step. */
export function commandOf(step: PipelineStep): PipelineStep["run"] {
  const { run, strict } = step;
  if (strict === false || typeof run !== "string") return run;
  const watchesPipes = hasPipe(run) && !overlooksPipe(step);
  if (!strict && !watchesPipes && !hasSeveralCommands(run)) return run;
  if (host.isWindows) return run.split("\n").filter((line) => line.trim()).join(" && ");
  return [...shellFor(strict, watchesPipes), "-ec", guarded(askingGrep(run), strict)];
}

/** A pipe that makes JSON often starts with a command that fails by design, as `grep` may. */
export function overlooksPipe({ run, strict, output }: PipelineStep): boolean {
  return strict === undefined && output === "json" && typeof run === "string" && hasPipe(run);
}

export function hasSeveralCommands(script: string): boolean {
  return /[\n;]/.test(masked(script).trim());
}

function hasPipe(script: string): boolean {
  return /(?<!\|)\|(?!\|)/.test(masked(script));
}

/** A step that does not ask for bash keeps the ways of the system's shell. */
function shellFor(strict: boolean | undefined, watchesPipes: boolean): string[] {
  const pipefail = ["-o", "pipefail"];
  if (strict && host.stat(BASH)) return [BASH, ...pipefail];
  if (!watchesPipes) return [SH];
  if (!realPath(SH).endsWith("dash")) return [SH, ...pipefail];
  // Most versions of dash lack `pipefail`. With `xpg_echo`, bash reads `echo "\n"` as dash does.
  return host.stat(BASH) ? [BASH, "-O", "xpg_echo", ...pipefail] : [SH];
}

/** Under `pipefail`, `! tests | grep FAIL` would pass just because the tests fail. So grep decides. */
function askingGrep(script: string): string {
  return [...masked(script).matchAll(PIPE_INTO_GREP)].reduceRight((text, match) => {
    const [, opening = "", source = "", rest = ""] = match;
    const hopesForNone = /(?:if|!)\s+$/.test(opening)
      ? !/(?:if|while|until)\s+!\s+$/.test(opening)
      : THEN_FAILS.test(rest);
    // Only the end of a loop or a group has been matched.
    if (!hopesForNone || /^(?:\}|done|fi|esac)(?!\S)/.test(source)) return text;
    const start = match.index + opening.length;
    const end = start + source.length;
    return `${text.slice(0, start)}{ ${text.slice(start, end)} || :; }${text.slice(end)}`;
  }, script);
}

/**
 * `-e` overlooks a failure before `&&` and after `!`, so the next command looks at it first.
 * Inside a loop, a condition or a function, those two steer the script and are left alone. So is
 * `a && exit 1`, and a question such as `[ -e x ] && act` unless the step says `strict`.
 */
function guarded(script: string, strict: boolean | undefined): string {
  const closers: string[] = [];
  let [result, copied, previous, isUnchecked] = ["", 0, "\n", false];
  /** For each command of the present chain, whether it is a question. */
  let asks: boolean[] = [];
  const text = masked(script);
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const isCommand = BEFORE_COMMAND.test(previous);
    const closer = token === "(" ? ")" : isCommand && CLOSERS.get(token);
    previous = token;
    if (closer) closers.push(closer);
    else if (token === closers.at(-1) && (isCommand || token === ")")) closers.pop();
    else if (closers.length > 0) continue;
    else if (token.startsWith("&&")) isUnchecked = !THEN_FAILS.test(text.slice(index));
    else if (isCommand && token === "!") isUnchecked = true;
    else if (/^[;\n]$/.test(token)) {
      const firstAct = asks.indexOf(false);
      const isCondition = firstAct > 0 && firstAct === asks.length - 1;
      const guard = firstAct > 0 ? TELLING_GUARD : GUARD;
      const isGuarded = isUnchecked && (strict || !isCondition);
      result += script.slice(copied, index + 1) + (isGuarded ? guard : "");
      [copied, isUnchecked, asks] = [index + 1, false, []];
    } else if (isCommand) asks.push(QUESTION.test(text.slice(index)));
  }
  return result + script.slice(copied);
}

/** Of the same length, with blanks for comments and joined lines, and `_` for what is text. */
function masked(script: string): string {
  return script.replace(OPAQUE, (text) => {
    const filler = /^(?:#|\\\n)/.test(text) ? " " : "_";
    // The rest of the line on which a here-document starts is no part of it.
    const rest = /^<<(.*)/.exec(text)?.[1];
    return (rest ? `__${masked(rest)}` : "").padEnd(text.length, filler);
  });
}
