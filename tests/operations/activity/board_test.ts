import assert from "node:assert/strict";
import { createStyle } from "../../../src/cli/terminal.ts";
import { displayWidth } from "../../../src/markdown/width.ts";
import { boardText } from "../../../src/operations/activity/board.ts";
import { Project } from "../../support/project.ts";

const idsIn = ({ columns }, wanted) =>
  columns.find(({ state }) => state === wanted).items.map(({ id }) => id);

Deno.test("board: has each item in the column of its state, and fits any width", async () => {
  const project = Project.copy();
  await project.apply("add", { title: "予約\tの二重登録を防ぐ".repeat(5), priority: "critical" });
  const board = await project.call("board");
  const { items } = await project.call("backlog");
  for (const { id, state } of items) assert.ok(idsIn(board, state).includes(id), id);
  assert.deepEqual(idsIn(board, "ready"), (await project.call("ready")).items.map(({ id }) => id));
  for (const width of [20, 39, 60, 80, 133, 300]) {
    const text = boardText(board.columns, createStyle(false, () => width));
    assert.ok(text.split("\n").every((line) => displayWidth(line) <= width), text);
    for (const { id } of items) assert.match(text, new RegExp(` ${id}\\b`));
  }
});

Deno.test("board: --watch follows a claim in another worktree until it is stopped", async () => {
  const project = await Project.copy().commit();
  const other = await project.worktree("work");
  const stop = new AbortController();
  let claiming;
  let doing;
  await project.call("board", { watch: true }, {
    signal: stop.signal,
    report({ view }) {
      claiming ??= other.apply("claim", { id: "H5", assignee: "bo" });
      doing = idsIn(view, "doing");
      if (doing.includes("H5")) stop.abort();
    },
  });
  await claiming;
  assert.deepEqual(doing, ["K2", "H5"]);
});
