import assert from "node:assert/strict";
import fs from "node:fs";
import { Project } from "../../support/project.ts";
import { eventually } from "../support.ts";
import { pageTest } from "./session.ts";

const path = "/graph";
const node = (t, id) => t.page.locator(`[data-node=${id}]`);
const edge = (t, from, to) => t.button(`Link from ${from} to ${to}`);
const link = (t, from, to) => t.drag(node(t, from).locator(".handle"), node(t, to));

pageTest(
  "dragging links two nodes, and a link can be reversed, deleted and undone",
  { path },
  async (t) => {
    await t.see("Ready", node(t, "L3"));
    await link(t, "L2", "L3");
    await t.holds("L3", { dependsOn: ["L2"] });
    await t.see("Waiting", node(t, "L3"));
    await edge(t, "L2", "L3").press("Enter");
    await t.button("Reverse").click();
    await t.holds("L2", { dependsOn: ["L3"] });
    await t.holds("L3", { dependsOn: [] });
    await edge(t, "L3", "L2").press("Delete");
    await t.see("L2 no longer waits for L3");
    await t.holds("L2", { dependsOn: [] });
    await t.button("Undo").click();
    await t.holds("L2", { dependsOn: ["L3"] });
  },
);

pageTest(
  "a refused link names its cycle, and a refused reversal keeps the link",
  { path },
  async (t) => {
    await t.project.apply("update", { id: "M4", dependsOn: "M3,H5" });
    await edge(t, "H5", "M4").waitFor({ state: "attached" });
    const before = t.project.snapshot();
    await link(t, "M3", "H5");
    await t.see("H5 → M3 → H5");
    await edge(t, "H5", "M4").press("Enter");
    await t.button("Reverse").click();
    await t.see("H5 → M3 → M4 → H5");
    assert.deepEqual(t.project.snapshot(), before);
  },
);

pageTest(
  "the critical path is marked, and the graph zooms and saves as a PNG",
  { path },
  async (t) => {
    await node(t, "M4").waitFor();
    const marked = await t.page.locator(".node.critical-path").evaluateAll((all) =>
      all.map((box) => box.dataset.node)
    );
    assert.deepEqual(marked, (await t.project.call("graph")).criticalPath);
    const width = async () => Math.round((await node(t, "M4").boundingBox()).width);
    const fitted = await width();
    await t.button("Zoom in").click();
    assert.ok(await width() > fitted);
    await t.button("Fit to the window").click();
    assert.equal(await width(), fitted);
    await t.button("Full screen").click();
    await t.page.getByRole("navigation").waitFor({ state: "hidden" });
    const [download] = await Promise.all([
      t.page.waitForEvent("download"),
      t.button("Save as PNG").click(),
    ]);
    const png = fs.readFileSync(await download.path());
    assert.equal(png.toString("latin1", 1, 4), "PNG");
    assert.ok(png.readUInt32BE(16) > 2000);
  },
);

pageTest("a view holds picked items, and grows by what comes next", { path }, async (t) => {
  const shows = (ids) =>
    eventually(async () =>
      assert.deepEqual(
        await t.page.locator(".node").evaluateAll((all) => all.map((box) => box.dataset.node)),
        ids,
      )
    );
  await t.button("Whole plan").click();
  await t.choose("New view…");
  await t.field("Name").fill("Mail");
  await t.button("Create").click();
  await t.button("Add items").click();
  await t.page.getByLabel("Send mail through a queue").check();
  await t.button("Add 1").click();
  await shows(["H5"]);
  await node(t, "H5").locator(".handle").click();
  await t.field("Find or create an item").fill("Bounce handlnig");
  await t.page.getByLabel("Create “Bounce handlnig”").check();
  await t.field("Find or create an item").fill("Bounce handling");
  await t.button("Link 1").click();
  await t.holds("M8", { title: "Bounce handling", dependsOn: ["H5"] });
  await shows(["H5", "M8"]);
});

function withLongChain() {
  const project = Project.copy();
  const chain = Array.from(
    { length: 4000 },
    (_, at) => `### [ ] L${at + 5} — Link — 🟢\n- **Depends on:** L${at + 4}\n\n`,
  );
  project.replace("BACKLOG.md", "### [ ] L2", `${chain.join("")}### [ ] L2`);
  return project;
}

