/** What the agent and the reviewer are told. */
import { cut } from "../../base/words.ts";
import type { PipelineStep } from "../../pipeline/definition/definition.ts";
import { type ProofVerdict, verdictText } from "../../plan/item/ending.ts";
import type { Item } from "../../plan/item/item.ts";
import { findItem } from "../../plan/plan.ts";
import { commitLine, workText } from "../../project/briefing.ts";
import { commandLine } from "../../project/checks.ts";
import { refusalText } from "../state/refusals.ts";
import type { Background } from "./background.ts";

/** In characters. */
const ROOM = { note: 4000, files: 50, subject: 100, patch: 200_000 };

interface BriefFacts extends Background {
  attempts: number;
  /** The lowest verdict that lands, if the item or the run names one. */
  expect?: ProofVerdict;
  /** From `work.yaml`. */
  ownWords?: string;
}

const WHAT_TO_SHOW: Record<ProofVerdict, string> = {
  proven:
    "Write a test first, and see it fail. Your work lands only if a test fails without your " +
    "change and passes with it, unless you change nothing but documents or add nothing but tests.",
  passed: "No new test is required, but add one for any behaviour that is new.",
  altered:
    "This item may change what old tests expect. Change only those that it has to, and add " +
    "a test for the new behaviour.",
};

export function agentBrief(facts: BriefFacts): string {
  const { job, item, checks, changed, subjects, attempts, expect = "proven", ownWords } = facts;
  const { id, setback } = job;
  return sections({
    [`# ${id}: ${item.title}`]: workText(item) || "The title says it all.",
    "## What a person has answered": answerTo(item),
    ...backgroundSections(facts),
    "## What earlier attempts changed": changed.length > 0 &&
      `This is in your folder already.\n\n${changedFiles(changed)}`,
    "## Why the last attempt failed": setback &&
      [setback.cause, setback.details].filter(Boolean).join("\n\n"),
    "## What your work must show": checks.length > 0 && [
      WHAT_TO_SHOW[expect],
      expect !== "altered" &&
      "Do not delete, skip or weaken a test, and do not change how the tests are run. The old " +
        "tests are run on your code as they were.",
      "Do not make the code recognise its tests. It must do the job for any input.",
      `\`stepwell done ${id} --tick all --verify\` gives your verdict and writes nothing.`,
      "If the item cannot be done as written, as when it contradicts a test, ask. " +
      "That is a good outcome.",
    ].filter(Boolean).map((line) => `- ${line}`).join("\n"),
    "## How to work": [
      `This is attempt ${job.attempt} of ${attempts}. Nobody reads along.`,
      "Work in this folder, which is a git worktree of your own, and stay on its branch. " +
      "You need not commit. Your work is checked and merged when you end.",
      job.isConfined
        ? "You are in a sandbox: only this folder is kept, and of the network you reach only " +
          "package registries and the hosts that the project allows."
        : "Do not use `git stash`, since others share the stash.",
      job.refusals && `Earlier, ${refusalText(job.refusals)}. Do without, or change nothing.`,
      item.criteria.length > 0 &&
      "Every criterion must be ticked. Tick each that is met with stepwell's tools, or with " +
        `\`stepwell update ${id} --tick NUMBER --apply\`.`,
      `Leave what the next person should know as a note on ${id}, and other work that you find ` +
      "as new items, which a person may then accept.",
      "If you cannot go on without a person, ask with the note tool's `ask`, or with " +
      `\`stepwell note ${id} --ask "QUESTION" --apply\`, and end your turn. Say what you would ` +
      "choose. Your work is kept, and goes on with the answer.",
      "The item is already yours, and is finished for you when your work lands.",
      "A change to the pipeline, its cases or a Check needs a person's approval.",
    ].filter(Boolean).map((line) => `- ${line}`).join("\n"),
    "## How to end": [
      "End your last message with two parts, each after its label at the start of a line. " +
      "Both cover all the work on this item, that of earlier attempts too.",
      "- `Summary:` one or two sentences for the person who reviews many items in a few minutes. " +
      "Say what works now, and anything that you are unsure of or left out.\n" +
      "- `Commit message:` a subject, and a body if it needs one, in the style of this " +
      "repository. Leave out trailers and `Closes`, which stepwell adds.",
      subjects.length > 0 &&
      `Its latest subjects are:\n\n${
        subjects.map((line) => `> ${cut(line, ROOM.subject)}`).join("\n")
      }`,
    ].filter(Boolean).join("\n\n"),
    "## From the project": ownWords,
  });
}

