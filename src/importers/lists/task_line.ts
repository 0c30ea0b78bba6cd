/** What a task's own line says besides its title. */
import { readDate } from "../../plan/format/dates.ts";
import type { PriorityIcon } from "../../plan/format/vocabulary.ts";
import type { ListTool } from "../model/source.ts";
import { usualPriority, usualState } from "../model/words.ts";

export interface TaskLine {
  title: string;
  /** `T001` or `1.2`. */
  number?: string;
  isParallel?: boolean;
  isOptional?: boolean;
  priority?: PriorityIcon;
  tags: string[];
  assignees: string[];
  created?: string;
  due?: string;
  defer?: string;
  finished?: string;
  /** What a remark such as `[DEFERRED]` or `(won't do)` says. */
  remarked?: "blocked" | "dropped";
}

const TASK_ID = "T-?\\d+(?:\\.\\d+)*(?:-?[a-z])?(?![\\w])";
const NUMBER = "\\d+(?:\\.\\d+)*[a-z]?";
const OPENING_ID = new RegExp(`^\\\\?\\[?(${TASK_ID})\\\\?\\]?[.:]?`);
/** "3 retries" has no number, but "3. Retry" and "3.1 Retry" do. */
const OPENING_NUMBER = new RegExp(
  `^(?=\\d+[a-z]?\\\\?[.*):])(${NUMBER})\\\\?[.):]?(\\\\?\\*(?!\\*))?(?=\\s|\\*\\*|$)`,
);
const PARALLEL = /^(?:\\?\[P\\?\]|\(P\))/;
const BRACKETED =
  /^\\?\[(P\d|US-?\d+[a-z]?|(?:priority:? )?(?:critical|high|medium|low))\\?\](?!\()/i;
const TRAILING =
  /\s(?:#(\p{L}[\p{L}\d_/-]*)|@([\p{L}\d][\p{L}\d_.-]*)|((?:[✅📅🛫⏳➕❌]\uFE0F?|due:|t:) ?)?(\d{4}-\d\d-\d\d))$/u;
/** The signs of Obsidian and todo.txt. Any other date at the end of a line is when it is due. */
const DATE_SIGNS = [[/^[✅❌]/u, "finished"], [/^(?:[🛫⏳]|t:)/u, "defer"], [
  /^➕/u,
  "created",
]] as const;
const REMARK =
  /^[*_]*[([]([^()[\]]{1,20})[)\]](?!\()|^[*_]*([^:]{1,20}):|[([]([^()[\]]{1,20})[)\]][*_]*$|\s(?:--?|[–—]) ([\p{L}' ]{1,20})$/gu;
/** In small letters, "(cancelled)" and "Blocked:" may name a case of the product. These do not. */
const PLAIN_REMARK =
  /^(?:won.?t ?(?:do|fix)|on hold|deferred|postponed|not planned|out of scope)$/i;
const LOUD_REMARK = /^(?:BLOCKED|CANCELL?ED|DROPPED|OBSOLETE|SKIPPED|SUPERSEDED)$/;
const PUT_OFF =
  /[([](?:blocked(?: by| on|:)|(?:deferred|postponed|on hold)(?: to| until| for|:)) [^()[\]]+[)\]][*_]*$/i;
/** After one of these, `@media` or a date is part of the sentence. */
const LEADS_ON = /\s(?:to|for|with|by|on|of|from|at|in|and|or|the|a|an|until|before|after|since)$/i;
const WAITS =
  "(?:depends(?: on)?|deps?(?=:)|dependenc(?:y|ies)|blocked by|requires|after)[*_:\\s]{1,8}(?:tasks? )?";

export function readTaskLine(written: string, tool: ListTool): TaskLine {
  const line: TaskLine = { title: written, tags: [], assignees: [] };
  if (tool === "checklist") readEnding(line);
  else if (take(line, /^\\?\*(?=\s)/)) line.isOptional = true;
  for (let found;;) {
    if ((found = take(line, BRACKETED))) {
      const priority = usualPriority(found[1]!);
      if (priority) line.priority = priority;
      else line.tags.push(found[1]!);
    } else if (tool === "checklist") break;
    else if (take(line, PARALLEL)) line.isParallel = true;
    else if (line.number) break;
    else if ((found = take(line, tool === "spec-kit" ? OPENING_ID : OPENING_NUMBER))) {
      line.number = found[1];
      if (found[2] || take(line, /^\\?\*(?=\s)/)) line.isOptional = true;
    } else break;
  }
  if (tool !== "checklist" && /\s(?:\(P\)|\\?\[P\\?\])$/.test(line.title)) {
    line.isParallel = true;
    line.title = line.title.replace(/\s+\S+$/, "");
  }
  const label = /^[*_]*(P\d|critical|urgent)[*_]*:/i.exec(line.title)?.[1];
  line.priority ??= usualPriority(label ?? "");
  // In a spec, "(blocked by T001)" is a link.
  const isPutOff = tool === "checklist" && PUT_OFF.test(line.title.slice(-200));
  line.remarked = remarkIn(line.title) ?? (isPutOff ? "blocked" : undefined);
  return line;
}

function remarkIn(title: string): TaskLine["remarked"] {
  for (const [, opening, label, closing, dashed] of title.matchAll(REMARK)) {
    const words = (opening ?? label ?? closing ?? dashed)!;
    const isMeant = opening || PLAIN_REMARK.test(words) || LOUD_REMARK.test(words);
    const state = isMeant && usualState(words);
    if (state === "blocked" || state === "dropped") return state;
  }
  return undefined;
}

/** The tasks that a text says it waits for. `numbers` are the list's, and fill in `T001-T004`. */
export function namedDependencies(
  text: string,
  { tool, numbers }: { tool: ListTool; numbers: readonly string[] },
): string[] {
  const id = tool === "spec-kit" ? TASK_ID : NUMBER;
  // In a sentence, "requires 3.11" is more likely a version, and "after T004" a remark.
  const opening = tool === "spec-kit"
    ? "(?:[(,;]\\s?|^[-*+_ ]*|\\b(?=depends|blocked))"
    : "(?:\\(|^[-*+_ ]*)(?=dep|blocked)";
  const ending = tool === "spec-kit" ? "" : "(?=[_*. ]*(?:[();]|$))";
  const phrase =
    `${opening}${WAITS}(${id}(?:(?:[,&+/ –-]|and|to|through|\\.\\.){1,6}${id})*)${ending}`;
  return [...text.matchAll(new RegExp(phrase, "gim"))].flatMap(([, list]) =>
    [...list!.matchAll(new RegExp(`(${id})(?: ?(?:[–-]|\\.\\.|to|through) ?(${id}))?`, "g"))]
      .flatMap(([, first, last]) => {
        if (!last) return first!;
        const [from, to] = [numbers.indexOf(first!), numbers.indexOf(last)];
        return from >= 0 && to > from ? numbers.slice(from, to + 1) : [first!, last];
      })
  );
}

/** Cuts a match off the title's start, also where it stands in bold. */
function take(line: TaskLine, pattern: RegExp): RegExpExecArray | null {
  const bold = /^(?:\*\*|__)/.exec(line.title)?.[0] ?? "";
  const found = pattern.exec(line.title.slice(bold.length));
  if (!found) return null;
  const rest = line.title.slice(bold.length + found[0].length).trimStart();
  const title = rest.startsWith(bold) ? rest.slice(bold.length) : bold + rest;
  line.title = title.replace(/^\s*(?:[:–—-]\s)?\s*/, "");
  return found;
}

/** `#tag @name 2020-03-20` at the end of the line. */
function readEnding(line: TaskLine): void {
  for (let found; (found = TRAILING.exec(line.title.slice(-200)));) {
    const [whole, tag, name, sign, date] = found;
    const rest = line.title.slice(0, -whole.length).trimEnd();
    if (LEADS_ON.test(rest.slice(-10)) || (date && !readDate(date).date)) return;
    const field = DATE_SIGNS.find(([signs]) => signs.test(sign ?? ""))?.[1] ?? "due";
    if (date && line[field]) return;
    if (tag) line.tags.unshift(tag);
    else if (name) line.assignees.unshift(name);
    else line[field] = date;
    line.title = rest;
  }
}
