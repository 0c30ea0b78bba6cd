/** The main paths in a stock Firefox, which Playwright cannot drive. Skipped if there is none. */
import assert from "node:assert/strict";
import { findProgram } from "../../scripts/support/browser.ts";
import { Project } from "../support/project.ts";
import { eventually, start } from "./support.ts";

const executablePath = Deno.env.get("STEPWELL_FIREFOX") || findProgram(["firefox-esr", "firefox"]);
const options = { ignore: !executablePath, sanitizeOps: false, sanitizeResources: false };

Deno.test("the main paths work in Firefox", options, async (t) => {
  const { launch } = await import("puppeteer-core");
  const project = Project.copy();
  await project.apply("view add", { name: "Mail", items: "H5,M3" });
  await using server = await start(project);
  await using browser = await launch({ browser: "firefox", executablePath, timeout: 120_000 });
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(String(error)));
  await page.setViewport({ width: 1440, height: 900 });
  await page.goto(server.url.replace("/?", "/board?"));

  const see = (text) =>
    page.waitForFunction((text) => document.body.innerText.includes(text), {}, text);
  const click = (selector) => page.locator(selector).click();
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const card = (id) => `[data-card^="${id}@"]`;
  const item = async (id) => (await project.call("show", { id })).item;
  const drag = async (from, to) => {
    const middleOf = async (selector) => {
      const { x, y, width, height } = await (await page.waitForSelector(selector)).boundingBox();
      return [x + width / 2, y + height / 2];
    };
    await page.mouse.move(...await middleOf(from));
    await page.mouse.down();
    await page.mouse.move(...await middleOf(to), { steps: 5 });
    await page.mouse.up();
  };

  await t.step("an agent's change shows, and a card is moved and the move undone", async () => {
    await page.waitForSelector(card("H5"));
    await project.apply("update", { id: "H5", title: "Changed by an agent" });
    await see("Changed by an agent");
    await page.focus(card("H5"));
    await press("Space", "ArrowRight", "Space");
    await see("Moved H5 to Doing");
    await click(".toast .button");
    await see("Undone");
    assert.equal((await item("H5")).status, "todo");
    await page.waitForSelector(`${card("H5")}:focus`);
  });

  await t.step("a new item outlasts a reload, and its panel edits it", async () => {
    await press("c");
    await page.waitForSelector("dialog .title-input:focus");
    await page.keyboard.type("From Firefox");
    await page.reload();
    await see("What you typed earlier is back");
    await press("Enter");
    await page.waitForSelector(`${card("M8")}:focus`);
    await press("Enter");
    await click("[data-focus=description]");
    await page.waitForSelector("textarea.source:focus");
    await page.keyboard.type("Some words");
    await click(".panel .primary");
    await see("Saved the description");
    assert.equal((await item("M8")).text, "Some words");
    await click('[aria-label="Close item"]');
  });

  await t.step("the graph takes a link, and a view's node stays where it is dragged", async () => {
    await press("g", "g");
    await drag("[data-node=L2] .handle", "[data-node=L3]");
    await eventually(async () => assert.deepEqual((await item("L3")).dependsOn, ["L2"]));
    await page.goto(`${server.origin}/graph?view=Mail`);
    await drag("[data-node=H5]", ".graph-controls");
    await see("Moved H5 in Mail");
  });

  await t.step("the other pages open", async () => {
    const signs = {
      plan: "steps done",
      activity: "Stuck",
      work: "No agent has worked",
      flow: "No flow is running",
      runs: "No runs yet",
    };
    for (const [name, sign] of Object.entries(signs)) {
      await click(`a[href^="/${name}"]`);
      await see(sign);
    }
  });
  assert.deepEqual(faults, []);
});
