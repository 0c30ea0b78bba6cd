import { quote } from "../../base/error.ts";
import { BACKLOG, BACKLOG_ARCHIVE, pairedIndex, PROGRESS } from "../format/paths.ts";
import { remindersIn } from "../format/reminders.ts";
import { acceptsCode, either, isWellFormedId, WORDS } from "../format/vocabulary.ts";
import { brokenHeadingIn } from "../item/broken_heading.ts";
import { describeChain } from "../item/dependencies.ts";
import type { IndexEntry } from "../item/done_index.ts";
import type { Item } from "../item/item.ts";
import { dependenciesOf, type Plan, type PlanFile } from "../plan.ts";
import { phaseLabel } from "../progress/phase.ts";
import { isStepNumber, phaseOfStep } from "../progress/progress.ts";
import { rowsByPhase, stepsWithoutRow } from "../progress/steps.ts";
import { type Code, CODES, type Problem } from "./codes.ts";
import { conflictMarkers } from "./damage.ts";
import { backlogWarnings, progressWarnings } from "./form_warnings.ts";

export interface Validation {
  findings: Problem[];
  warnings: Problem[];
  /** Those that a marker on their line accepts. */
  acknowledged: Problem[];
}

type Place = { path: string; line: number };
type Report = (code: Code, place: Place, subject: string, message: string) => void;

/** Narrows a check to some of the units. */
type Among = <T extends { id: string }>(units: T[]) => T[];

const ALL: Among = (units) => units;

const LEGACY_STAMP = new RegExp(
  `(?:${either(WORDS.stamp)}|\\(${either(WORDS.done)} |\\(${either(WORDS.completed)} ) ?` +
    "(\\d\\d/\\d{4})(?!\\d)",
  "g",
);

/** Checks the plan. `more` holds what checks outside the plan's files have found. */
export function validate(plan: Plan, more: readonly Problem[] = []): Validation {
  const problems = [...more];
  const report: Report = (code, { path, line }, subject, message) =>
    void problems.push({ code, file: path, line, subject, message });
  const isMirrored = archiveMirrorsIndex(plan);
  checkItems(plan, report);
  checkReuse(plan, report, isMirrored);
  if (!isMirrored) checkIndex(plan, report);
  for (const check of [checkSteps, checkPhases, checkLinks, checkStamps, checkReminders]) {
    check(plan, report);
  }
  const order = Object.keys(CODES);
  const all = [
    ...backlogWarnings(plan.file(BACKLOG)),
    ...progressWarnings(plan.file(PROGRESS)),
    ...conflictMarkers(plan),
    ...problems.sort((a, b) => order.indexOf(a.code) - order.indexOf(b.code)),
  ];
  const result: Validation = { findings: [], warnings: [], acknowledged: [] };
  for (const problem of all) {
    const severity = CODES[problem.code].severity === "finding" ? "findings" : "warnings";
    result[isAccepted(plan, problem) ? "acknowledged" : severity].push(problem);
  }
  return result;
}

/** The findings about some IDs, steps or phases, for a fraction of the cost of all. */
export function findingsAbout(plan: Plan, subjects: ReadonlySet<string>): Problem[] {
  const problems: Problem[] = [];
  const report: Report = (code, { path, line }, subject, message) => {
    if (CODES[code].severity !== "finding" || !subjects.has(subject)) return;
    problems.push({ code, file: path, line, subject, message });
  };
  const among: Among = (units) => units.filter(({ id }) => subjects.has(id));
  checkItems(plan, report, among);
  // The archives need not be read for an ID that they do not name.
  const isNamed = ({ text }: PlanFile) => [...subjects].some((id) => text.includes(id));
  const isIndexed = among(plan.backlog.entries).length > 0;
  if (isIndexed || subjects.size > 10 || plan.itemArchives.some(isNamed)) {
    checkIndex(plan, report, among);
  }
  if (among(plan.backlog.items).some(({ work }) => work.dependsOn)) checkLinks(plan, report);
  if (![...subjects].every(isWellFormedId)) {
    checkSteps(plan, report);
    checkPhases(plan, report);
  }
  return problems.filter((problem) => !isAccepted(plan, problem));
}

