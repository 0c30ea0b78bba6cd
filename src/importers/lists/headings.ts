/** What a heading says of the tasks below it: a state, a priority or a topic. */
import type { PriorityIcon } from "../../plan/format/vocabulary.ts";
import type { Fact, ItemState } from "../model/source.ts";
import { lettersOf, usualPriority, usualState } from "../model/words.ts";
import type { ListLine } from "./list_lines.ts";
import { stateIn, valueOf } from "./task_fields.ts";

/** Each value holds for all below it, unless a heading further down says otherwise. */
export interface Heading {
  line: ListLine;
  parent?: Heading;
  /** Its text and that of the headings above, but for the file's title. */
  path: string[];
  tags: string[];
  state?: ItemState;
  priority?: PriorityIcon;
  /** Set if it says in passing that its work is done, as `Phase 1 ✅` does. */
  seemsDone: boolean;
  /** Set under `Notes`, which holds no tasks. */
  isNotes: boolean;
  /** Set under `Background`, where only a checkbox makes a task. */
  explains?: boolean;
  /** Set under `Success criteria`. */
  listsCriteria?: boolean;
  /** Set directly under `Tasks` or `Steps`, and the second only under `Steps`. */
  listsWork?: boolean;
  listsSteps?: boolean;
  /** Set anywhere under `Tasks`, `Future work` or a state. */
  promisesWork?: boolean;
  /** Its own lines such as `Depends on: Phase 1`. */
  fields: Fact[];
}

const LONGEST_TAG = 40;
const NOTES = anyOf(
  "notes?|notizen|references|links|\\w*legend|seealso|contents|tableofcontents|(?:status)?key",
  "howto(?:use|read|update|maintain)(?:this\\w*)?|(?:task|entry|item)(?:format|template)",
);
const EXPLAINS = anyOf(
  "background|context|overview|summary|about\\w*|purpose|motivation|problem|introduction|nongoals",
  "howto\\w+|howthis\\w+|\\w*(?:conventions|guidelines|principles|decisions|assumptions|notes)",
  "rules|instructions|contributing|resources|risks\\w*|constraints|currentstate|techstack|glossary",
  "why\\w+|(?:known)?limitations\\w*|disclaimer|quickstart\\w*|contributingto\\w+|releasecycle",
  "pros|cons|pros(?:and)?cons|tradeoffs|progresssummary",
);
const INTRODUCES = anyOf("goals?|objectives?|overview|background|purpose|scope|ziele?|目标|概述");
const STEPS = anyOf(
  "(?:implementation|execution|detailed)?steps|implementationorder|stepbystep\\w*",
);
const WORK = anyOf(
  "(?:implementation|remaining|open)?(?:tasks|todos?|work)|tasks?(?:list|breakdown)|nextsteps",
  "actionitems|workitems|(?:implementation|action)plan|implementation|(?:proposed)?changes",
);
const CRITERIA = anyOf(
  "\\w{0,12}(?:acceptance|success|exit|completion|done)criteria(?:(?:by|for|per)\\w+)?",
  "acceptance|ac|definitionofdone|donewhen|qualitygates?|akzeptanzkriterien|验收标准|成功标准",
);
const AHEAD = /\b(?:future|later|follow.?ups?|remaining|to.?dos?)\b|^\P{L}*next/iu;
const SOMEDAY = /^(?:someday|somedaymaybe|maybe|maybelater)$/;
/** Parts such as those of `Priority 1 (CRITICAL): Login`. */
const SEPARATOR = /[()（）[\]]|[:：](?<!priority:)|\s[-–—/|]\s/i;
/** "Done tasks" says no more than "Done". */
const FILLER = /^(?:recently|currently|already)\s|\s(?:tasks?|items?|work|features?)\b/gi;
/** The rest of "Blocked on the vendor", "Deferred to v2" or "Done in May". */
const CIRCUMSTANCE = /\s(?:on|by|for|to|until|till|in|since|this|last)\s(?!hold\b).*/i;
const STAGE = /^(?:phase|stage|step|milestone|sprint)\s*(?:\d[\w.]*|[A-Z]\b)/i;

