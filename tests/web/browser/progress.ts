/** An item's state, criteria and notes, and finishing it. */
import assert from "node:assert/strict";
import path from "node:path";
import { Project } from "../../support/project.ts";
import { eventually } from "../support.ts";
import { pageTest } from "./session.ts";

async function withCriteria() {
  const project = Project.copy();
  await project.apply("update", { id: "H5", criteria: ["Mail is queued", "Retries back off"] });
  return project;
}

pageTest("the panel ticks criteria, keeps a thread of notes as text, and defers", {
  prepare: withCriteria,
  path: "/board?item=H5",
}, async (t) => {
  await t.see("0/2", t.card("H5"));
  await t.field("Retries back off").press("Space");
  await t.see("1/2", t.card("H5"));
  await t.field("Add a criterion").fill("Bounces are logged");
  await t.page.keyboard.press("Enter");
  await t.see("1/3", t.card("H5"));

  const said = "<img src=x> **not bold**\n- [ ] no criterion";
  await t.project.apply("note", { id: "H5", text: said, assignee: "agent-7" });
  await t.see("agent-7", t.column("Notes"));
  assert.equal(await t.page.locator(".note .as-typed").textContent(), said);
  await t.field("New note").fill("Use the `outbox` table");
  await t.page.keyboard.press("ControlOrMeta+Enter");
  await t.see("Use the outbox table", t.page.getByRole("article"));
  assert.equal(await t.page.locator(".note code").textContent(), "outbox");
  await eventually(async () => assert.equal(await t.field("New note").inputValue(), ""));

  await t.button("Edit").click();
  const source = await t.field("Description").inputValue();
  assert.doesNotMatch(source, /outbox|not bold/);
  await t.field("Description").fill(source.replace("slow server", "stuck server"));
  await t.button("Save").click();
  await t.see("Saved the description");
  const { item } = await t.project.call("show", { id: "H5" });
  assert.deepEqual(item.notes.map(({ text }) => text), [said, "Use the `outbox` table"]);
  assert.deepEqual(item.criteria.map(({ done }) => done), [false, true, false]);

  await t.field("Deferred until").fill("2099-01-01");
  await t.holds("H5", { state: "deferred" });
  await t.see("Deferred", t.card("H5"));
});

pageTest("dropping on Done follows the rules of done", { prepare: withCriteria }, async (t) => {
  const archive = () => t.project.read("docs/archive/BACKLOG_ARCHIVE.md");
  await t.drag(t.card("H4"), t.column("Done"));
  await t.see("It waits for K2");
  await t.holds("H4", { archived: false });
  await t.button("Finish anyway").click();
  await eventually(() => assert.match(archive(), /forced: open dependencies K2, H3/));
  // A card that moves up under the pointer would be dragged in place of the next.
  await t.card("H4").and(t.page.locator("[data-state=done]")).waitFor();

  await t.drag(t.card("H5"), t.column("Done"));
  for (const criterion of ["Mail is queued", "Retries back off"]) await t.field(criterion).check();
  await t.button("Finish").click();
  await t.holds("H5", { archived: true, ticked: "2/2" });
  assert.equal(archive().match(/forced/g).length, 1);
  await t.see("Ready", t.card("M3"));
});

pageTest("a card shows who holds it in another worktree, and a claim here can be dragged back", {
  prepare: () => Project.copy().commit(),
}, async (t) => {
  const root = path.join(new Project().root, "shed-two");
  await t.project.git("worktree", "add", root);
  await t.card("L2").waitFor();
  await t.project.apply("claim", { id: "L2", assignee: "agent-8" }, { givenRoot: root });
  const held = t.card("L2", t.column("Doing"));
  await t.see("agent-8", held);
  await t.see("shed-two", held);
  await t.drag(held, t.column("Todo"));
  await t.see("L2 stays in Doing");

  await t.project.apply("claim", { id: "H5", assignee: "agent-9" });
  await t.drag(t.card("H5", t.column("Doing")), t.column("Todo"));
  await t.holds("H5", { state: "ready", claimed: undefined });
});

pageTest("the graph calls ready just what `ready` lists", { path: "/graph" }, async (t) => {
  const { items } = await t.project.call("ready", { limit: 100 });
  await t.see(`Ready ${items.length}`, t.page.locator(".toolbar"));
  await t.page.locator(".node.ready").first().waitFor();
  const marked = await t.page.locator(".node.ready").evaluateAll((all) =>
    all.map((box) => box.dataset.node)
  );
  assert.deepEqual(marked.sort(), items.map(({ id }) => id).sort());
});
