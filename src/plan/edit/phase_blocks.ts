/** Makes, changes and archives the phase blocks of `PROGRESS.md`. */
import { StepwellError } from "../../base/error.ts";
import { escapeEnd } from "../../markdown/escape.ts";
import type { Line } from "../../markdown/lines.ts";
import { unwrap } from "../../markdown/wrapping.ts";
import { localDate } from "../format/dates.ts";
import { PROGRESS, PROGRESS_ARCHIVE } from "../format/paths.ts";
import { either, PHASE_LABELS, WORDS } from "../format/vocabulary.ts";
import { boldLabel, normalDash, progressStyle } from "../house_style.ts";
import { textsOf } from "../item/item.ts";
import {
  coveringEntry,
  escapePhaseText,
  type Phase,
  readPhase,
  readPhaseHeading,
} from "../progress/phase.ts";
import { type Progress, readProgress } from "../progress/progress.ts";
import { appendBlock, archivePath, cutBlock } from "./archives.ts";
import { confirmReadsBack } from "./file_revision.ts";
import type { Revision } from "./revision.ts";

export interface PlanStep {
  step: string;
  name: string;
}

export interface Remark {
  step: string;
  text: string;
}

interface NewPhase {
  name: string;
  title: string;
  goal?: string;
  acceptance?: string;
  steps: readonly PlanStep[];
}

const UNTIL = { en: "until", de: "bis" };

/** `PROGRESS.md` as the revision has it now. */
export function currentProgress(revision: Revision): Progress {
  const file = revision.file(PROGRESS);
  return file.isUntouched ? revision.plan.progress : readProgress(file.lines);
}

/** The archived phases, those of this revision included. */
export function archivedPhases(revision: Revision): Phase[] {
  return revision.plan.phaseArchives.flatMap((file) => file.progress.phases)
    .concat(revision.archivedPhases);
}

/** Adds a block at the end of the active phases. */
export function addPhase(revision: Revision, request: NewPhase): Phase {
  const { phasesHeading } = revision.plan.progress;
  if (!phasesHeading) {
    throw new StepwellError("MISSING_HEADING", `${PROGRESS} has no section for active phases`, {
      hint: `Add the line "## ${
        WORDS.phases[revision.locale(PROGRESS)]
      }" above the table's heading.`,
    });
  }
  const fields = (["goal", "acceptance"] as const)
    .flatMap((key) => request[key] ? [fieldLine(revision, key, request[key]), ""] : []);
  const heading = headingLine({ ...request, dash: progressStyle(revision.plan).dash, tail: "" });
  const file = revision.file(PROGRESS);
  const tail = file.tailOf(phasesHeading);
  const texts = [heading, "", ...fields, scopeLabel(revision), ""];
  const block = file.insertParagraph(tail, texts.concat(bullets(revision, request.steps)));
  return enter(revision, block, request);
}

export function retitlePhase(revision: Revision, phase: Phase, title: string): Phase {
  if (title === phase.title) return phase;
  const dash = normalDash(phase.dash) ?? progressStyle(revision.plan).dash;
  const texts = textsOf(phase).with(0, headingLine({ ...phase, title, dash }));
  return rewrite(revision, phase, texts, { title });
}

/** Sets a phase's goal or acceptance, below the heading if it has none yet. */
export function setPhaseText(
  revision: Revision,
  phase: Phase,
  { key, value }: { key: "goal" | "acceptance"; value: string },
): Phase {
  if (phase.texts[key] === value) return phase;
  if (phase.texts[key] !== undefined) {
    throw new StepwellError("PHASE_HAS_TEXT", `${phase.name} already has its ${key}`, {
      hint: `Edit that line in ${PROGRESS}, or leave the ${key} out.`,
    });
  }
  const texts = textsOf(phase).toSpliced(1, 0, "", fieldLine(revision, key, value));
  if (texts[3]) texts.splice(3, 0, "");
  return rewrite(revision, phase, texts, {});
}

/** Adds entries at the end of the scope list. A block without one gets one. */
export function addScopeEntries(
  revision: Revision,
  phase: Phase,
  steps: readonly PlanStep[],
): Phase {
  if (steps.length === 0) return phase;
  const texts = textsOf(phase);
  const { scopeEnd = texts.length, scope } = phase;
  const opening = phase.scopeEnd === undefined
    ? ["", scopeLabel(revision), ""]
    : scope.length === 0
    ? [""]
    : [];
  const added = opening.concat(bullets(revision, steps));
  return rewrite(revision, phase, texts.slice(0, scopeEnd).concat(added, texts.slice(scopeEnd)), {
    steps,
  });
}