export function headingOf(
  line: ListLine,
  { parent, isTitle, fields }: { parent?: Heading; isTitle: boolean; fields: Fact[] },
): Heading {
  const inherited = { path: [], tags: [], seemsDone: false, isNotes: false, ...parent };
  const text = plainText(line.content);
  const parts = text.split(SEPARATOR).filter((part) => lettersOf(part ?? "") !== "");
  const state = stateOf(parts[0] ?? "");
  // A title names the file, and "Notes" or "Shipped" may be the name of the project.
  if (isTitle) return { ...inherited, line, parent, fields: [] };

  const priorities = parts.filter((part) => priorityOf(part));
  const named = priorities.find((part) => !/\d/.test(part)) ?? priorities[0];
  const topic = parts.filter((part) =>
    !stateOf(part) && !priorityOf(part) && !/^\s*\d+\s*$/.test(part)
  );
  const tag = tagOf(topic[0] ?? "");
  const leading = /^\W*(critical|urgent|(?:high|medium|low)[ -]priority)\b/i.exec(text)?.[1];
  const icon = state ? undefined : /^[🔴🟠🟡🟢]/u.exec(text)?.[0] as PriorityIcon | undefined;
  // That a phase is in progress says nothing of any one of its tasks.
  const remarked = parts.slice(1).map(stateOf).find((state) => state && state !== "doing");
  const status = valueOf(fields, "state");
  const stated = status ? stateIn(status) : undefined;
  const isOwnState = stated === "blocked" || stated === "dropped" ||
    (stated === "todo" && parent?.state === "doing");
  const name = lettersOf((parts[0] ?? "").replace(/^\P{L}+/u, ""));
  return {
    line,
    parent,
    fields,
    path: [...inherited.path, line.content],
    tags: tag ? [...inherited.tags, tag] : inherited.tags,
    state: state ?? (remarked === "done" ? undefined : remarked) ??
      (isOwnState ? stated : parent?.state),
    priority: priorityOf(named ?? leading ?? "") ?? icon ??
      usualPriority(valueOf(fields, "priority") ?? "") ?? parent?.priority,
    seemsDone: inherited.seemsDone || remarked === "done" || stated === "done" ||
      /[✅✓✔]/u.test(text),
    isNotes: NOTES.test(lettersOf(text)) || (inherited.isNotes && !state),
    explains: EXPLAINS.test(name) || (parent?.explains && !state && !WORK.test(name)),
    listsCriteria: CRITERIA.test(name) || parent?.listsCriteria,
    listsWork: WORK.test(name) || STEPS.test(name),
    listsSteps: STEPS.test(name),
    promisesWork: parent?.promisesWork || !!state || WORK.test(name) || STEPS.test(name) ||
      (line.kind !== "bullet" && AHEAD.test(text)),
  };
}

/** A short line of its own that is bold or ends in a colon serves as a heading. */
export function isLabel(content: string): boolean {
  return content.length <= LONGEST_TAG && /^(\*\*|__)[^*_]+\1:?$|^[^:|<>]+:$/.test(content);
}

/** Whether a heading such as `2.1 Goal` only introduces the work beside it. */
export function namesIntroduction(content: string): boolean {
  return INTRODUCES.test(lettersOf(content.slice(0, 100).replace(/^\P{L}+/u, "")));
}

export function namesCriteria(content: string): boolean {
  return CRITERIA.test(lettersOf(content.slice(0, 100)));
}

/** Whether it or a heading above it is such as `Phase 2`. */
export function isInStage(heading: Heading | undefined): boolean {
  return heading?.path.some((text) => STAGE.test(text.replace(/^\P{L}+/u, ""))) ?? false;
}

/** Matches the letters of a whole heading. */
function anyOf(...patterns: string[]): RegExp {
  return new RegExp(`^(?:${patterns.join("|")})$`);
}

function stateOf(part: string): ItemState | undefined {
  if (SOMEDAY.test(lettersOf(part))) return "blocked";
  const words = part.trim().replace(FILLER, "");
  const opening = usualState(words.replace(CIRCUMSTANCE, ""));
  // "Invalid for guests" or "Open in a new tab" more likely names a part of the product.
  return usualState(words) ??
    (["blocked", "doing", "done"].includes(opening!) ? opening : undefined);
}

function priorityOf(part: string): PriorityIcon | undefined {
  return usualPriority(part.replace(FILLER, "").replace(/\bMVP\b/, ""));
}

function tagOf(topic: string): string {
  const words = topic.replace(/\p{Extended_Pictographic}|[✓\uFE0F\u200D]/gu, "")
    .replace(/^\s*\d+[.)]\s+/, "").replace(/[,\s]+/g, " ").trim();
  if (/^(?:tasks|implementationplan|roadmap)$/.test(lettersOf(words))) return "";
  if (words.length <= LONGEST_TAG) return words;
  return STAGE.exec(words)?.[0] ?? words.slice(0, LONGEST_TAG + 1).replace(/ \S*$|.$/u, "");
}

function plainText(markdown: string): string {
  return markdown.slice(0, 1000).replace(/!?\[([^\]]*)\]\([^)]*\)/g, "$1")
    .replace(/[*`\\]|\b_+|_+\b/g, "").replace(/:$/, "").trim();
}
