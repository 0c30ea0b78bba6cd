import assert from "node:assert/strict";
import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { B } from "../../support/plans.ts";
import { Project } from "../../support/project.ts";
import { commitAs, hoursAgo, writeAs } from "./support.ts";

const story = async (project, input) =>
  (await project.call("log", input)).events.reverse()
    .map(({ actor, kind, id }) => `${actor} ${kind} ${id}`);
const add = (project, actor, title) => writeAs(project, actor, "add", { title, priority: "high" });
const forgetJournal = (project) => fs.rmSync(project.path(".stepwell/local"), { recursive: true });

async function cloneOf(project, ...options) {
  const clone = new Project();
  await clone.git("clone", "--quiet", ...options, pathToFileURL(project.root).href, ".");
  return clone;
}

async function workOn(project, after = () => {}) {
  for (
    const [actor, command, input] of [
      ["ada", "add", { title: "Renewal", priority: "high", criteria: "Holds block" }],
      ["bo", "start", {}],
      ["bo", "note", { id: "H1", text: "Holds are read late" }],
      ["cy", "update", { id: "H1", status: "blocked" }],
      ["cy", "update", { id: "H1", status: "doing" }],
      ["bo", "done", { id: "H1", tick: "1" }],
    ]
  ) {
    await writeAs(project, actor, command, input);
    await after(actor);
  }
}
const WORK = ["ada added", "bo started", "bo noted", "cy blocked", "cy unblocked", "bo ticked"]
  .concat("bo finished").map((text) => `${text} H1`);

Deno.test("log: tells each write and its actor, without git, uncommitted and once committed", async () => {
  const project = Project.fresh();
  await workOn(project);
  assert.deepEqual(await story(project), WORK);
  await project.git("init", "--quiet");
  assert.deepEqual(await story(project), WORK);
  await commitAs(project, "dee");
  assert.deepEqual(await story(project), WORK);
  // One commit sums the work up, and the plan's text still names who did most of it.
  assert.deepEqual(await story(await cloneOf(project)), [
    "dee added H1",
    "bo started H1",
    "bo noted H1",
    "bo finished H1",
  ]);
});

Deno.test("log: a fresh clone tells it all from the commits, and a shallow one invents nothing", async () => {
  const project = await Project.fresh().commit();
  await workOn(project, (actor) => commitAs(project, actor, { message: "docs(backlog): H1" }));
  const clone = await cloneOf(project);
  for (const setting of ["diff.noprefix=true", "color.ui=always", "diff.interHunkContext=9"]) {
    await clone.git("config", ...setting.split("="));
  }
  assert.deepEqual(await story(clone), WORK);
  assert.deepEqual(await story(await cloneOf(project, "--depth=1")), [
    "bo started H1",
    "bo noted H1",
    "bo finished H1",
  ]);
  assert.equal(fs.existsSync(clone.path(".stepwell")), false);
});

Deno.test("log: filters by item, time and actor, and lists the commits that name an item", async () => {
  const project = await Project.fresh().commit();
  await project.git("checkout", "--quiet", "--orphan", "old");
  await add(project, "x", "Old");
  await commitAs(project, "Ada Lovelace", { hours: 200 });
  await add(project, "x", "New");
  await commitAs(project, "Adam", { hours: 50 });
  project.write("code.ts", "1");
  await commitAs(project, "Adam", { message: "Mend it\n\nFor H1, not H10 or XH2.", hours: 2 });
  forgetJournal(project);
  const [old, added, commit] = ["Ada Lovelace added H1", "Adam added H2", "Adam commit H1"];
  assert.deepEqual(await story(project, { id: "H1" }), [old, commit]);
  assert.deepEqual(await story(project, { by: "ada" }), [old]);
  assert.deepEqual(await story(project, { since: "7d" }), [added, commit]);
  assert.deepEqual(await story(project, { since: "yesterday" }), [commit]);
  assert.deepEqual(await story(project, { since: hoursAgo(1).toISOString() }), []);
  const { events: [event], hasMore } = await project.call("log", { limit: 1 });
  assert.deepEqual([event.text, event.commit, hasMore], [
    "Mend it",
    await project.git("rev-parse", "HEAD"),
    true,
  ]);
  await assert.rejects(project.call("log", { id: "h99" }), /unknown item id: H99/);
  await assert.rejects(project.call("log", { since: "soon" }), { code: "USAGE" });
});

