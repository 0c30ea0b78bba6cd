import assert from "node:assert/strict";
import { isWindows } from "../../support/project.ts";
import { Team } from "../../team/support.ts";
import { audit } from "./audit.ts";
import { pageTest } from "./session.ts";

let teammate;

pageTest("a shared plan follows its remote, and says when it is offline or has unsent changes", {
  ignore: isWindows,
  async prepare() {
    const { team, first } = await Team.start();
    teammate = first;
    const clone = await team.clone();
    const config = JSON.parse(clone.read(".stepwell/config.json"));
    config.team.maxAgeSeconds = 2;
    clone.write(".stepwell/config.json", JSON.stringify(config));
    return clone;
  },
}, async (t) => {
  await t.button("In step").waitFor();
  await teammate.apply("claim", { id: "H1", assignee: "Grace" });
  await t.see("Grace", t.card("H1", t.column("Doing")));
  assert.equal(await t.column("Problems in the plan").count(), 0);

  await t.drag(t.card("H3"), t.column("Review"));
  await t.see("Moved H3");
  await t.button("Undo").click();
  await t.see("Undone");
  await t.card("H3", t.column("Review")).waitFor({ state: "detached" });

  t.project.link = "offline";
  await t.see("Shared plan: offline");
  await t.drag(t.card("H2"), t.column("Blocked"));
  await t.button("Offline, 1 unsent change").press("Enter");
  await t.see(/H2/, t.page.getByRole("dialog").locator("section"));
  assert.deepEqual(await audit(t.page), []);
  await t.page.keyboard.press("Escape");

  await teammate.apply("update", { id: "H2", title: "From afar" });
  await t.project.apply("update", { id: "H2", title: "From here" });
  t.project.link = "";
  await t.button("Send now").click();
  await t.button("Compare").click();
  for (const title of ["From afar", "From here"]) await t.see(title, t.column("Conflict in H2"));
  await t.button("Keep what the plan has").click();
  await t.column("Conflict in H2").waitFor({ state: "detached" });
  await t.page.keyboard.press("Escape");
  await t.button("In step").waitFor();
});
