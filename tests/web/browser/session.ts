import assert from "node:assert/strict";
import { launchBrowser } from "../../../scripts/support/browser.ts";
import { Project } from "../../support/project.ts";
import { eventually, start, TIME_OUT_MS } from "../support.ts";

let browser;
Deno.test.beforeAll(async () => browser = await launchBrowser());
Deno.test.afterAll(() => browser?.close());

/**
 * A test on a page of its own server. It fails on a console error, and on a request to anywhere
 * else, which is also stopped.
 */
export function pageTest(name, options, body = options) {
  const { prepare = () => Project.copy(), path = "/board", tolerates, viewport, ignore } = options;
  Deno.test(name, { ignore, sanitizeOps: false, sanitizeResources: false }, async () => {
    // A browser that has crashed fails one test, and not all that follow.
    if (!browser.isConnected()) browser = await launchBrowser();
    const project = await prepare();
    await using server = await start(project);
    await using context = await browser.newContext({
      viewport: viewport ?? { width: 1440, height: 900 },
      timezoneId: options.timezoneId,
      reducedMotion: "reduce",
    });
    context.setDefaultTimeout(TIME_OUT_MS);
    const faults = [];
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("weberror", (error) => faults.push(String(error.error())));
    await context.route((url) => url.origin !== server.origin, (route) => {
      faults.push(`request to ${route.request().url()}`);
      return route.abort();
    });
    const page = await context.newPage();
    const address = new URL(path, server.origin);
    address.searchParams.set("token", server.token);
    await page.goto(address.href);
    await page.waitForURL(/[?&]project=/);
    await body({ page, project, server, ...helpersFor(page, project) });
    assert.deepEqual(faults.filter((fault) => !tolerates?.test(fault)), []);
  });
}

function helpersFor(page, project) {
  const column = (name) => page.getByRole("region", { name, exact: true });
  const button = (name, within = page) => within.getByRole("button", { name, exact: true });
  return {
    column,
    button,
    card: (id, within = page) => within.locator(`[data-card^="${id}@"]`),
    idsIn: (name) =>
      column(name).locator("[data-card]").evaluateAll((cards) =>
        cards.map((card) => card.dataset.card.split("@")[0])
      ),
    field: (label) => page.getByLabel(label, { exact: true }),
    see: (text, within = page) => within.getByText(text).first().waitFor(),
    choose: (name) => page.getByRole("menu").getByText(name, { exact: true }).click(),
    /** Waits until the files say this of an item. */
    holds: (id, expected) =>
      eventually(async () => {
        const { item, archive } = await project.call("show", { id });
        const actual = { ...item ?? archive, archived: !item };
        for (const key in expected) assert.deepEqual(actual[key], expected[key], key);
      }),
    /** Drags with the mouse, to a share of the target's height. */
    async drag(source, target, height = 0.5) {
      await source.hover();
      await target.waitFor();
      const [from, to] = [await source.boundingBox(), await target.boundingBox()];
      await page.mouse.down();
      await page.mouse.move(from.x + from.width / 2 + 8, from.y + from.height / 2 + 8, {
        steps: 2,
      });
      await page.mouse.move(to.x + to.width / 2, to.y + to.height * height, { steps: 4 });
      await page.mouse.up();
    },
  };
}