export function reviewBrief(facts: Background, patch: string): string {
  const { item, job: { evidence, summary } } = facts;
  const rest = patch.length > ROOM.patch ? "\n[The rest is left out. Read the files.]" : "";
  return sections({
    [`# Review ${item.id}: ${item.title}`]: workText(item) || "The title says it all.",
    ...backgroundSections(facts),
    "## What its checks have shown": `It is ${verdictText({ proof: evidence?.citation })}.`,
    "## What its author says": summary && `> ${summary}`,
    "## The change": patch.slice(0, ROOM.patch) + rest,
    "## Your task": "Another agent made this change, and it has passed its checks. This folder " +
      "holds the result; edit nothing. Judge whether it does what the item asks, and does it " +
      "soundly. No check can tell whether the code special-cases its tests, or whether a test " +
      "checks too little, so look for both. Give your reasons, and end with a line that reads " +
      "`verdict: APPROVED` or `verdict: CHANGES_REQUESTED`.",
  });
}

/** The last verdict counts, and only one that has its line to itself. */
export function readVerdict(said: string): { isAccepted: boolean; reasons: string } | undefined {
  const line =
    /^[*`]*verdict[*`]*:[ *`]*(approved?|accept(?:ed)?|changes.requested|reject(?:ed)?)[*`.\r ]*$/gim;
  const word = [...said.matchAll(line)].at(-1)?.[1];
  return word
    ? { isAccepted: /^a/i.test(word), reasons: said.replace(line, "").trim() }
    : undefined;
}

/** The commands of these checks that a client can be told to allow. */
export function allowedCommands(checks: readonly PipelineStep[]): string[] {
  // A rule for a client's permissions has no way to quote these characters.
  return checks.map(({ run }) => commandLine(run)).filter((line) => !/[\n(),*]/.test(line));
}

function backgroundSections(facts: Background): Record<string, string | undefined> {
  const { parent, siblings = [], doneNotes, plan, checks } = facts;
  const others = siblings.map(({ id, title, isDelivered }) =>
    `- ${id} ${title}${isDelivered ? " (done)" : ""}`
  );
  const builtOn = doneNotes.map((done) => {
    const { id, title, state, note } = done;
    const notes = findItem(plan, id)?.notes.map(({ text }) => text) ?? [];
    const lines = [commitLine(done), note, ...notes].filter(Boolean).join("\n");
    // The code of an item that only waits to land is here already.
    const word = state === "review" ? "done" : state;
    return `- ${id} ${title} (${word})\n${cut(lines, ROOM.note)}`.trim().replaceAll("\n", "\n  ");
  });
  return {
    "## What it is part of": parent && `${parent.id}: ${parent.title}\n\n${parent.text}`,
    "## The other parts, which are not this item's work": others.join("\n"),
    "## What it builds on": builtOn.join("\n"),
    "## Checks that must pass": checks.map(({ name, run }) => `- ${name}: ${commandLine(run)}`)
      .join("\n"),
  };
}

/** A resumed agent has seen the item before, and could miss that one note is new. */
function answerTo({ notes }: Item): string | undefined {
  const latest = notes.findLast(({ kind }) => kind);
  return latest?.kind === "answer" ? latest.text.slice(0, ROOM.note) : undefined;
}

function changedFiles(changed: Background["changed"]): string {
  const lines = changed.slice(0, ROOM.files)
    .map(({ path, added, removed }) => `- ${path} (+${added} -${removed})`);
  const more = changed.length - lines.length;
  return [...lines, ...more > 0 ? [`- and ${more} more`] : []].join("\n");
}

export function sections(texts: Record<string, string | false | undefined>): string {
  return Object.entries(texts).flatMap(([heading, text]) =>
    text ? `${heading}\n\n${text.trimEnd()}\n` : []
  ).join("\n");
}
