import assert from "node:assert/strict";
import { Project } from "../../support/project.ts";
import { withEverything } from "./projects.ts";
import { pageTest } from "./session.ts";

pageTest("the panel edits every field", { path: "/board?item=L4" }, async (t) => {
  const panel = t.page.getByRole("complementary");
  const lines = {
    "Title": ["Print labels", { title: "Print labels" }],
    "Assignee": ["agent-3", { assignee: "agent-3" }],
    "Due": ["2027-03-01", { due: "2027-03-01" }],
    "Add tag": ["desk, print", { tags: ["desk", "print"] }],
    "Add dependency": ["L2", { dependsOn: ["L2"] }],
    "Add parent": ["M5", { parent: "M5" }],
    "Add check": ["tests", { check: ["tests"] }],
  };
  for (const [label, [typed, expected]] of Object.entries(lines)) {
    await t.field(label).fill(typed);
    await t.field(label).press("Enter");
    await t.holds("L4", expected);
  }
  await t.button("Remove tag desk").click();
  await t.holds("L4", { tags: ["print"] });
  await t.button("Low", panel).click();
  await t.choose("High");
  await t.holds("L4", { priority: "🟠" });
  await t.button("Todo", panel).click();
  await t.choose("Blocked");
  await t.holds("L4", { status: "blocked" });
  await t.button("Edit").click();
  await t.field("Description").fill("Use **thick** paper.");
  await t.button("Save").click();
  await t.see("thick", panel.locator("strong"));
  await t.holds("L4", { assignee: "agent-3", status: "blocked", parent: "M5" });
});

pageTest("Escape drops a half-typed title, and the palette finds an item", async (t) => {
  await t.card("H4").waitFor();
  const before = t.project.snapshot();
  await t.page.keyboard.press("ControlOrMeta+k");
  await t.field("Item or command").fill("shelf lab");
  await t.page.keyboard.press("Enter");
  await t.field("Title").fill("Never mind");
  await t.page.keyboard.press("Escape");
  await t.page.getByRole("complementary").and(t.page.locator(":focus")).waitFor();
  assert.equal(await t.field("Title").inputValue(), "Print shelf labels with QR codes");
  await t.page.keyboard.press("Escape");
  await t.page.getByRole("complementary").waitFor({ state: "detached" });
  await t.page.keyboard.type("gp");
  await t.see("No double bookings");
  assert.deepEqual(t.project.snapshot(), before);
});

pageTest("the panel says why a check fails, leads to its run, and keeps it in the archive", {
  prepare: withEverything,
  path: "/board?item=H3",
}, async (t) => {
  const panel = t.page.getByRole("complementary");
  await t.see(/rate failed in run \w+/, panel);
  await t.button("Edit").click();
  await t.field("Description").fill("Other words");
  await t.button("Save").click();
  await t.see("Saved the description");
  await t.holds("H3", { check: ["rate"] });
  await panel.getByRole("link", { name: "Open the run" }).click();
  await t.see("stars = 9", t.page.getByRole("region", { name: "Unit rate" }));
  await t.project.apply("archive", { id: "H3", unverified: "The shed burnt down" });
  await t.page.goBack();
  await t.see("Archived", panel);
  await t.see(/^rate$/, panel.locator(".properties"));
});

pageTest("every warning of a change shows, and outlasts the next change", {
  path: "/board?item=L2",
}, async (t) => {
  await t.field("Add check").fill("one, two");
  await t.page.keyboard.press("Enter");
  await t.see("Updated L2");
  await t.field("Title").fill("Export");
  await t.field("Title").press("Enter");
  await t.see("Saved the title");
  const warnings = await t.page.locator(".toast .muted").allTextContents();
  assert.deepEqual(warnings.map((text) => /no step "(\w+)"/.exec(text)?.[1]), ["one", "two"]);
});

pageTest("the keys for redo undo nothing", { path: "/board?item=L2" }, async (t) => {
  await t.field("Title").fill("Export");
  await t.field("Title").press("Enter");
  await t.see("Saved the title");
  await t.card("L2").press("ControlOrMeta+Shift+z");
  await t.card("L2").press("ControlOrMeta+z");
  await t.see("Undone: Saved the title");
  assert.equal(await t.page.getByText("Nothing to undo").count(), 0);
});

function savedOnWindows() {
  const project = Project.copy();
  project.write("BACKLOG.md", `\uFEFF${project.read("BACKLOG.md").replaceAll("\n", "\r\n")}`);
  return project;
}

pageTest("an edit to a file with a BOM and CRLF changes only what was typed", {
  prepare: savedOnWindows,
  path: "/board?item=K2",
}, async (t) => {
  const unstamped = () => t.project.read("BACKLOG.md").replace(/As of: [^)]*/, "");
  const before = unstamped();
  await t.button("Edit").click();
  await t.field("Description").fill(
    (await t.field("Description").inputValue()).replace("Of 50", "Of 80"),
  );
  await t.page.keyboard.press("ControlOrMeta+Enter");
  await t.see("Saved the description");
  assert.equal(unstamped(), before.replace("Of 50", "Of 80"));
});

const MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>';

async function withHostileText() {
  const project = Project.copy();
  const links = [
    "javascript:window.ran=1",
    "JaVaScRiPt&#58;window.ran=1",
    "data:text/html,x",
    "//example.invalid",
    "/api/board",
  ];
  const text = [
    MARKUP,
    ...links.map((target) => `[a link](${target})`),
    "<javascript:window.ran=1>",
    "![a picture](https://example.invalid/pixel.png)",
    "| a | b |\n|:-:|--:|\n| 1 | 2 |",
  ].join("\n\n");
  await project.apply("update", {
    id: "H4",
    title: MARKUP,
    text,
    assignee: MARKUP,
    tags: [MARKUP],
  });
  return project;
}

pageTest(
  "item text never becomes markup or a script URL",
  { prepare: withHostileText },
  async (t) => {
    await t.see(MARKUP, t.card("H4"));
    await t.card("H4").click();
    await t.see(MARKUP, t.page.locator(".markdown"));
    await t.page.locator(".markdown table").waitFor();
    const links = await t.page.locator(".markdown a").evaluateAll((all) =>
      all.map((link) => link.href)
    );
    assert.deepEqual(links, ["https://example.invalid/pixel.png"]);
    assert.equal(await t.page.locator("main :is(img, script)").count(), 0);
    await t.page.getByRole("link", { name: "Graph" }).click();
    await t.see(MARKUP, t.page.locator("[data-node=H4]"));
    assert.equal(await t.page.locator("main :is(img, script)").count(), 0);
    assert.equal(await t.page.evaluate("window.ran"), undefined);
  },
);
