import assert from "node:assert/strict";
import fs from "node:fs";
import { CHANGING, intercept } from "../../store/faults.ts";
import { assertRefused, listed, planWith } from "../../support/linked_plans.ts";
import { Project } from "../../support/project.ts";

const TAGS = ".stepwell/tags.json";
const ARCHIVE = "docs/archive/BACKLOG_ARCHIVE.md";
const tagsOf = async (project) => (await project.call("tag")).tags;

Deno.test("tags have a colour, a description and counts, defined or not", async () => {
  const project = await planWith([{ tags: "api" }, { tags: "API,ui" }, {
    op: "archive",
    id: "H1",
  }]);
  await project.apply("tag add", { name: "ui", color: "F00" });
  await project.apply("tag update", { name: "UI", description: "Screens" });
  const [ui, api] = await tagsOf(project);
  assert.deepEqual(ui, {
    name: "ui",
    color: "#ff0000",
    description: "Screens",
    open: 1,
    archived: 0,
  });
  assert.deepEqual([api.open, api.archived, /^#[\da-f]{6}$/.test(api.color)], [1, 1, true]);

  await assertRefused(project, "tag add", { name: "Ui" }, /already exists/);
  await assertRefused(project, "tag add", { name: "a, b" }, /invalid tag/);
  await assertRefused(project, "tag add", { name: "x", color: "red;" }, /invalid colour/);
  await assertRefused(project, "tag rename", { name: "ui", to: "api" }, /already exists/);
  await assertRefused(project, "tag delete", { name: "none" }, /unknown tag/);
});

Deno.test("a rename reaches every item, leaves the archive's text, and is one undo", async () => {
  const project = Project.copy();
  const before = project.snapshot();
  await project.apply("tag rename", { name: "ui", to: "web" });
  assert.deepEqual(await listed(project, { tags: "ui", status: "todo,review,done" }), []);
  await project.apply("undo");
  assert.deepEqual(project.snapshot(), before);

  await project.apply("tag rename", { name: "ui", to: "web" });
  await project.apply("tag rename", { name: "web", to: "front end" });
  assert.deepEqual(await listed(project, { tags: "front end" }), ["H3", "M4", "M6"]);
  assert.deepEqual(await listed(project, { tags: "front end", archived: true }), ["H1"]);
  assert.equal(project.read(ARCHIVE), before[ARCHIVE]);
});

Deno.test("a deleted tag leaves its items, and their other tags stay", async () => {
  const project = Project.copy();
  assert.deepEqual((await project.apply("tag delete", { name: "bug" })).ids, ["K2", "L3"]);
  const { items } = await project.call("backlog", { fields: "id,tags" });
  assert.deepEqual(items.filter(({ id }) => id === "K2" || id === "L3"), [
    { id: "K2", tags: ["reservations"] },
    { id: "L3" },
  ]);
  assert.ok((await tagsOf(project)).every(({ name }) => name !== "bug"));
});

Deno.test("the tags file may be edited by hand, and a broken one is never rewritten", async () => {
  const project = Project.fresh({
    [TAGS]: '\uFEFF{"version": 1,\r\n"owner": "desk", "tags": [{"name": "a", "icon": "x"}]}',
  });
  await project.apply("tag update", { name: "a", color: "#123456" });
  assert.deepEqual(JSON.parse(project.read(TAGS)), {
    version: 1,
    owner: "desk",
    tags: [{ name: "a", icon: "x", color: "#123456" }],
  });
  assert.doesNotMatch(project.read(TAGS), /[^\r]\n/);
  for (
    const [text, error] of [
      ['{"tags": [', /tags\.json: it is not JSON/],
      ['{"version": 2}', /version 2/],
      ['{"tags": [{"name": "a", "color": "red"}]}', /tags\.0\.color is missing or malformed/],
      ["null", /tags is missing/],
    ]
  ) {
    project.write(TAGS, text);
    await assertRefused(project, "tag add", { name: "b" }, error);
  }
});

for (const [kind, name] of [["tag", "ui"], ["view", "Repairs"]]) {
  Deno.test(`the list of ${kind}s finishes a write that was killed after it counted`, async () => {
    const project = Project.copy();
    let wreck;
    {
      using _ = intercept(CHANGING, () => {
        if (!fs.existsSync(project.path(".stepwell/local/journal.json"))) return;
        wreck ??= Project.copy(project.root);
      });
      await project.apply(`${kind} rename`, { name, to: "renamed" });
    }
    fs.rmSync(wreck.path(".stepwell/local/lock"), { recursive: true, force: true });
    // A copy has no empty folders.
    fs.mkdirSync(wreck.path(".stepwell/local/history"), { recursive: true });
    assert.doesNotMatch(wreck.read(`.stepwell/${kind}s.json`), /renamed/);
    assert.equal((await wreck.call(kind))[`${kind}s`][1].name, "renamed");
  });
}
