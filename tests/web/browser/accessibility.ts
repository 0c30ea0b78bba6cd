import assert from "node:assert/strict";
import { audit } from "./audit.ts";
import { withEverything } from "./projects.ts";
import { pageTest } from "./session.ts";

pageTest(
  "no page has a serious axe finding, in either theme",
  { prepare: withEverything },
  async (t) => {
    const findings = [];
    const inspect = async (sign) => {
      await t.page.locator(sign).first().waitFor();
      findings.push(...(await audit(t.page)).map((finding) => `${sign}, ${finding}`));
    };
    const visit = (name) => t.page.getByRole("link", { name }).click();

    await inspect(".card .chip.bad");
    await t.card("H3").click();
    await inspect(".markdown");
    for (
      const [opener, sign] of [["New item", ".title-input"], ["Manage tags", ".tag-rows"], [
        "Jump to",
        "[role=option]",
      ]]
    ) {
      await t.page.getByRole("button", { name: opener }).first().click();
      await inspect(`dialog ${sign}`);
      await t.page.keyboard.press("Escape");
    }
    await visit("Graph");
    await inspect(".node");
    t.project.replace("BACKLOG.md", "[ ] L3", "[x] L3");
    await visit("Plan");
    await inspect("[aria-label=Findings]");
    await visit("Flow");
    await inspect(".log");
    await visit("Runs");
    await inspect(".box-body pre");
    await visit("Whole pipeline");
    await inspect(".chart");
    assert.deepEqual(findings, []);
  },
);
