/**
 * The text of a state file: `key: value` lines between two `---`, then the log. It only looks
 * like YAML: nothing is quoted, and a line splits at its first colon.
 */
import { splitKeepingEnds } from "../markdown/edit.ts";
import { fileError } from "./errors.ts";

/** The front matter, without comments. Of two lines with one key, the first counts. */
export type Fields = Readonly<Record<string, string>>;

export interface StateFile {
  readonly text: string;
  readonly fields: Fields;
  /** With their line ends. */
  readonly lines: readonly string[];
  /** The indexes of the two `---` lines. */
  readonly open: number;
  readonly close: number;
}

/** One transition, as the log has it. */
export interface LogEntry {
  at: string;
  /** Lines written by hand may lack it. */
  seq?: number;
  role: string;
  action: string;
}

/** A field's line. Joined in this order, the parts give it back. */
interface FieldLine {
  key: string;
  head: string;
  value: string;
  tail: string;
}

const FENCE = /^\uFEFF?---\s*$/;
const CONFLICT_MARKER = /^(?:<{7}|>{7})(?:\s|$)/;
const LOG_LINE = /^- (\d\S*) · (?:#(\d+) · )?(\S+) · (.*?)(?: · \S+\.md)?$/s;
/** Prose may hold ` #12`, so there a comment needs a tab or two blanks before it. */
const PROSE_KEYS = ["blocked_reason", "plan_phase"];

/** `name` is for the message about a malformed file. */
export function parseStateFile(text: string, name: string): StateFile {
  const malformed = (index: number, problem: string, hint: string) =>
    fileError("FLOW_MALFORMED", `${name}:${index + 1}: ${problem}`, hint);
  const lines = splitKeepingEnds(text);
  const open = lines.findIndex((line) => FENCE.test(line));
  const close = lines.findIndex((line, index) => index > open && FENCE.test(line));
  if (close < 0) {
    throw malformed(
      Math.max(open, 0),
      open < 0 ? "the file has no front matter" : "this `---` has no partner",
      "Put one `---` line above the fields and one below them, or restore the file from git.",
    );
  }
  const conflict = lines.slice(0, close).findIndex((line) => CONFLICT_MARKER.test(line));
  if (conflict >= 0) {
    const hint = "Keep the fields of one side and delete the conflict markers.";
    throw malformed(conflict, "unresolved merge conflict", hint);
  }
  const fields = new Map<string, string>();
  for (const { key, value } of lines.slice(open + 1, close).flatMap((l) => splitField(l) ?? [])) {
    if (!fields.has(key)) fields.set(key, value);
  }
  return { text, lines, open, close, fields: Object.fromEntries(fields) };
}

/** The text with these values and one more log line. Every other byte stays. */
export function withTransition(file: StateFile, values: Fields, entry: Required<LogEntry>): string {
  const { lines, open, close } = file;
  const lineEnd = /[\r\n]+$/.exec(lines[open]!)![0];
  const pending = new Map(Object.entries(values));
  const front = lines.slice(open + 1, close).map((line) => {
    const field = splitField(line);
    const value = field && pending.get(field.key);
    if (!field || value === undefined) return line;
    pending.delete(field.key);
    return value === field.value ? line : withValue(field, value);
  });
  const added = Array.from(pending, ([key, value]) => `${key}: ${value}${lineEnd}`);
  const text = [lines.slice(0, open + 1), front, added, lines.slice(close)].flat().join("");
  const { at, seq, role, action } = entry;
  const gap = lines.at(-1)!.startsWith("# ") ? lineEnd : "";
  return `${text}${/[\r\n]/.test(text.at(-1)!) ? "" : lineEnd}${gap}` +
    `- ${at} · #${seq} · ${role} · ${action} · flow-state.md${lineEnd}`;
}

/** Oldest first. */
export function readLog({ lines, close }: StateFile): LogEntry[] {
  return lines.slice(close + 1).flatMap((line) => {
    const [, at, seq, role = "", action = ""] = LOG_LINE.exec(line.trimEnd()) ?? [];
    return at ? { at, seq: seq ? Number(seq) : undefined, role, action } : [];
  });
}

/** A caller's text as one line that reads back whole: no break, and nothing like a comment. */
export function asValue(text: string): string {
  return text.toWellFormed().replace(/\s+/g, (gap: string, at: number, whole: string) => {
    const isPlain = /^[ \u00A0]+$/.test(gap) && whole[at + gap.length] !== "#";
    return isPlain ? gap : " ";
  }).trim().replace(/^null(?= #|$)/, '"null"');
}

/** The time as the file has it: UTC, in whole seconds. */
export function timestamp(now: Date): string {
  return now.toISOString().replace(/\.\d+Z$/, "Z");
}

function splitField(line: string): FieldLine | undefined {
  const colon = line.indexOf(":");
  const key = line.slice(0, colon).trim();
  if (colon < 0 || key.startsWith("#")) return undefined;
  const rest = line.slice(colon + 1);
  const comment = rest.search(PROSE_KEYS.includes(key) ? /(?<=\t| {2}|^ ?null )#/ : /(?<=\s)#/);
  const value = (comment < 0 ? rest : rest.slice(0, comment)).trim();
  const start = colon + 1 + (value === "" ? 0 : rest.indexOf(value));
  return { key, head: line.slice(0, start), value, tail: line.slice(start + value.length) };
}

function withValue({ key, head, value: old, tail }: FieldLine, value: string): string {
  const lead = old === "" || value.startsWith("#") ? `${head.trimEnd()} ` : head;
  return lead + value + (PROSE_KEYS.includes(key) ? tail.replace(/^ #/, "  #") : tail);
}