function isAccepted(plan: Plan, { code, file, line }: Problem): boolean {
  return acceptsCode(plan.file(file).lines[line - 1]?.text ?? "", code);
}

function checkItems(plan: Plan, report: Report, among = ALL): void {
  const { backlog, items } = plan;
  const occupied = new Set<unknown>();
  const say = (code: Code, { id, line }: Item, message: string) =>
    report(code, { path: BACKLOG, line }, id, message);
  among(backlog.items).forEach((item) => {
    const { id } = item;
    const first = items.get(id)!;
    if (item.open) occupied.add(item.section);
    else say("NOT_ARCHIVED", item, `${id} is ticked but not archived`);
    if (first !== item) say("ID_DUPLICATE", item, `${id} is also on line ${first.line}`);
    if (!item.plainIcon && !isWellFormedId(id)) say("ID_CONVENTION", item, malformed(id));
  });
  for (const { label, placeholders } of backlog.sections.filter((one) => occupied.has(one))) {
    for (const { line } of placeholders) {
      const message = `${label} has open items, yet says it has none`;
      report("EMPTY_MARKER_STALE", { path: BACKLOG, line }, label, message);
    }
  }
}

/**
 * Whether the archive holds just the blocks that the index lists, in its order. That is how
 * stepwell leaves the two, and then neither needs a closer look.
 */
