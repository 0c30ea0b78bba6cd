/** The keyboard keeps its place, and what was just made can be found. */
import assert from "node:assert/strict";
import { Project } from "../../support/project.ts";
import { eventually } from "../support.ts";
import { pageTest } from "./session.ts";

const hasFocus = (t, locator) => locator.and(t.page.locator(":focus")).waitFor();

pageTest("the focus survives a search, a save, a removal and an undo", async (t) => {
  await t.field("Search the board").fill("mail");
  await t.page.keyboard.press("ArrowDown");
  await hasFocus(t, t.card("H5"));
  await t.page.keyboard.press("Enter");
  await t.button("Edit").click();
  await t.page.keyboard.type("More. ");
  await t.page.keyboard.press("ControlOrMeta+Enter");
  await hasFocus(t, t.button("Edit"));
  await t.page.keyboard.press("Escape");
  await hasFocus(t, t.card("H5"));
  for (const key of ["Space", "ArrowRight", "Space"]) await t.page.keyboard.press(key);
  await t.see("Moved H5 to Doing");
  await t.button("Undo").click();
  await hasFocus(t, t.card("H5", t.column("Todo")));
  await t.page.keyboard.press("Delete");
  await t.button("Remove").click();
  await hasFocus(t, t.card("M3"));
});

/** Holds back a route's answers that have this text. Gives what waits for the next of them. */
async function holdAnswers({ page }, name, text = "") {
  const held = [];
  await page.route(new RegExp(`/api/${name}`), async (route) => {
    const response = await route.fetch();
    const give = () => route.fulfill({ response });
    if ((await response.text()).includes(text)) held.push(give);
    else await give();
  });
  return async () => {
    await eventually(() => assert.ok(held.length > 0));
    return held.shift();
  };
}

/** Opens the board afresh without one route's answer. Gives what lets that through. */
async function openWithout(t, name) {
  await t.page.goto("about:blank");
  const nextAnswer = await holdAnswers(t, name);
  await t.page.goto(`${t.server.origin}/board`);
  return await nextAnswer();
}

pageTest("a search that is left before the board has come still leads to its card", async (t) => {
  const answer = await openWithout(t, "board");
  await t.field("Search the board").fill("mail");
  await t.page.keyboard.press("ArrowDown");
  await answer();
  await hasFocus(t, t.card("H5"));
});

pageTest("a dialog that opens before the page knows its project stays open", async (t) => {
  const answer = await openWithout(t, "workspace");
  await t.button("Import").click();
  await answer();
  await t.card("H5").waitFor();
  assert.ok(await t.page.getByRole("dialog").isVisible());
});

pageTest("a moved card does not jump back when an older answer comes late", async (t) => {
  await t.card("H5").focus();
  const nextAnswer = await holdAnswers(t, "board", "Renamed meanwhile");
  await t.project.apply("update", { id: "M3", title: "Renamed meanwhile" });
  const olderAnswer = await nextAnswer();
  for (const key of ["Space", "ArrowRight", "Space"]) await t.page.keyboard.press(key);
  await t.see("Moved H5 to Doing");
  await olderAnswer();
  await t.see("Renamed meanwhile");
  assert.ok((await t.idsIn("Doing")).includes("H5"));
});

function withManyItems() {
  const project = Project.copy();
  const items = Array.from(
    { length: 40 },
    (_, at) => `### [ ] L${at + 5} — Item — 🟢\n- **Tags:** topic-${at}\n\n`,
  );
  project.replace("BACKLOG.md", "### [ ] L2", `${items.join("")}### [ ] L2`);
  return project;
}

pageTest("the keyboard reaches the last card, and the mouse the last tag", {
  prepare: withManyItems,
}, async (t) => {
  await t.card("H4").focus();
  await t.page.keyboard.press("Space");
  for (let step = 0; step < 60; step++) await t.page.keyboard.press("ArrowDown");
  await t.page.keyboard.press("Space");
  await t.see("Moved H4");
  await hasFocus(t, t.card("H4"));
  assert.equal((await t.idsIn("Todo")).at(-1), "H4");
  const bar = t.page.getByRole("group", { name: "Filter by tag" });
  assert.ok(await bar.evaluate(({ scrollWidth, clientWidth }) => scrollWidth <= clientWidth));
  await t.button("topic-39").click();
  await eventually(async () => assert.deepEqual(await t.idsIn("Todo"), ["L44"]));
});

pageTest("a filter follows its tag's new name, and says when it hides a new item", {
  path: "/board?tags=mail",
}, async (t) => {
  await t.button("Manage tags").click();
  await t.field("Name of mail").fill("post");
  await t.page.keyboard.press("Enter");
  await hasFocus(t, t.field("Name of post"));
  await t.button("Close").click();
  await t.button("post").and(t.page.locator("[aria-pressed=true]")).waitFor();
  assert.ok((await t.idsIn("Todo")).includes("H5"));
  await t.field("Search the board").fill("queue");
  await t.button("New item").click();
  await t.field("Title").fill("Unrelated");
  await t.button("Create").click();
  await t.see("The filter hides M8");
  await t.button("Show it").click();
  await hasFocus(t, t.card("M8"));
  await t.holds("M8", { tags: ["post"] });
});

pageTest("a card from Done lands where it is dropped, with one Undo", async (t) => {
  await t.project.apply("archive", { id: "H6" });
  const before = t.project.snapshot();
  await t.drag(t.card("H6", t.column("Done")), t.card("H4"), 0.2);
  await t.see("Moved H6 to Todo");
  assert.match(t.project.read("BACKLOG.md"), /\] H6 —[^]*\] H4 —/);
  await t.button("Undo").click();
  await t.see("Undone");
  assert.deepEqual(t.project.snapshot(), before);
});
