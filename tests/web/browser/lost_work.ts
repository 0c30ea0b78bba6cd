/** Ways in which typed text, or another project's items, could be lost. */
import assert from "node:assert/strict";
import fs from "node:fs";
import { Project } from "../../support/project.ts";
import { eventually, start } from "../support.ts";
import { pageTest } from "./session.ts";

const OFFLINE = /net::ERR_|401|404/;

/** Starts another server on the page's port, and hands its token to the page's browser. */
async function restart(t, project) {
  const server = await start(project, { args: ["web", "--port", t.server.port] });
  const tab = await t.page.context().newPage();
  await tab.goto(server.url);
  await tab.waitForURL(/[?&]project=/);
  await tab.close();
  return server;
}

async function rename(t, title) {
  await t.field("Title").fill(title);
  await t.page.keyboard.press("Enter");
  await t.see("Saved the title");
  await t.page.keyboard.press("Escape");
  await t.page.locator(".panel:focus").waitFor();
}

pageTest("an old tab never reaches the next project on its port", {
  path: "/board?item=H5",
  tolerates: OFFLINE,
}, async (t) => {
  await rename(t, "Renamed in A");
  assert.match(t.page.url(), /project=\w+/);
  await t.server.stop();
  const other = Project.copy();
  await other.apply("add", { title: "Belongs to B", priority: "low" });
  const before = other.snapshot();
  await using _ = await restart(t, other);
  await t.see("This project is not on the list");
  await t.page.keyboard.press("ControlOrMeta+z");
  await t.see("Not undone: Saved the title of H5");
  assert.deepEqual(other.snapshot(), before);
});

pageTest("an undo never takes back a later write that got the same number", {
  path: "/board?item=H5",
}, async (t) => {
  await rename(t, "Renamed");
  fs.rmSync(`${t.project.root}/.stepwell/local/history`, { recursive: true });
  const { entry } = await t.project.apply("add", { title: "An agent's", priority: "medium" });
  assert.equal(entry, 1);
  await t.page.keyboard.press("ControlOrMeta+z");
  await t.see("the history no longer holds that change");
  await t.holds("M8", { title: "An agent's" });
});

pageTest("an undo that fails while the server is down can be tried again", {
  path: "/board?item=H5",
  tolerates: OFFLINE,
}, async (t) => {
  await rename(t, "First");
  await t.field("Assignee").fill("second");
  await t.page.keyboard.press("Enter");
  await t.see("Updated H5");
  await t.page.locator(".panel").focus();
  await t.server.stop();
  await t.page.keyboard.press("ControlOrMeta+z");
  await t.see("Not undone");
  await using _ = await restart(t, t.project);
  await t.page.keyboard.press("ControlOrMeta+z");
  await t.see(/^Undone: Updated H5/);
  await t.holds("H5", { title: "First", assignee: undefined });
});

pageTest("a draft does not pass to another item that gets its ID", {
  prepare: () => Project.copy().commit(),
}, async (t) => {
  await t.project.apply("add", { title: "The first M8", priority: "medium" });
  await t.card("M8").click();
  await t.button("Edit").click();
  await t.field("Description").fill("Words for the first");
  await t.button("Close item").click();
  t.project.replace("BACKLOG.md", "The first M8", "Something else");
  await t.see("Something else");
  await t.card("M8").click();
  await t.see(/typed this description for “The first M8”/);
  assert.equal(await t.field("Unsaved description").inputValue(), "Words for the first");
  assert.equal(await t.field("Description").count(), 0);
  await t.button("Use it here").click();
  await t.button("Save").click();
  await t.holds("M8", { text: "Words for the first" });
});

