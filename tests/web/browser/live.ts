import assert from "node:assert/strict";
import { Project } from "../../support/project.ts";
import { eventually, start } from "../support.ts";
import { withPipeline } from "./projects.ts";
import { pageTest } from "./session.ts";

pageTest("an editor, an agent and git checkout all show without a reload", {
  prepare: () => Project.copy().commit(),
}, async (t) => {
  await t.card("H5").waitFor();
  t.project.replace("BACKLOG.md", "Send mail through a queue", "Send mail later");
  await t.see("Send mail later", t.card("H5"));
  await t.project.apply("archive", { id: "H5" });
  await t.card("H5", t.column("Done")).waitFor();
  await t.project.git("checkout", "--", ".");
  await t.see("Send mail through a queue", t.card("H5", t.column("Todo")));
});

pageTest("a change never wipes what is typed, and a changed field is kept on saving", {
  path: "/board?item=H5",
}, async (t) => {
  await t.button("Edit").click();
  await t.field("Description").fill("My words");
  await t.field("Assignee").fill("agent-");
  await t.project.apply("update", { id: "H5", status: "doing", assignee: "agent-9" });
  await t.button("Doing", t.page.getByRole("complementary")).waitFor();
  await t.page.keyboard.type("4");
  assert.equal(await t.field("Assignee").inputValue(), "agent-4");
  await t.page.keyboard.press("Escape");
  await t.button("Close item").click();
  await t.card("H5").click();
  assert.equal(await t.field("Description").inputValue(), "My words");
  await t.button("Save").click();
  await t.see("Saved the description");
  assert.match((await t.project.call("show", { id: "H5" })).item.text, /^My words\n/);
  await t.holds("H5", { status: "doing", assignee: "agent-9", tags: ["mail"] });
});

pageTest(
  "saving an item that changed meanwhile shows both versions",
  { path: "/board?item=L2" },
  async (t) => {
    await t.button("Edit").click();
    await t.field("Description").fill("My words");
    t.project.replace("BACKLOG.md", "counted by hand", "counted by an agent");
    await t.button("Save").click();
    await t.see("counted by an agent", t.page.getByRole("figure", { name: "In the file now" }));
    await t.see("My words", t.page.getByRole("figure", { name: "Yours" }));
    assert.doesNotMatch(t.project.read("BACKLOG.md"), /My words/);
    await t.button("Save mine").click();
    await t.holds("L2", { text: "My words\n\n- **Tags:** reports" });
  },
);

pageTest(
  "a lost connection shows, and heals with what was missed",
  { tolerates: /net::ERR_|401/ },
  async (t) => {
    await t.card("H5").waitFor();
    await t.server.stop();
    await t.see("Connection lost");
    await t.project.apply("update", { id: "H5", title: "Changed in the dark" });
    await using again = await start(t.project, { args: ["web", "--port", t.server.port] });
    await t.see("The server was started again");
    const tab = await t.page.context().newPage();
    await tab.goto(again.url);
    await tab.waitForURL(/[?&]project=/);
    await tab.close();
    await t.see("Changed in the dark");
    await eventually(async () => assert.equal(await t.page.getByRole("alert").count(), 0));
  },
);

pageTest("a connection that falls silent shows as lost", async (t) => {
  await t.page.clock.install();
  await t.page.reload();
  await t.card("H5").waitFor();
  await t.page.route("**/api/events", () => {});
  await eventually(async () => {
    await t.page.clock.fastForward("01:00");
    assert.ok(await t.page.getByText("Connection lost").isVisible());
  });
});

pageTest("a project that is not on the list says so", {
  path: "/plan?project=gone",
  tolerates: /404/,
}, async (t) => {
  await t.see("This project is not on the list");
  assert.equal(await t.button("Plan a phase").count(), 0);
});

pageTest("a card's badge follows its proof", { prepare: withPipeline }, async (t) => {
  await t.see("Not run", t.card("H3"));
  await t.project.call("pipeline run");
  await t.see("Passing", t.card("H3"));
  t.project.write("score.txt", "9");
  await t.see("Stale", t.card("H3"));
  await t.project.call("pipeline run");
  await t.see("Failing", t.card("H3"));
  t.project.write("score.txt", "3");
  await t.see("Changed since it failed", t.card("H3"));
});

pageTest(
  "a description outlasts an agent's renaming, and keeps changes to other lines",
  { path: "/board?item=H5" },
  async (t) => {
    await t.button("Edit").click();
    await t.field("Description").press("ControlOrMeta+Home");
    await t.page.keyboard.type("Mine\n");
    await t.project.apply("update", { id: "H5", title: "Queue mail", assignee: "agent-9" });
    await t.see("Queue mail", t.card("H5"));
    await eventually(async () => assert.equal(await t.field("Title").inputValue(), "Queue mail"));
    await t.project.apply("update", { id: "H5", criteria: ["It retries"] });
    await t.see("saving keeps both changes");
    await t.button("Save").click();
    await t.see("Saved the description");
    const { item } = await t.project.call("show", { id: "H5" });
    assert.match(item.text, /^Mine\n[^]*- \[ \] It retries/);

    await t.button("Edit").click();
    await t.field("Description").fill("My ");
    await t.project.apply("update", { id: "H5", title: "Something else", text: "All new" });
    await t.page.getByLabel("Unsaved description").and(t.page.locator(":focus")).waitFor();
    await t.page.keyboard.type("cd");
    assert.match(await t.field("Unsaved description").inputValue(), /cd/);
  },
);

pageTest("entries typed before the reply stay apart", { path: "/board?item=L4" }, async (t) => {
  const { promise: typed, resolve } = Promise.withResolvers();
  await t.page.route(/operations\/update/, (route) => typed.then(() => route.continue()));
  await t.field("Add tag").pressSequentially("one\ntwo\nthree\n");
  resolve();
  await t.holds("L4", { tags: ["one", "two", "three"] });
});