/** Adds a remark at the end of a step's scope entry. */
export function remarkOnStep(revision: Revision, phase: Phase, { step, text }: Remark): Phase {
  const { index } = coveringEntry(phase, step)!;
  const last = index + unwrap(phase.block, index).count - 1;
  const texts = textsOf(phase);
  texts[last] = texts[last]!.trimEnd() + progressStyle(revision.plan).dash + escapePhaseText(text);
  return rewrite(revision, phase, texts, {});
}

/** Moves a block to the archive, with a last line that says how it was verified. */
export function archivePhase(revision: Revision, phase: Phase, verification: string): void {
  const file = revision.file(PROGRESS, `archive ${phase.name}`);
  file.cut(phase.block);
  file.forget(phase);
  const path = archivePath(revision, PROGRESS_ARCHIVE, phase.number);
  const closing = verification ? [fieldLine(revision, "verification", verification)] : [];
  // Right below a list, a table or a quote, it would be shown as part of that.
  if (verification) closing.unshift("");
  appendBlock(
    revision,
    revision.file(path, `append ${phase.name}`),
    textsOf(phase).concat(closing),
  );
  revision.archivedPhases.push(phase);
}

/** Moves a block from an archive back among the active phases, in the order of their numbers. */
export function restorePhase(revision: Revision, phase: Phase, archive: string): void {
  cutBlock(revision.file(archive, `take out ${phase.name}`), phase);
  const file = revision.file(PROGRESS, `reopen ${phase.name}`);
  const { phases, phasesHeading } = currentProgress(revision);
  // How it was verified stays on record, under a label that leaves room for the next time.
  const label = new RegExp(`(?<=\\*\\*|__)${either(PHASE_LABELS.verification)}(?=[:*_])`, "i");
  const until = `${UNTIL[revision.locale(PROGRESS)]} ${localDate(revision.now)}`;
  const [heading, ...body] = textsOf(phase);
  const texts = [
    phase.completedOn ? headingLine({ ...phase, tail: "" }) : heading!,
    ...body.map((text) => text.replace(label, `$& (${until})`)),
  ];
  const next = phases.find(({ number }) => Number(number) > Number(phase.number));
  const block = next
    ? file.insert(file.indexOf(next.block[0]!), texts.concat("")).slice(0, -1)
    : file.insertParagraph(file.tailOf(phasesHeading!), texts);
  enter(revision, block, {});
}

function rewrite(
  revision: Revision,
  phase: Phase,
  texts: readonly string[],
  intent: Partial<NewPhase>,
): Phase {
  const file = revision.file(PROGRESS);
  file.forget(phase);
  return enter(revision, file.rewrite(phase.block, texts), intent);
}

function enter(revision: Revision, block: Line[], intent: Partial<NewPhase>): Phase {
  const phase = readPhase({ block, line: 0 });
  confirmReadsBack("the phase's title", phase.title, intent.title ?? phase.title);
  for (const { step, name } of intent.steps ?? []) {
    confirmReadsBack(`step ${step}`, coveringEntry(phase, step)?.name, name);
  }
  revision.file(PROGRESS).expect(phase);
  return phase;
}

function headingLine(
  { name, title, dash, tail }: Pick<Phase, "name" | "title" | "dash" | "tail">,
): string {
  // A short dash is read as one only after a phase's number.
  const separator = /^phase \S+$/i.test(name) ? dash : " — ";
  const withTitle = (written: string) => name + (title && separator + written) + tail;
  return `### ${
    withTitle(escapeEnd(title, (written) => readPhaseHeading(withTitle(written)).title))
  }`;
}

function fieldLine(revision: Revision, key: keyof typeof PHASE_LABELS, value: string): string {
  const label = PHASE_LABELS[key][revision.locale(PROGRESS)];
  return `${boldLabel(label, progressStyle(revision.plan))} ${escapePhaseText(value)}`;
}

function scopeLabel(revision: Revision): string {
  const label = `${PHASE_LABELS.scope[revision.locale(PROGRESS)]} (Steps)`;
  return boldLabel(label, progressStyle(revision.plan));
}

function bullets(revision: Revision, steps: readonly PlanStep[]): string[] {
  const { bullet } = progressStyle(revision.plan);
  return steps.map(({ step, name }) =>
    `${bullet} **${`${step} ${escapePhaseText(name, { bold: true })}`.trimEnd()}**`
  );
}
