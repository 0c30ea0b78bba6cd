import assert from "node:assert/strict";
import fs from "node:fs";
import { Project } from "../../support/project.ts";
import { eventually } from "../support.ts";
import { withPipeline } from "./projects.ts";
import { pageTest } from "./session.ts";

pageTest("dragging a card changes the file, and Undo restores every byte", async (t) => {
  const before = t.project.snapshot();
  await t.drag(t.card("H5"), t.column("Doing"));
  await t.holds("H5", { status: "doing" });
  await t.card("H5", t.column("Doing")).waitFor();
  await t.button("Undo").click();
  await t.card("H5", t.column("Todo")).waitFor();
  assert.deepEqual(t.project.snapshot(), before);
});

pageTest("dragging reorders, and among another priority's cards it takes that one", async (t) => {
  await t.drag(t.card("H5"), t.card("H4"), 0.2);
  await eventually(() => assert.match(t.project.read("BACKLOG.md"), /H3 —[^]*H5 —[^]*H4 —/));
  await t.see("Moved H5");
  await t.drag(t.card("M4"), t.card("H5"), 0.2);
  await t.holds("M4", { priority: "🟠", section: "HIGH" });
  await eventually(async () =>
    assert.deepEqual((await t.idsIn("Todo")).slice(0, 4), ["M4", "H5", "H4", "M3"])
  );
});

pageTest("the keyboard carries a card into Done and out again", async (t) => {
  const press = async (...keys) => {
    for (const key of keys) await t.page.keyboard.press(key);
  };
  await t.card("H6").focus();
  await press("Space", "ArrowLeft", "Escape", "Space", "ArrowRight", "Space");
  await t.holds("H6", { archived: true, open: false });
  await t.see("Moved H6 to Done");
  await t.card("H6", t.column("Done")).and(t.page.locator(":focus")).waitFor();
  await press("Space", "ArrowLeft", "ArrowLeft", "Space");
  await t.holds("H6", { archived: false, status: "review" });
  await t.see("Moved H6 to Review");
  await press("ControlOrMeta+z");
  await t.holds("H6", { archived: true });
});

pageTest(
  "a card whose check fails is finished only with a reason",
  { prepare: withPipeline },
  async (t) => {
    await t.see("Not run", t.card("H3"));
    t.project.write("score.txt", "9");
    const before = t.project.read("BACKLOG.md");
    await t.drag(t.card("H3"), t.column("Done"));
    await t.see(/Cannot finish H3.*rate.*at most five stars/s, t.page.getByRole("dialog"));
    await t.card("H3", t.column("Review")).waitFor();
    assert.equal(t.project.read("BACKLOG.md"), before);
    await t.page.getByLabel("Reason").fill("checked at the desk");
    await t.button("Finish unverified").click();
    await eventually(() =>
      assert.match(
        t.project.read("docs/archive/BACKLOG_ARCHIVE.md"),
        /unverified: checked at the desk/,
      )
    );
  },
);

pageTest("a column's plus creates in that column", async (t) => {
  for (
    const [name, id, expected] of [["Review", "M8", { status: "review" }], ["Done", "M9", {
      archived: true,
    }]]
  ) {
    await t.button(`New item in ${name}`).click();
    await t.field("Title").fill(`Made in ${name}`);
    await t.field("Add tag").fill("desk");
    await t.page.keyboard.press("Enter");
    await t.button("Create").click();
    await t.holds(id, { title: `Made in ${name}`, tags: ["desk"], ...expected });
    await t.card(id, t.column(name)).waitFor();
  }
});

pageTest("search and tags narrow the board, and the address restores the view", async (t) => {
  const shows = (ids) => eventually(async () => assert.deepEqual(await t.idsIn("Todo"), ids));
  await t.button("maintenance").click();
  await shows(["M5", "M6", "M7"]);
  await t.page.keyboard.press("/");
  await t.page.keyboard.type("PHOTO");
  await shows(["M6"]);
  await t.card("M6").click();
  assert.ok(!t.page.url().includes(t.server.token));
  await t.page.reload();
  await shows(["M6"]);
  assert.equal(await t.field("Title").inputValue(), "Report damage at return");
  await t.button("Clear").click();
  await t.button("Filter").click();
  await t.choose("Low");
  await shows(["L2", "L3", "L4"]);
});

