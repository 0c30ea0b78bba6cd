import assert from "node:assert/strict";
import { eventually } from "../support.ts";
import { withEverything, withPipeline } from "./projects.ts";
import { pageTest } from "./session.ts";

pageTest("Plan sets a step, plans a phase, and previews a repair before it writes", {
  path: "/plan",
}, async (t) => {
  await t.button("Step 2.3: In progress").click();
  await t.choose("Done");
  await t.see("3/5");
  assert.match(t.project.read("PROGRESS.md"), /\| 2\.3 \|.*✅/);
  await t.button("Plan a phase").click();
  await t.field("Title").fill("Reports");
  await t.page.getByLabel("Steps").fill("CSV export (L2)\nCharts");
  await t.button("Plan").click();
  await t.button("Step 4.2: Open").waitFor();

  t.project.replace("BACKLOG.md", "[ ] L3", "[x] L3");
  await t.button("Preview a repair").click();
  await t.see("-### [x] L3", t.page.getByRole("dialog"));
  await t.holds("L3", { archived: false });
  await t.button("Apply").click();
  await t.holds("L3", { archived: true });
  await t.page.getByText("L3").first().waitFor({ state: "detached" });
});

pageTest("Flow shows whose turn it is, and has the human gates", {
  prepare: withEverything,
  path: "/flow",
}, async (t) => {
  const hasTurn = (role) => t.see(role, t.page.locator(".tile[aria-current]"));
  const is = (status) =>
    eventually(async () => assert.equal((await t.project.call("flow status")).status, status));
  await t.see("Return reminders", t.page.locator(".phase"));
  await t.button("Approve the plan").click();
  await is("RUNNING");
  await t.project.call("flow submit-spec");
  await hasTurn("Architect");
  await t.project.call("flow request-spec-changes", { message: "Name the <b>limit</b>" });
  await hasTurn("PM");
  await t.see("Name the <b>limit</b>");
  await t.see("1 of 3", t.page.locator(".tile", { hasText: "Spec rejections" }));
  await t.button("Block…").click();
  await t.page.getByLabel("Why?").fill("Ask the board");
  await t.button("Block").click();
  await is("BLOCKED");
  await t.button("Unblock…").click();
  await t.button("Unblock").click();
  await t.see("Unblocked the flow");
  await is("RUNNING");
  await t.button("Undo").click();
  await is("BLOCKED");
});

pageTest("Runs shows a failure, two runs side by side, and variance", {
  prepare: withEverything,
  path: "/runs",
}, async (t) => {
  const unit = t.page.getByRole("region", { name: "Unit rate" });
  for (const text of ["at most five stars", "stars = 9", '"stars": 9', "rating the shed"]) {
    await t.see(text, unit);
  }
  await t.button("Compare with…").click();
  await t.page.getByRole("menuitem").click();
  const change = t.page.getByRole("figure", { name: "stars" });
  await change.waitFor();
  assert.deepEqual(await change.locator("mark").allTextContents(), ["4", "9"]);
  await t.page.getByRole("link", { name: "Whole pipeline" }).click();
  await t.see("3 of 3 (44% to 100%)");
  assert.equal(await t.page.locator(".sample").count(), 3);
  await t.project.call("pipeline run");
  await t.see("3 runs");
});

pageTest("a comparison names the other run's case, and says what was skipped", {
  async prepare() {
    const project = await withPipeline();
    const pipeline = JSON.parse(project.read(".stepwell/pipeline.yaml"));
    pipeline.steps.push({ name: "tell", needs: ["rate"], run: "echo 1" });
    project.write(".stepwell/pipeline.yaml", JSON.stringify(pipeline));
    await project.call("pipeline run");
    await project.call("pipeline save-case", { name: "shed" });
    await project.call("pipeline run", { case: "shed" });
    project.write("score.txt", "9");
    await project.call("pipeline run");
    return project;
  },
  path: "/runs",
}, async (t) => {
  await t.button("Compare with…").click();
  await t.page.getByRole("menuitem", { name: "· shed" }).click();
  await t.see("skipped", t.page.getByRole("row", { name: "tell" }));
});

pageTest("at phone width every page fits, and a card can be moved", {
  prepare: withEverything,
  viewport: { width: 375, height: 700 },
}, async (t) => {
  await t.card("H4").click();
  await t.button("Todo", t.page.getByRole("complementary")).click();
  await t.choose("Doing");
  await t.holds("H4", { status: "doing" });
  const isWide = async (target, least) => assert.ok((await target.boundingBox()).width >= least);
  await isWide(t.field("Add tag"), 64);
  await t.button("Close item").click();
  await t.button("Manage tags").click();
  await isWide(t.field("Name of reservations"), 100);
  await t.button("Close").click();
  for (
    const [name, sign] of Object.entries({
      Graph: ".node",
      Plan: ".phase",
      Flow: ".tile",
      Runs: ".timeline",
      Board: ".card",
    })
  ) {
    await t.button("Toggle the sidebar").click();
    await t.page.getByRole("link", { name, exact: true }).click();
    await t.page.locator(sign).first().waitFor();
    if (name === "Flow") await isWide(t.page.getByText("waits for your approval"), 200);
    const overflowing = await t.page.locator(".page, .bar, .scroll")
      .evaluateAll((all) =>
        all.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className)
      );
    assert.deepEqual(overflowing, [], name);
  }
});
