import process from "node:process";
import { Project, run, TEST_ENV } from "../support/project.ts";

// Operations called in this process start git too.
Object.assign(process.env, TEST_ENV);

export const ARCHIVE = "docs/archive/BACKLOG_ARCHIVE.md";

/** The demo project in a repository, with the driver set up. */
export async function withDriver(project = Project.copy()) {
  await project.commit("start");
  await project.apply("setup git");
  return await project.commit("set up the driver");
}

export async function cloneOf(origin) {
  const clone = new Project();
  await clone.git("clone", "--quiet", origin.root, ".");
  return clone;
}

/** Runs git, which may fail. */
export function tryGit(project, ...args) {
  return run("git", args, { cwd: project.root });
}

export function add(project, title, more = {}) {
  return project.apply("add", { title, priority: "high", ...more });
}

/** Commits with this committer's time, which decides who keeps an ID. */
export async function commitAt(project, year) {
  await project.git("add", "--all");
  const env = { GIT_COMMITTER_DATE: `${year}-01-01T00:00:00Z` };
  await run("git", ["commit", "--quiet", "-m", "work"], { cwd: project.root, env });
}

/** The two texts of each conflict. */
export function conflictsIn(text) {
  return Array.from(
    text.matchAll(/^<{7} .*\n([^]*?)^={7}\n([^]*?)^>{7} /gm),
    ([, ours, theirs]) => [ours.trimEnd(), theirs.trimEnd()],
  );
}

/**
 * A new plan with H1, H2, M1 and two steps, and a branch `other`. `onMain` is committed first, then
 * `onOther`; each is a function or a list of them, one for each commit. It ends on `other`.
 */
export async function forked({ onMain, onOther, hasDriver = false }) {
  const project = Project.of();
  await project.call("init");
  for (const title of ["One", "Two"]) await add(project, title);
  await add(project, "Three", { priority: "medium", text: "- **Problem:** It is slow." });
  const steps = [{ step: "1.1", name: "First" }, { step: "1.2", name: "Second" }];
  await project.apply("plan-phase", { phase: "1", steps });
  await (hasDriver ? withDriver(project) : project.commit());
  await project.git("branch", "other");
  for (const [branch, changes, year] of [["main", onMain, 2030], ["other", onOther, 2031]]) {
    await project.git("switch", "--quiet", branch);
    for (const change of [changes ?? []].flat()) {
      await change(project);
      await commitAt(project, year);
    }
  }
  return project;
}

/** A change for `forked` that calls these operations, each given as its name and its input. */
export function doing(...calls) {
  return async (project) => {
    for (const [name, input] of calls) await project.apply(name, input);
  };
}

/** The headings of the items, open ones first, as `[ ] H1 — Title`. */
export function headingsOf(project) {
  return (project.read("BACKLOG.md") + project.read(ARCHIVE)).match(/(?<=^### )\[.*(?= — )/gm);
}

/** The codes that validation reports, but for the remarks on a phase's progress. */
export async function problemsOf(project) {
  const { findings, warnings } = await project.call("validate");
  return [...findings, ...warnings].map(({ code }) => code).filter((code) => !/^PHASE_/.test(code));
}

export const adds = (title, more) => ["add", { title, priority: "high", ...more }];
export const updates = (id, fields) => ["update", { id, ...fields }];
export const itemOf = async (project, id) => (await project.call("backlog_show", { id })).item;

/** The call that plans a step for this item. */
export const cites = (
  step,
  id,
) => ["plan-phase", { phase: "1", steps: [{ step, name: `Do (${id})` }] }];