pageTest("New item keeps its text through Esc and a reload, until it is created", async (t) => {
  await t.button("New item").click();
  await t.field("Title").fill("Half a thought");
  await t.field("Description").fill("and its reasons");
  await t.field("Add tag").fill("ui");
  await t.page.keyboard.press("Enter");
  await t.page.keyboard.press("Escape");
  await t.page.getByRole("dialog").waitFor({ state: "hidden" });
  await t.button("New item").click();
  assert.equal(await t.field("Description").inputValue(), "and its reasons");
  await t.page.reload();
  await t.see("What you typed earlier is back");
  await t.button("Create").click();
  await t.holds("M8", { title: "Half a thought", text: "and its reasons\n- **Tags:** ui" });
  await t.card("M8").and(t.page.locator(":focus")).waitFor();
  await t.button("New item").click();
  assert.equal(await t.field("Title").inputValue(), "");
});

pageTest("Esc and Enter that belong to an input method leave the edit alone", {
  path: "/board?item=H5",
}, async (t) => {
  for (const label of ["Title", "Assignee"]) {
    await t.field(label).fill("郵便");
    for (const init of [{ isComposing: true }, { keyCode: 229 }]) {
      for (const key of ["Escape", "Enter"]) {
        await t.field(label).dispatchEvent("keydown", { key, ...init });
      }
    }
    await t.page.keyboard.type("!");
    assert.equal(await t.field(label).inputValue(), "郵便!");
    await t.page.keyboard.press("Enter");
    await t.holds("H5", { [label.toLowerCase()]: "郵便!" });
  }
});

pageTest("New item keeps fields that are typed into the description", async (t) => {
  await t.button("New item").click();
  await t.field("Title").fill("Typed fields");
  await t.field("Description").fill(
    "- **Tags:** a, b\n- **Due:** 2027-03-01\n- **Status:** waiting for the vendor",
  );
  await t.field("Add tag").fill("c");
  await t.page.keyboard.press("Enter");
  await t.field("Due").fill("2027-04-01");
  await t.button("Create").click();
  await t.see(/description says Due "2027-03-01"/);
  await t.field("Due").fill("");
  await t.button("Create").click();
  await t.holds("M8", { tags: ["a", "b", "c"], due: "2027-03-01" });
  await t.card("M8").click();
  await t.see("waiting for the vendor", t.page.locator(".markdown"));
});

pageTest("an item that is archived under one's fingers keeps the text, and can be reopened", {
  path: "/board?item=H5",
}, async (t) => {
  for (const [label, id] of [["Title", "H5"], ["Assignee", "L2"]]) {
    await t.card(id).click();
    await t.see(id, t.page.getByRole("complementary"));
    await t.field(label).fill("mine, ");
    await t.project.apply("archive", { id });
    await t.see(`${id} was finished and archived while you were editing it`);
    await t.page.keyboard.type("cdg b");
    assert.equal(await t.field(label).inputValue(), "mine, cdg b");
    assert.equal(await t.page.getByRole("dialog").count(), 0);
    await t.button("Reopen and save").click();
    await t.holds(id, { archived: false, [label.toLowerCase()]: "mine, cdg b" });
    await eventually(async () => assert.equal(await t.page.getByRole("alert").count(), 0));
  }
});

