/// <reference lib="dom" />
import { cpSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { dirname, join } from "pathe";
import type { Page } from "playwright-core";
import { WorkFolder } from "../../src/runner/state/work_folder.ts";
import { REPOSITORY } from "../build/bundle.ts";
import { buildWeb } from "../build/web.ts";
import { commitAll } from "../docs/demo_work.ts";
import { launchBrowser, serve } from "../support/browser.ts";
import { run } from "../support/programs.ts";
import { type Figure, median, ratio, type Suite } from "./harness.ts";

const GRAPH = { open: 500, archived: 0, links: 600 };

/** The workspace in Chromium, served by the bundled build. */
export const suite: Suite = async (bench) => {
  await buildWeb(dirname(bench.bundled.at(-1)!));
  const roots = {
    demo: join(bench.scratch, "demo"),
    large: bench.project({ open: 2000, archived: 0 }),
    graph: bench.project(GRAPH),
  };
  cpSync(join(REPOSITORY, "fixtures/demo"), roots.demo, { recursive: true });
  const start = (cwd: string) =>
    serve([...bench.bundled, "web", "--no-open", "--port", "0"], {
      cwd,
      env: { STEPWELL_CONFIG_DIR: join(bench.scratch, "config") },
    });
  await using demo = await start(roots.demo);
  await using large = await start(roots.large);
  await using graph = await start(roots.graph);
  await using browser = await launchBrowser();
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(180_000);
  await page.addInitScript(markFirstCards);

  const figures: Figure[] = [
    {
      name: "first page, gzipped script",
      value: await scriptBytes(page, demo.url) / 1000,
      unit: "KB",
      atMost: 150,
    },
  ];
  const loads = { demo: [] as number[], large: [] as number[] };
  for (let round = 0; round < bench.runs; round++) {
    loads.demo.push(await loadTime(page, demo.url));
    loads.large.push(await loadTime(page, large.url));
  }
  figures.push(
    ratio("board with 2,000 items", [median(loads.large), median(loads.demo)], {
      unit: "× the demo",
      atMost: 2,
    }),
  );

  for (
    const [label, root, { url }] of [["the demo", roots.demo, demo], [
      "2,000 items",
      roots.large,
      large,
    ]] as const
  ) {
    await loadTime(page, url);
    const [delays, statuses]: [number[], number[]] = [[], []];
    for (let round = 0; round < bench.runs; round++) {
      const before = performance.now();
      bench.run([...bench.bundled, "status"], root);
      statuses.push(performance.now() - before);
      delays.push(await changeDelay(page, join(root, "BACKLOG.md"), `Edit ${round}.`));
    }
    figures.push(
      ratio(`a file change shows, ${label}`, [median(delays), median(statuses)], {
        unit: "× status",
        atMost: 3,
      }),
    );
  }
  figures.push(await graphFreeze(page, graph.url));
  await parkLargeWork(bench.bundled, roots.demo);
  return [...figures, await reviewFreeze(page, demo.url)];
};

/** Runs in the page. */
function markFirstCards(): void {
  const observer = new MutationObserver(() => {
    if (!document.querySelector(".card")) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => performance.mark("cards painted")));
  });
  observer.observe(document, { childList: true, subtree: true });
}

async function loadTime(page: Page, url: string): Promise<number> {
  await page.goto(url.replace("/?", "/board?"));
  const time = await page.waitForFunction(() =>
    performance.getEntriesByName("cards painted")[0]?.startTime
  );
  return (await time.jsonValue())!;
}

async function scriptBytes(page: Page, url: string): Promise<number> {
  await loadTime(page, url);
  const loaded = await page.evaluate(() =>
    performance.getEntriesByType("resource").map(({ name }) => name)
  );
  const scripts = loaded.filter((name) => name.endsWith(".js"));
  const sizes = await Promise.all(
    scripts.map(async (name) => gzipSync(await (await fetch(name)).bytes()).length),
  );
  return sizes.reduce((sum, size) => sum + size);
}

/** From writing a new title for the first item to the frame that has it. */
async function changeDelay(page: Page, backlog: string, title: string): Promise<number> {
  const watching = await page.evaluateHandle((title) => ({
    shownAt: new Promise<number>((resolve) => {
      const observer = new MutationObserver(() => {
        if (!document.body.textContent!.includes(title)) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
      });
      observer.observe(document, { characterData: true, childList: true, subtree: true });
    }),
  }), title);
  const edited = Deno.readTextFileSync(backlog).replace(/(?<=^### \[ \] \w+ — ).*(?= — )/m, title);
  const writtenAt = Date.now();
  Deno.writeTextFileSync(backlog, edited);
  return await watching.evaluate(({ shownAt }) => shownAt) - writtenAt;
}

/** The longest time for which the page could not answer, from the click until all nodes stand. */
async function graphFreeze(page: Page, url: string): Promise<Figure> {
  await loadTime(page, url);
  const { longest, total } = await page.evaluate(async (count) => {
    const start = performance.now();
    document.querySelector<HTMLElement>("a[href^='/graph']")!.click();
    let longest = 0;
    for (let isComplete = false; !isComplete;) {
      isComplete = document.querySelectorAll(".node, .edge").length === count;
      const before = performance.now();
      await new Promise((resolve) => setTimeout(resolve, 16));
      longest = Math.max(longest, performance.now() - before - 16);
    }
    return { longest, total: performance.now() - start };
  }, GRAPH.open + GRAPH.links);
  return {
    name: "graph of 500 nodes, longest pause of the page",
    value: longest,
    unit: "ms",
    atMost: 200,
    note: `${GRAPH.links} links, complete after ${total.toFixed(0)} ms`,
  };
}

/** The runner caps its logs far below 50 MB, so that one is written in its place. */
async function parkLargeWork(stepwell: readonly string[], cwd: string): Promise<void> {
  const place = { cwd, env: { STEPWELL_WORKTREES: join(cwd, "../worktrees") } };
  await commitAll(cwd);
  const agent = "seq -f 'const line%g = compute(input);' 5000 > long.js";
  await run([...stepwell, "work", "H5", "--command", agent, "--review", "human", "--apply"], place);
  const line = `${"The agent goes on and on. ".repeat(4).slice(0, 99)}\n`;
  Deno.writeTextFileSync(WorkFolder.of(cwd).fileOf("H5", "logs"), line.repeat(500_000));
}

/** The longest pause from opening the Work page until all of the diff and the longer log show. */
async function reviewFreeze(page: Page, url: string): Promise<Figure> {
  await loadTime(page, url);
  const value = await page.evaluate(async () => {
    document.querySelector<HTMLElement>("a[href^='/work']")!.click();
    const isComplete = () =>
      document.querySelectorAll(".line").length >= 5000 &&
      document.querySelector("figcaption .button");
    let longest = 0;
    while (!isComplete()) {
      const before = performance.now();
      document.querySelector<HTMLElement>(".diff .button, .log-box > .button")?.click();
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      longest = Math.max(longest, performance.now() - before);
    }
    return longest;
  });
  return {
    name: "diff of 5,000 lines and log of 50 MB, longest pause of the page",
    value,
    unit: "ms",
    atMost: 200,
  };
}