function archiveMirrorsIndex(plan: Plan): boolean {
  const { text } = plan.file(BACKLOG_ARCHIVE);
  const mayHideBlocks = /^\uFEFF?(?:---|##)/.test(text) || /```|~~~|<!--|[\r\n]##\s/.test(text);
  if (plan.hasShards || mayHideBlocks) return false;
  const headings = text.match(/(?<=[\r\n])###(?: \[[ x]\] [A-Z]\d+(?= — ))?/g) ?? [];
  const { entries } = plan.backlog;
  return headings.length === entries.length &&
    entries.every(({ id, removed }, at) => headings[at] === `### [${removed ? " " : "x"}] ${id}`);
}

function checkReuse(plan: Plan, report: Report, isMirrored: boolean): void {
  const { items } = plan;
  const reused = isMirrored
    ? plan.backlog.entries.filter(({ id }) => items.has(id)).map(({ id }) => id)
    : [...items.keys()].filter((id) => plan.archived.has(id) || plan.indexed.has(id));
  for (const id of new Set(reused)) {
    const place = { path: BACKLOG, line: items.get(id)!.line };
    report("ID_REUSED", place, id, `${id} is also the ID of an archived item`);
  }
}

function checkIndex(plan: Plan, report: Report, among = ALL): void {
  for (const { path, backlog } of plan.itemFiles) {
    const say = (code: Code, { id, line }: Item | IndexEntry, message: string) =>
      report(code, { path, line }, id, message);
    among(backlog.entries).forEach((entry) => {
      const { id } = entry;
      if (entry.removed) return;
      const block = plan.archived.get(id);
      const home = block?.file.path;
      if (!block?.value.plainIcon && !isWellFormedId(id)) {
        say("ID_CONVENTION", entry, malformed(id));
      }
      if (home === undefined) {
        say("INDEX_WITHOUT_ARCHIVE", entry, `${id} is in the index but in no archive`);
      } else if (home !== path && pairedIndex(home) !== path) {
        say("INDEX_LOCATION", entry, `${id} belongs in the index of ${pairedIndex(home)}`);
      }
    });
    if (path === BACKLOG) continue;
    among(backlog.items).forEach((item) => {
      if (item.open || plan.indexed.has(item.id)) return;
      say("ARCHIVE_WITHOUT_INDEX", item, `${item.id} is archived but in no index`);
    });
  }
}

function checkSteps({ progress }: Plan, report: Report): void {
  const covered = new Set(
    progress.phases.flatMap(({ scope }) => scope.flatMap(({ step, label }) => [step, label])),
  );
  const active = new Set(progress.phases.map(({ number }) => number));
  for (const { step, status, line } of progress.rows) {
    if (covered.has(step)) continue;
    const place = { path: PROGRESS, line };
    if (status === "🔄") {
      report("WIP_WITHOUT_PLAN", place, step, `step ${step} is running but in no phase's scope`);
    }
    const number = phaseOfStep(step);
    if (number !== undefined && active.has(number)) {
      report("SCOPE_ROW_MISSING", place, step, `step ${step} is not in Phase ${number}'s scope`);
    }
  }
  const firstLines = new Map<string, number>();
  const rows = [...progress.rows, ...progress.outsideRows].sort((a, b) => a.line - b.line);
  for (const { step, line } of rows) {
    const first = firstLines.get(step);
    if (first === undefined) firstLines.set(step, line);
    else if (isStepNumber(step)) {
      const message = `step ${step} is also on line ${first}`;
      report("STEP_DUPLICATE", { path: PROGRESS, line }, step, message);
    }
  }
}

function checkPhases({ progress }: Plan, report: Report): void {
  const steps = new Set(progress.rows.map(({ step }) => step));
  for (const [phase, rows] of rowsByPhase(progress)) {
    const statuses = new Set(rows.map(({ status }) => status));
    if (statuses.has("🔄")) continue;
    const place = { path: PROGRESS, line: phase.line };
    const label = phaseLabel(phase);
    const hasWorkLeft = statuses.has("⬜") || statuses.has("⛔") ||
      (rows.length > 0 && stepsWithoutRow(phase, steps).length > 0);
    if (!hasWorkLeft) report("PLAN_WITHOUT_WIP", place, phase.name, `${label} has no step to do`);
    else if (statuses.size === 1 && statuses.has("⬜")) {
      report("PHASE_PLANNED", place, phase.name, `${label} is planned and has not begun`);
    } else {
      report("PHASE_MIDWAY", place, phase.name, `${label} has steps left, and none is running`);
    }
  }
}

function checkLinks(plan: Plan, report: Report): void {
  plan.backlog.items.forEach((item) => {
    if (!item.work.dependsOn && !item.work.parent) return;
    const { id, dependsOn, parent } = item;
    for (const other of dependsOn.concat(parent ?? []).filter((other) => !plan.knows(other))) {
      const place = { path: BACKLOG, line: item.line };
      report("DEP_UNKNOWN", place, id, `${id} names ${other}, which is no item`);
    }
  });
  const dependencies = dependenciesOf(plan);
  for (const loop of dependencies.loops()) {
    const [start] = loop;
    const cycle = dependencies.path(start!, start!, loop)!;
    // The links below a broken heading are another item's, and that line has its own warning.
    if (cycle.some((id) => brokenHeadingIn(plan.items.get(id)!, plan.file(BACKLOG)))) continue;
    const { id, line } = plan.items.get(cycle.at(-2)!)!;
    report("DEP_CYCLE", { path: BACKLOG, line }, id, `dependency cycle: ${describeChain(cycle)}`);
  }
}

function checkStamps(plan: Plan, report: Report): void {
  const mayHaveOne = ({ text }: PlanFile) => /[ :]\d\d\/\d{4}/.test(text);
  for (const { path, lines } of [plan.file(BACKLOG), plan.file(PROGRESS)].filter(mayHaveOne)) {
    lines.forEach(({ kind, text }, index) => {
      if (kind === "hidden") return;
      for (const [, stamp] of text.matchAll(LEGACY_STAMP)) {
        report("DATE_LEGACY", { path, line: index + 1 }, stamp!, `${stamp} is an old-style stamp`);
      }
    });
  }
}

function checkReminders(plan: Plan, report: Report): void {
  for (const file of plan.files.values()) {
    for (const { line, message, stale, note } of remindersIn(file)) {
      const code = stale || note ? "MERGE_UNFINISHED" : "REFERENCE_AMBIGUOUS";
      report(code, { path: file.path, line }, stale?.path ?? note?.id ?? message, message);
    }
  }
}

function malformed(id: string): string {
  return `the ID ${quote(id)} is not one capital and digits`;
}