Deno.test("log: sees hand edits, but no formatting, no undone write and no discarded one", async () => {
  const project = await Project.fresh().commit();
  await project.git("config", "user.name", "hand");
  for (const title of ["One", "Two"]) await add(project, "ada", title);
  await commitAs(project, "ada");
  await writeAs(project, "bo", "archive", { id: "H1" });
  await project.git("checkout", "--", ".");
  await writeAs(project, "bo", "remove", { id: "H2" });
  await project.apply("undo");
  project.write(B, project.read(B).replaceAll("\n", "\r\n"));
  assert.deepEqual(await story(project), ["ada added H1", "ada added H2"]);
  project.replace(B, "[ ] H2", "[x] H2");
  assert.deepEqual((await story(project)).slice(2), ["hand finished H2"]);
});

Deno.test("log: has other worktrees' work, and tells it once after the merge", async () => {
  const project = await Project.fresh().commit();
  for (const title of ["One", "Two"]) await add(project, "ada", title);
  await commitAs(project, "ada");
  const other = await project.worktree("work");
  await writeAs(other, "bo", "start", { id: "H1" });
  await commitAs(other, "bo");
  await writeAs(other, "bo", "note", { id: "H1", text: "Half way" });
  const { events } = await project.call("log", { by: "bo" });
  assert.deepEqual(events.map(({ kind, worktree }) => [kind, worktree]), [
    ["noted", other.root],
    ["started", other.root],
  ]);
  await commitAs(other, "bo");
  await add(project, "ada", "Three");
  await commitAs(project, "ada");
  await project.git("merge", "--quiet", "--no-edit", "-Xours", "work");
  await writeAs(project, "ada", "archive", { id: "H1" });
  await commitAs(project, "ada");
  assert.deepEqual(await story(project, { id: "H1" }), [
    "ada added H1",
    "bo started H1",
    "bo noted H1",
    "ada finished H1",
  ]);
});

Deno.test("log: an old write stays old while uncommitted, and an amended commit tells it once", async () => {
  const project = Project.fresh();
  await project.git("init", "--quiet");
  await commitAs(project, "ada", { hours: 90 });
  await add(project, "bo", "Old");
  project.replace(".stepwell/local/history/1.json", /(?<="at":")[^"]+/, hoursAgo(50).toISOString());
  assert.deepEqual(await story(project, { since: "1h" }), []);
  await project.git("commit", "--quiet", "--all", "--amend", "--no-edit");
  assert.deepEqual(await story(project), ["bo added H1"]);
});

Deno.test("log: a page is full even if the latest commits hold no event", async () => {
  const project = await Project.fresh().commit();
  await add(project, "bo", "Old");
  await commitAs(project, "bo");
  forgetJournal(project);
  const commit =
    `commit refs/heads/main\ncommitter a <a@example.com> 4000000000 +0000\ndata 2\nX9\n`;
  project.write("commits", `${commit}from main^0\n${commit.repeat(250)}`);
  await project.git("-c", "alias.load=!git fast-import --quiet <commits", "load");
  assert.deepEqual(await story(project), ["bo added H1"]);
});

Deno.test("log: a repository without a commit has a history, and a damaged one is an error", async () => {
  const project = Project.fresh();
  await project.git("init", "--quiet");
  await add(project, "ada", "Renewal");
  assert.deepEqual(await story(project), ["ada added H1"]);

  await commitAs(project, "ada");
  const blob = (await project.git("rev-parse", `HEAD:${B}`)).trim();
  fs.rmSync(project.path(`.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`));
  await assert.rejects(project.call("log"), { code: "GIT_FAILED" });
});
