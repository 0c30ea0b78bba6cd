/** What an agent says of its own work: a summary for the report, and a message for the commit. */
import { stripVTControlCharacters } from "node:util";
import { cut } from "../../base/words.ts";
import { findCommits } from "../../git/history.ts";
import type { Job } from "../state/job.ts";

const SUMMARY_CHARACTERS = 400;
const LAST_WORDS_CHARACTERS = 1000;
const MESSAGE_CHARACTERS = 8000;
/** A model may set a label off as Markdown does. */
const LABEL = /^[#*`_ ]*(summary|commit message)[*`_]*(?::[*_]*|[ \t]*$)/gim;
/** The commits in which the runner keeps an agent's files, on the remote with the job's record. */
const KEEPSAKE = /^Attempt \d+ at \S+(?:$|\n\n\{)/;

/** The brief asks for both under a label. Without one, the last line stands for the summary. */
export function readClosingWords(said: string): Pick<Job, "lastWords" | "summary" | "message"> {
  const text = stripVTControlCharacters(said).replace(/[^\P{Cc}\n\t]/gu, "").toWellFormed();
  const [unlabelled, ...parts] = text.split(LABEL);
  const under = (label: string) =>
    parts.findLast((_, at) => at % 2 === 1 && parts[at - 1]!.toLowerCase() === label)?.trim();
  const summary = under("summary") || unlabelled!.trim().split("\n").at(-1)!;
  const message = under("commit message")?.replace(/^```\w*\n([^]*?)```[^]*/, "$1")
    .replace(/^`([^`\n]+)`$/m, "$1").trim();
  return {
    lastWords: endOf([unlabelled!.trim(), under("summary")].filter(Boolean).join("\n")),
    ...summary && { summary: cut(summary.replace(/\s+/g, " "), SUMMARY_CHARACTERS) },
    ...message && { message: cut(message, MESSAGE_CHARACTERS) },
  };
}

/** From the start of a line where there is one. */
function endOf(text: string): string | undefined {
  if (text.length <= LAST_WORDS_CHARACTERS) return text || undefined;
  const end = text.slice(-LAST_WORDS_CHARACTERS).toWellFormed();
  return end.includes("\n") ? end.slice(end.indexOf("\n")).trim() : `…${end}`;
}

/** The messages of the commits that the agent made itself, the oldest first, as one. */
export async function committedMessage(
  top: string,
  { base, head, proposed }: Job,
): Promise<string | undefined> {
  const commits = await findCommits(top, { revisions: [`${base}..${head}`], only: "nonMerges" });
  const own = commits.filter(({ id, message }) => id !== proposed && !KEEPSAKE.test(message));
  return cut(own.reverse().map(({ message }) => message).join("\n\n"), MESSAGE_CHARACTERS) ||
    undefined;
}
