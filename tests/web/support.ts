import { setTimeout as pause } from "node:timers/promises";
import { serve } from "../../scripts/support/browser.ts";
import { Project, STEPWELL, TEST_ENV } from "../support/project.ts";

/** A real `stepwell web` on a project, with a list of projects of its own. Use `await using`. */
export async function start(
  project,
  { args = ["web", "--port", "0"], config = new Project() } = {},
) {
  const served = await serve([Deno.execPath(), ...STEPWELL, ...args, "--no-open"], {
    cwd: project.root,
    env: { ...TEST_ENV, STEPWELL_CONFIG_DIR: config.root },
  });
  const { origin, port, searchParams } = new URL(served.url);
  /** Puts projects on that list, by name. */
  const list = (roots) =>
    config.write(
      "projects.json",
      JSON.stringify({
        version: 1,
        projects: Object.entries(roots).map(([name, root]) => ({
          name,
          root: root.replaceAll("\\", "/"),
          status: "active",
        })),
      }),
    );
  return { ...served, origin, port, token: searchParams.get("token"), config, list };
}

export const TIME_OUT_MS = 45_000;

/** Waits until `check` stops throwing. */
export async function eventually(check) {
  for (const end = Date.now() + TIME_OUT_MS;; await pause(20)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}