pageTest(
  "a chain too long to draw is named as the cause",
  { prepare: withLongChain, path },
  async (t) => {
    await t.see("a chain of its links is too long", t.page.getByRole("alert"));
    await t.see("4,015", t.page.getByRole("navigation"));
    await t.button("Whole plan").click();
    await t.see("New view…");
  },
);

pageTest(
  "a link to a parent goes whole, and is reversed only after a question",
  { path },
  async (t) => {
    await t.project.apply("update", { id: "L2", parent: "L3" });
    await t.project.apply("update", { id: "L3", dependsOn: "L2" });
    await edge(t, "L2", "L3").press("Delete");
    await t.see("L3 no longer waits for L2, which is no longer part of it");
    await t.holds("L2", { parent: undefined });
    await t.holds("L3", { dependsOn: [] });
    await t.button("Undo").click();
    await t.see("Undone");
    await edge(t, "L2", "L3").press("Enter");
    await t.button("Reverse").click();
    await t.see("removes the Parent of L2");
    await t.holds("L2", { parent: "L3" });
    await t.button("Reverse", t.page.getByRole("dialog")).click();
    await t.holds("L2", { parent: undefined, dependsOn: ["L3"] });
  },
);

pageTest("Esc cancels a link on its way, and the search leads to a node", { path }, async (t) => {
  const before = t.project.snapshot();
  await node(t, "L2").locator(".handle").hover();
  await t.page.mouse.down();
  await node(t, "L3").hover();
  await t.page.keyboard.press("Escape");
  await t.page.mouse.up();
  await t.field("Search the graph").fill("waiting list");
  await t.see("1 found");
  await t.page.keyboard.press("Enter");
  await node(t, "H4").locator(":focus").waitFor();
  assert.deepEqual(t.project.snapshot(), before);
  await t.button("New item").click();
  await t.field("Title").fill("Far away");
  await t.button("Create").click();
  await node(t, "M8").locator(":focus").waitFor();
});

function withImportedView() {
  const project = Project.copy();
  const nodes = [{ id: "H5", x: 400, y: -200 }, { id: "M3", x: 0, y: 100 }, { id: "L2" }];
  const views = [{ name: "Mail", nodes, hiddenLinks: [{ from: "H5", to: "M3" }] }];
  project.write(".stepwell/views.json", JSON.stringify({ version: 1, views }));
  return project;
}
const inView = { prepare: withImportedView, path: "/graph?view=Mail" };

pageTest(
  "a view's nodes stand where they are stored or dragged, until the layout is reset",
  inView,
  async (t) => {
    const corner = (id) =>
      node(t, id).evaluate(({ offsetLeft, offsetTop }) => [offsetLeft, offsetTop]);
    const stored = (id) =>
      JSON.parse(t.project.read(".stepwell/views.json")).views[0].nodes.find((one) =>
        one.id === id
      );
    assert.deepEqual([await corner("H5"), await corner("M3")], [[400, -200], [0, 100]]);
    const { x, y } = await node(t, "M3").boundingBox();
    await t.page.mouse.move(x + 40, y + 40);
    await t.page.mouse.down();
    await t.page.mouse.move(x + 40, y - 120, { steps: 3 });
    await t.page.mouse.up();
    await t.see("Moved M3 in Mail");
    assert.equal(await t.page.getByRole("complementary").count(), 0);
    const moved = stored("M3");
    assert.ok(moved.x === 0 && moved.y < 0);
    await t.page.reload();
    assert.deepEqual([await corner("H5"), await corner("M3")], [[400, -200], [0, moved.y]]);
    await node(t, "H5").locator(".node-body").press("Shift+ArrowRight");
    await eventually(() => assert.equal(stored("H5").x, 424));
    await t.button("Automatic layout").click();
    await eventually(async () => assert.ok((await corner("H5"))[1] >= 0));
    assert.deepEqual(stored("H5"), { id: "H5" });
  },
);

pageTest("a link that the view hides is pointed out, and can be shown", inView, async (t) => {
  await link(t, "H5", "M3");
  await t.see("This view hides the link from H5 to M3");
  await t.button("Show the plan’s links").click();
  await edge(t, "H5", "M3").waitFor({ state: "attached" });
});