pageTest("a broken heading leads the banner, and outlasts edits of the item above", {
  path: "/board?item=M5",
}, async (t) => {
  t.project.replace("BACKLOG.md", "### [ ] M6", "### M6");
  const before = t.project.snapshot();
  const notice = t.column("Problems in the plan");
  await t.see(/### M6.*is not read as an item/, notice.locator("p").first());
  assert.doesNotMatch(await notice.textContent(), /cycle/);
  for (const label of ["Remove tag ui", "Remove parent M5"]) {
    await t.button(label).click();
    const refusal = t.page.locator(".toast", { hasText: /it holds "### M6/ });
    await refusal.getByRole("button").click();
    await refusal.waitFor({ state: "hidden" });
  }
  assert.deepEqual(t.project.snapshot(), before);
});

pageTest("the graph gives the links below a broken heading to no other item", {
  async prepare() {
    const project = Project.fresh();
    const links = { H1: [], H2: ["H1"], H3: ["H2", "H4"], H4: ["H2"] };
    for (const id in links) await project.apply("add", { id, title: id, priority: "high" });
    for (const id in links) await project.apply("update", { id, dependsOn: links[id] });
    project.replace("BACKLOG.md", "### [ ] H3", "### H3");
    return project;
  },
  path: "/graph",
}, async (t) => {
  await t.button("Link from H2 to H4").waitFor({ state: "attached" });
  await t.see("3 items, 2 links");
  assert.equal(await t.page.getByText("wait for each other").count(), 0);
  const { cycles, order } = await t.project.call("graph");
  assert.deepEqual({ cycles, order }, { cycles: [], order: ["H1", "H2", "H4"] });
});

pageTest("typing outlasts a new title, a reload, a cancelled dialog and an archiving", {
  async prepare() {
    const project = Project.copy();
    await project.apply("add", { title: "Bare", priority: "medium" });
    return project;
  },
  path: "/board?item=M8",
  viewport: { width: 1440, height: 640 },
}, async (t) => {
  const { keyboard } = t.page;
  const retitle = async (title, more) => {
    await t.project.apply("update", { id: "M8", title, ...more });
    await eventually(async () => assert.equal(await t.field("Title").inputValue(), title));
  };
  const notes = async () =>
    (await t.project.call("show", { id: "M8" })).item?.notes.map(({ text }) => text);

  await t.button("Edit").click();
  await keyboard.type("ad");
  await keyboard.press("ArrowLeft");
  await retitle("Second");
  await keyboard.type("b");
  assert.equal(await t.field("Description").inputValue(), "abd");
  await retitle("Third", { text: "All new" });
  await t.field("Unsaved description").and(t.page.locator(":focus")).waitFor();
  await keyboard.type("c");
  assert.equal(await t.field("Unsaved description").inputValue(), "abcd");
  await t.button("Discard").click();

  await t.field("New note").fill("First half, ");
  await retitle("Fourth", { text: "Newer still" });
  await keyboard.type("second half");
  await t.button("Add note").click();
  await eventually(async () => assert.deepEqual(await notes(), ["First half, second half"]));

  await t.field("Add a criterion").fill("Half a crit");
  await t.page.reload();
  await t.field("Add a criterion").press("End");
  await keyboard.type("erion\n");
  await t.holds("M8", { ticked: "0/1" });
  await t.button("Todo", t.page.getByRole("complementary")).click();
  await t.choose("Done");
  await t.page.getByRole("dialog").getByLabel("Half a criterion").check();
  await t.button("Cancel").click();
  await t.holds("M8", { ticked: "1/1", archived: false });

  for (const label of ["Reopen and add note", "Reopen and save"]) {
    await t.field("New note").fill(label);
    await t.project.apply("done", { id: "M8" });
    const warning = t.page.getByRole("alert").filter({ hasText: "was finished and archived" });
    assert.ok((await warning.boundingBox()).y > 0);
    await keyboard.type("!");
    await t.button(label).click();
    await eventually(async () => assert.equal((await notes())?.at(-1), `${label}!`));
    await warning.waitFor({ state: "hidden" });
    await eventually(async () => assert.equal(await t.field("New note").inputValue(), ""));
  }
});

pageTest("Reopen and save saves all that was typed", { path: "/board?item=H5" }, async (t) => {
  await t.field("New note").fill("My note");
  await t.field("Add a criterion").fill("My criterion");
  await t.project.apply("done", { id: "H5", note: "Shipped" });
  await t.button("Reopen and save").waitFor();
  await t.button("Edit").click();
  await t.field("Description").fill("My words");
  await t.button("Reopen and save").click();
  await eventually(async () => {
    const { item } = await t.project.call("show", { id: "H5" });
    for (const text of [/My words/, /My note/, /My criterion/]) assert.match(item.text, text);
  });
});
