import assert from "node:assert/strict";
import { eventually } from "../support.ts";
import { audit } from "./audit.ts";
import { withHistory } from "./projects.ts";
import { pageTest } from "./session.ts";

pageTest("Activity tells who did what, live, and what is stuck", {
  prepare: withHistory,
  path: "/activity",
}, async (t) => {
  const event = (text) => t.page.locator(".event", { hasText: text });
  await event("Ada left a note on H6").getByText("<b>The board</b> meets in May").waitFor();
  await t.see("Blocked: <b>The board</b> meets in May", t.column("Stuck"));
  await t.project.apply("done", { id: "L2", assignee: "agent-3" });
  await event("agent-3 finished L2").waitFor();

  assert.deepEqual(await audit(t.page), []);

  await t.button("Everyone").press("Enter");
  await t.choose("agent-3");
  await eventually(async () => assert.equal(await event("Ada left a note").count(), 0));
  assert.match(t.page.url(), /by=agent-3/);

  await t.button("Release L3").press("Enter");
  await t.holds("L3", { state: "ready" });
});

pageTest("an item's history has its events and the commits that name it", {
  prepare: withHistory,
  path: "/board?item=H6",
}, async (t) => {
  await t.see("Ada left a note on it", t.column("History"));
  assert.deepEqual(await audit(t.page), []);
  t.project.write("deposit.js", "");
  await t.project.git("add", "deposit.js");
  await t.project.git("commit", "-m", "Take deposits by card (H6)");
  await t.see("Take deposits by card (H6)", t.column("History"));
});
