/** Makes the docs' pictures from the demo: `deno run -A scripts/docs/screenshots.ts`. */
import { cpSync } from "node:fs";
import { join } from "pathe";
import { launchBrowser, serve } from "../support/browser.ts";
import { workOnDemo } from "./demo_work.ts";

const REPOSITORY = join(import.meta.dirname!, "../..");
const PICTURES = [
  { name: "board", sign: ".card .chip", colorScheme: "light" },
  { name: "graph", sign: ".node .chip", colorScheme: "dark" },
  { name: "work", sign: ".line .hljs-keyword", colorScheme: "light" },
  { name: "needs", sign: ".need", colorScheme: "light" },
] as const;

const scratch = Deno.makeTempDirSync({ prefix: "stepwell-screenshots-" });
try {
  const cwd = join(scratch, "toolshed");
  cpSync(join(REPOSITORY, "fixtures/demo"), cwd, { recursive: true });
  const stepwell = [Deno.execPath(), "run", "-A", join(REPOSITORY, "src/main.ts")];
  await using server = await serve([...stepwell, "web", "--no-open", "--port", "0"], {
    cwd,
    env: { STEPWELL_CONFIG_DIR: join(scratch, "config") },
  });
  await using browser = await launchBrowser();
  const page = await browser.newPage({
    viewport: { width: 1440, height: 800 },
    deviceScaleFactor: 1.5,
  });
  // On this day nothing in the demo is overdue.
  await page.clock.setFixedTime("2027-01-04T10:00");
  for (const { name, sign, colorScheme } of PICTURES) {
    if (name === "work") await workOnDemo(stepwell, cwd);
    await page.emulateMedia({ colorScheme });
    await page.goto(Object.assign(new URL(server.url), { pathname: name }).href);
    await page.locator(sign).first().waitFor();
    await page.screenshot({
      path: join(REPOSITORY, "docs/images", `${name}.png`),
      animations: "disabled",
    });
  }
} finally {
  Deno.removeSync(scratch, { recursive: true });
}
