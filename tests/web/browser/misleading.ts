/** What the page says of a change is what has happened. */
import assert from "node:assert/strict";
import { starterFiles } from "../../../src/plan/format/templates.ts";
import { Project } from "../../support/project.ts";
import { eventually } from "../support.ts";
import { withPipeline } from "./projects.ts";
import { pageTest } from "./session.ts";

const notices = async (t) => (await t.page.locator(".toast").allTextContents()).join("\n");

async function enter(t, label, text) {
  await t.field(label).fill(text);
  await t.page.keyboard.press("Enter");
}

async function move(t, id, column) {
  await t.card(id).hover();
  await t.button(`Actions for ${id}`).click();
  await t.choose(column);
  await t.see(`Moved ${id} to ${column}`);
  await t.card(id, t.column(column)).waitFor();
}

pageTest("cards go into Done and out of it whole", {
  async prepare() {
    const project = Project.fresh(
      starterFiles({ locale: "en", stamp: "260101/0000", adopted: true }),
    );
    for (const title of ["Held", "Ticked"]) await project.apply("add", { title, priority: "high" });
    await project.apply("plan-phase", { phase: "1", steps: [{ step: "1.1", name: "Do (H1)" }] });
    await project.apply("start", { id: "H1", assignee: "ada" });
    project.replace("BACKLOG.md", "[ ] H2", "[x] H2");
    return project;
  },
}, async (t) => {
  const progress = t.project.read("PROGRESS.md");
  await move(t, "H1", "Done");
  await move(t, "H1", "Doing");
  await t.holds("H1", { state: "doing", assignee: "ada" });
  assert.equal(t.project.read("PROGRESS.md"), progress);

  await move(t, "H2", "Todo");
  await t.holds("H2", { state: "ready" });
  assert.doesNotMatch(await notices(t), /stays in|NOT_ARCHIVED/);

  await t.button("New item").click();
  await t.field("Title").fill("Done already");
  await t.field("Description").fill("- [ ] It works");
  await t.page.getByRole("dialog").getByLabel("Status").selectOption("done");
  await t.button("Create").click();
  await t.field("It works").check();
  assert.doesNotMatch(await t.page.getByRole("dialog").textContent(), /--|force/);
  await t.button("Finish").click();
  await t.holds("M1", { archived: true, ticked: "1/1" });

  await t.page.getByRole("link", { name: "Plan", exact: true }).click();
  await t.see("Phase 0");
  assert.equal(await t.page.getByText("No phase block").count(), 0);
});

pageTest("names are taken in any case, and text is found and shown without its marks", {
  prepare: withPipeline,
  path: "/board?item=H5",
}, async (t) => {
  await enter(t, "Add tag", "MAIL");
  await t.see("It already has the tag mail");
  await enter(t, "Add dependency", "h6");
  await t.holds("H5", { tags: ["mail"], dependsOn: ["H6"] });
  const suggested = (input) => Array.from(input.list.options, ({ value }) => value);
  assert.deepEqual(await t.field("Add check").evaluate(suggested), ["rate"]);
  await t.button("Close item").click();

  await t.button("Manage tags").click();
  await enter(t, "New tag", "UI");
  await t.see("The tag ui already exists");
  await t.button("Close").click();

  const text = "1. *One* __two__ ~~three~~ <!-- no -->`a*b*` snake_case_name 2 * 3 \\#4";
  await t.project.apply("update", { id: "L2", text });
  await t.see("One two three a*b* snake_case_name 2 * 3 #4", t.card("L2"));
  assert.match(await t.card("L2").locator(".card-excerpt").textContent(), /^One/);

  await t.field("Search the board").fill("due");
  await eventually(async () => assert.deepEqual(await t.idsIn("Todo"), ["M4", "T1"]));

  await t.page.keyboard.press("ControlOrMeta+k");
  await t.field("Item or command").fill("native phone");
  await t.see("L1, removed");
  await t.page.keyboard.press("Enter");
  await t.page.getByRole("complementary", { name: "Item L1" }).waitFor();
});

pageTest("the graph reverses once, fits a new link, and follows an undone renaming", {
  async prepare() {
    const project = Project.copy();
    await project.apply("view add", { name: "Mail", items: ["H5", "M3", "L2", "L3", "L4", "T1"] });
    return project;
  },
  path: "/graph?view=Mail",
}, async (t) => {
  await t.button("Link from H5 to M3").press("Enter");
  await t.button("Reverse").dblclick({ delay: 30 });
  await t.button("Link from M3 to H5").waitFor({ state: "attached" });
  assert.match(await notices(t), /^H5 now waits for M3[^\n]*$/);

  for (const [id, dependsOn] of [["L2", "H5"], ["L3", "L2"], ["L4", "L3"]]) {
    await t.project.apply("update", { id, dependsOn });
  }
  await t.button("Link from L3 to L4").waitFor({ state: "attached" });
  const frame = await t.page.locator(".graph-frame").boundingBox();
  for (const id of ["M3", "L4"]) {
    const { x, width } = await t.page.locator(`[data-node=${id}]`).boundingBox();
    assert.ok(x >= frame.x && x + width <= frame.x + frame.width, id);
  }

  for (const [from, to] of [["Mail", "Post"], ["Post", "Letters"]]) {
    await t.button(from).click();
    await t.choose("Edit this view…");
    await enter(t, "Name", to);
    await t.page.waitForURL(new RegExp(`view=${to}`));
  }
  for (const name of ["Post", "Mail"]) {
    await t.page.locator("[data-node=H5]").waitFor();
    await t.page.keyboard.press("ControlOrMeta+z");
    await t.page.waitForURL(new RegExp(`view=${name}`));
  }
  await t.page.locator("[data-node=H5]").waitFor();
  assert.equal(await t.page.getByText(/unknown view/i).count(), 0);
});

// No other place is as far from UTC, and it keeps that distance all year.
const ZONE = { name: "Pacific/Kiritimati", offsetMs: 14 * 3600_000 };
const DAY_MS = 24 * 3600_000;

pageTest("Activity counts days from the browser's midnight, and can list only what was finished", {
  timezoneId: ZONE.name,
  path: "/activity?since=2020-01-01",
}, async (t) => {
  const midnight = Math.floor((Date.now() + ZONE.offsetMs) / DAY_MS) * DAY_MS - ZONE.offsetMs;
  const at = (minutes) => ({ now: () => new Date(midnight - DAY_MS + minutes * 60_000) });
  await t.project.apply("note", { id: "L2", text: "Just before" }, at(-2));
  await t.project.apply("note", { id: "L2", text: "Just after" }, at(2));
  await t.project.apply("done", { id: "L3" });
  const shows = (...expected) =>
    eventually(async () => {
      const text = (await t.page.locator(".event").allTextContents()).join();
      assert.deepEqual(text.match(/Just before|Just after|finished L3/g), expected);
    });
  await shows("finished L3", "Just after", "Just before");
  assert.equal(await t.field("Since this day").inputValue(), "2020-01-01");
  await t.button("Since yesterday").click();
  await shows("finished L3", "Just after");
  assert.equal(await t.field("Since this day").inputValue(), "");
  await t.button("Only finished").click();
  await shows("finished L3");
});
