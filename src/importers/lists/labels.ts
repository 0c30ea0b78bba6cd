/** The labels by which a plan numbers its parts and refers to them: `Task 3`, `T-12`, `2.1`. */

export interface Label {
  /** In small letters and the singular. Empty for a number or an ID alone. */
  word: string;
  number: string;
}

const WORK_WORDS = "task|subtask|step|story|user story|ticket|issue|bug|item|pr|schritt|aufgabe";
const STAGE_WORDS = "phase|stage|milestone|sprint|wave|chunk|epic|week|day";
const WORD = `(${WORK_WORDS}|${STAGE_WORDS})s?`;
const NUMBER = "(?:[A-Z]{1,6}\\d?-){0,2}[A-Z]{0,2}\\d+(?:\\.\\d+)*[a-zA-Z]?|[A-Z](?:\\.\\d+)*";
const WORDED = new RegExp(`^${WORD}[ -]?#?`, "i");
const NUMBERED = new RegExp(`^#?(${NUMBER})(?![\\p{L}\\d])`, "u");
/** "3 retries", "A plan" and "S3 upload" have no label. */
const STANDS_ALONE = /^(?:\w+[.):\]]|\w+ [-–—] |[\w-]+[.-]\d|T\d|\w+$)/;
const NO_TASK = /^(?:UTF|SHA|ISO|RFC|AES|GPT|HTTP|IPV?)-?\d/;

/** The label that a title or a reference opens with. */
export function labelOf(text: string): Label | undefined {
  const plain = text.slice(0, 100).replace(/[*`\\~]/g, "").replace(/^[^\p{L}\d]+/u, "");
  const [opening = "", word = ""] = WORDED.exec(plain) ?? [];
  const number = NUMBERED.exec(plain.slice(opening.length))?.[1];
  if (!number || (!word && (!STANDS_ALONE.test(plain) || NO_TASK.test(plain)))) return undefined;
  return { word: word.toLowerCase(), number: number.toUpperCase() };
}

/** `Task 3` or `US-12`, but not `Phase 2` or `3.` */
export function isWorkLabel({ word, number }: Label): boolean {
  return word ? WORK_WORDS.split("|").includes(word) : /^(?:[A-Z]{2,}\d?-|T-?\d)/.test(number);
}

export function isStageLabel({ word }: Label): boolean {
  return STAGE_WORDS.split("|").includes(word);
}

export function isStep(text: string): boolean {
  return /^(?:step|schritt)$/.test(labelOf(text)?.word ?? "");
}
