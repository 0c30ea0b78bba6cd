/** Small plans in memory, for tests of the pure layers. */
import { revise } from "../../src/plan/edit/revision.ts";
import { starterFiles } from "../../src/plan/format/templates.ts";
import { Plan } from "../../src/plan/plan.ts";
import { validate } from "../../src/plan/validate/validate.ts";

export const B = "BACKLOG.md";
export const P = "PROGRESS.md";
export const BA = "docs/archive/BACKLOG_ARCHIVE.md";
export const PA = "docs/archive/PROGRESS_ARCHIVE.md";
const NOW = new Date(2027, 2, 14, 9, 30);

export const lines = (...texts) => `${texts.join("\n")}\n`;

/** A backlog with one section, 🟠 HIGH, that holds these lines. */
export const backlog = (...texts) =>
  lines("# Backlog", "", "## 🟠 HIGH", "", ...texts, "", "---", "", "## ✅ Done Index");

/** A progress file with these blocks and rows. */
export const progress = (blocks, rows) =>
  lines(
    ...["# Tracking", "", "## Active Phases", "", ...blocks.flatMap((block) => [block, ""])],
    ...["---", "", "## Progress", "", "| # | Step | Status |", "|---|------|--------|", ...rows],
  );

export const phase = (heading, ...steps) =>
  [`### ${heading}`, "", "**Scope (Steps):**", "", ...steps.map((step) => `- **${step}**`)]
    .join("\n");

/** The starter files, with these in their place. */
export function planOf(files = {}, locale = "en") {
  const starter = starterFiles({ locale, name: "test", stamp: "2026-01-01T00:00" });
  return new Plan(Object.entries({ ...starter, ...files }));
}

/** The plan after one planner has run. */
export function edit(plan, planner, request, options = {}) {
  return revise(plan, { now: NOW, ...options }, (revision) => planner(revision, request)).plan;
}

/** What one planner warns of. */
export function warningsOf(plan, planner, request) {
  return revise(plan, { now: NOW }, (revision) => planner(revision, request)).warnings.join(" ");
}

export const textOf = (plan, path = B) => plan.file(path).text;

/** Findings, then warnings, each as "CODE line". */
export function problemsOf(plan) {
  const { findings, warnings } = validate(plan);
  return [...findings, ...warnings].map(({ code, line }) => `${code} ${line}`);
}

/** All that readers make of a plan, without positions or layout. */
export function meaningOf(plan) {
  const words = (text) => text?.normalize().replace(/\s+/g, " ");
  const item = (one) => [
    ...[one.id, words(one.title), one.priority, one.open, words(one.section?.title)],
    ...[words(one.value("location")), words(one.value("done")), one.status, one.assignee, one.due],
    ...[one.tags, [...one.dependsOn], one.parent, one.checks],
  ];
  const block = ({ name, title, completedOn, texts, scope }) => [
    ...[name, title, completedOn, texts.goal, texts.acceptance, texts.verification].map(words),
    scope.map(({ step, name }) => [step, words(name)]),
  ];
  const { findings, warnings } = validate(plan);
  return {
    items: plan.backlog.items.map(item),
    index: plan.backlog.entries.map(({ id, summary, sha }) => [id, words(summary), sha]),
    archived: plan.itemArchives.flatMap((file) => file.backlog.items.map(item)),
    rows: plan.progress.rows.map(({ step, name, status }) => [step, words(name), status]),
    phases: plan.progress.phases.map(block),
    archivedPhases: plan.phaseArchives.flatMap((file) => file.progress.phases.map(block)),
    problems: [...findings, ...warnings].map(({ code }) => code),
  };
}
