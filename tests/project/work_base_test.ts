import assert from "node:assert/strict";
import fs from "node:fs";
import { snapshotFolder } from "../../src/git/scratch_commits.ts";
import { baseOf } from "../../src/project/work_base.ts";
import { foldersOf } from "../../src/store/open/folders.ts";
import { loadPlan } from "../../src/store/plan/load.ts";
import { PipelineProject, shellTest } from "../pipeline/project.ts";
import { Project } from "../support/project.ts";
import "../team/support.ts";

const OTHER = "Other <other@example.invalid>";

/** The plan is ignored, so that a history shows only the files of a test. */
async function planned() {
  const project = new PipelineProject([{ name: "tests", run: "true", output: "text" }], {
    ...Project.fresh().snapshot(),
    ".gitignore": "*.md\n",
  });
  for (const title of ["One", "Two"]) {
    await project.apply("add", { title, priority: "high", check: "tests" });
  }
  return project;
}

const ACTS = {
  start: (project, id = "H1") => project.apply("start", { id }),
  done: (project, id) => project.apply("done", { id, quick: true }),
  write: (project, name) => project.write(name, name),
  discard: (project, name) => project.remove(name),
  commit: (project, name, message = name, ...options) => {
    project.write(name, name);
    return project.git("add", name).then(() => project.git("commit", "-qm", message, ...options));
  },
  theirs: (project, name) => ACTS.commit(project, name, name, "--author", OTHER),
  landed: (project, name) => ACTS.commit(project, name, "Two\n\nCloses H2"),
  /** What a push or a fetch does to this clone. */
  shared: (project) => project.git("update-ref", "refs/remotes/origin/main", "HEAD"),
  git: (project, ...args) => project.git(...args),
};

/** The files in which the folder differs from the base of H1. */
async function workAfter(project, history) {
  for (const step of history.split(", ")) {
    const [act, ...args] = step.split(" ");
    await ACTS[act](project, ...args);
  }
  const item = (await loadPlan(project.root)).items.get("H1");
  const base = await baseOf(item, foldersOf(project.root));
  const changed = await project.git(
    "diff",
    "--name-only",
    base,
    await snapshotFolder(project.root),
  );
  return changed.split("\n").join(" ");
}

const TO_MAIN = "git switch -q main";
const NEW_BRANCH = "git switch -qc work";
const TRUNK_GROWS = `${TO_MAIN}, commit x, git switch -q work`;
const UPSTREAM_GROWS = `git switch -q --detach first, theirs x, shared, ${TO_MAIN}`;
let model;

for (
  const [name, history, work] of [
    ["started on the trunk", "commit x, start, commit a, write b", "a b"],
    ["started with packed refs", "commit x, git pack-refs --all, start, commit a", "a"],
    ["started on a branch", `${NEW_BRANCH}, commit x, start, commit a`, "a"],
    ["never started, on the trunk", "commit x, write a", "a"],
    ["never started, on a branch", `${NEW_BRANCH}, commit a, ${TRUNK_GROWS}, write b`, "a b"],
    ["the trunk merged in", `${NEW_BRANCH}, start, commit a, ${TRUNK_GROWS}, git merge main`, "a"],
    [
      "the trunk merged into a branch with earlier work",
      `${NEW_BRANCH}, commit y, start, commit a, ${TRUNK_GROWS}, git merge main`,
      "a",
    ],
    ["rebased", `${NEW_BRANCH}, start, commit a, ${TRUNK_GROWS}, git rebase main`, "a"],
    [
      "rebased with earlier work",
      `${NEW_BRANCH}, commit y, start, commit a, ${TRUNK_GROWS}, git rebase main`,
      "a",
    ],
    ["amended", "commit x, start, commit a a --amend", "a"],
    ["moved to a fresh branch", `${NEW_BRANCH}, commit x, start, ${TO_MAIN}, write a`, "a"],
    ["pulled first", "start, theirs x, shared, commit a", "a"],
    ["pulled by merge", `start, commit a, ${UPSTREAM_GROWS}, git merge origin/main`, "a"],
    [
      "pulled by rebase",
      `commit y, start, commit a, ${UPSTREAM_GROWS}, git rebase origin/main`,
      "a",
    ],
    ["pushed", "start, commit a, shared, write b", "a b"],
    ["pushed, then pulled", "start, commit a, theirs x, shared, commit b", "a b"],
    ["committed under an agent's name", "start, theirs a", "a"],
    ["the runner's commits in between", "start, landed x, commit a, landed y, write b", "a b"],
    ["an earlier item left uncommitted", "start H2, write x, done H2, write a, start", "a"],
    ["that item committed later", "write x, done H2, start, commit x, write a", "a"],
    ["that item thrown away", "write x, done H2, discard x, start, write a", "a"],
  ]
) {
  shellTest(`the base holds all but the item's own work: ${name}`, async () => {
    if (!model) await (model = await (await planned()).commit()).git("tag", "first");
    const project = new PipelineProject();
    fs.cpSync(model.root, project.root, { recursive: true });
    assert.equal(await workAfter(project, history), work);
  });
}

shellTest("before the first commit, the base is the folder as it was at the start", async () => {
  const history = "git init -q -b main, write x, start, write a";
  assert.equal(await workAfter(await planned(), history), "a");
  assert.equal(await workAfter(await planned(), `${history}, git add -A, commit b`), "a b");
});
