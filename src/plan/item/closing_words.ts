/** A message may set it off as Markdown does. */
const ID = "[[(*`]{0,2}#?[A-Z]\\d{1,9}(?![\\w-])[\\])*`]{0,2}";
const CLOSING = new RegExp(
  `\\b(?:closes|fixes|resolves):?[ \\t]+(${ID}(?:(?:,|,? and|[ \\t]*&)?[ \\t]*${ID})*)`,
  "gi",
);

/** `never fixes H2` and `partly fixes H2` say that it is not finished. */
const DENIAL =
  /(?:\b(?:not|never|neither|nor|no longer|partly|partially|almost|nearly|half|mostly)|n['’]t)(?:[ \t]+(?:yet|quite|fully|really|completely))?[ \t-]+$/i;

/** The items that a commit message closes: `Closes H2`, `fixes H2, M1`. A mention closes none. */
export function closedIds(message: string): string[] {
  const lists = [...message.matchAll(CLOSING)]
    .filter(({ index }) => !DENIAL.test(message.slice(Math.max(0, index - 40), index)))
    .map(([, list]) => list!.toUpperCase());
  return [...new Set(lists.flatMap((list) => list.match(/\b[A-Z]\d+/g)!))];
}

/** The text, worded so that it closes nothing in a commit message: `fixes item H2`. */
export function closingNothing(text: string): string {
  return text.replace(CLOSING, (words, list) => `${words.slice(0, -list.length)}item ${list}`);
}