pageTest("the tag manager renames, recolours and deletes", async (t) => {
  await t.button("Manage tags").click();
  await t.field("Name of mail").fill("post");
  await t.page.keyboard.press("Enter");
  await t.holds("H5", { tags: ["post"] });
  await t.button("Colour of post").click();
  await t.button("#db2777").click();
  await eventually(() => assert.match(t.project.read(".stepwell/tags.json"), /#db2777/));
  await t.button("Delete post").click();
  await t.button("Delete").click();
  await t.holds("H5", { tags: undefined });
});

pageTest("All Projects shows each listed project, and a move reaches the right one", async (t) => {
  const other = Project.fresh();
  await other.apply("add", { title: "Sow the beans", priority: "critical" });
  await t.card("H4").waitFor();
  t.server.list({ garden: other.root });
  await t.see("garden");
  await t.page.getByRole("link", { name: "All Projects" }).click();
  await t.drag(t.card("K1", t.column("Todo")), t.column("Blocked"));
  await eventually(() => assert.match(other.read("BACKLOG.md"), /Status:\*\* blocked/));
  await other.apply("update", { id: "K1", title: "Sow the peas" });
  await t.see("Sow the peas");

  await t.see("garden");
  await t.page.getByRole("link", { name: "garden" }).hover();
  await t.button("Actions for garden").click();
  await t.choose("Edit…");
  await t.field("Name").fill("allotment");
  await t.button("Save").click();
  await t.page.getByRole("link", { name: "allotment" }).waitFor();
});

pageTest("the served project can be put on the list, and taken off", async (t) => {
  const open = async (label) => {
    await t.page.locator(".project").hover();
    await t.page.locator(".project button").click();
    await t.choose(label);
  };
  await open("Keep on the list…");
  await t.field("Name").fill("Toolshed");
  await t.button("Save").click();
  await t.page.getByRole("link", { name: "Toolshed" }).waitFor();
  assert.match(t.server.config.read("projects.json"), /Toolshed/);
  await open("Remove from the list…");
  await t.button("Remove").click();
  await t.see("Took Toolshed off the list");
  assert.doesNotMatch(t.server.config.read("projects.json"), /Toolshed/);
});

pageTest(
  "Delete removes a card after a question, and the theme and density are remembered",
  async (t) => {
    await t.card("L2").press("Delete");
    await t.page.getByLabel("Why").fill("No demand");
    await t.button("Remove").click();
    await t.card("L2").waitFor({ state: "detached" });
    assert.match(t.project.read("docs/archive/BACKLOG_ARCHIVE.md"), /Removed:\*\* No demand/);
    await t.see("pressure washer");
    await t.button("Show compact cards").click();
    await t.button("Theme").click();
    await t.choose("Dark");
    await t.page.reload();
    await t.card("H4").waitFor();
    assert.equal(await t.page.getByText("pressure washer").count(), 0);
    assert.equal(await t.page.evaluate("getComputedStyle(document.body).colorScheme"), "dark");
  },
);

pageTest("a backup from the page restores the plan through the page", async (t) => {
  const before = t.project.snapshot();
  await t.button("Export").click();
  const [download] = await Promise.all([
    t.page.waitForEvent("download"),
    t.choose("Backup (JSON)"),
  ]);
  const buffer = fs.readFileSync(await download.path());
  await t.project.apply("remove", { id: "L2" });
  await t.button("Import").click();
  await t.page.locator("[type=file]").setInputFiles({
    name: "backup.json",
    mimeType: "application/json",
    buffer,
  });
  await t.field("Replace the plan with this backup").check();
  await t.button("Import", t.page.getByRole("dialog")).click();
  await t.see("Imported backup.json");
  assert.deepEqual(t.project.snapshot(), before);
});

pageTest("a folder without a plan offers one, and a long column grows as it scrolls", {
  prepare: () => new Project(),
}, async (t) => {
  await t.button("Create the plan").click();
  await t.see("No items yet");
  const items = Array.from({ length: 60 }, (_, at) => `### [ ] H${at + 1} — Item ${at + 1} — 🟠\n`);
  t.project.replace("BACKLOG.md", /(?<=## 🟠 HIGH\n\n)>.*\n/, items.join("\n"));
  await t.see("60 items");
  assert.ok((await t.idsIn("Todo")).length < 60);
  await eventually(async () => {
    await t.column("Todo").locator(".card").last().scrollIntoViewIfNeeded();
    assert.equal((await t.idsIn("Todo")).length, 60);
  });
});
