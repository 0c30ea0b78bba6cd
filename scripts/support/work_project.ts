/** A throwaway repository for `stepwell work` to work in. */
import { dirname, join } from "pathe";
import type { AddInput } from "../../src/library/inputs.ts";
import { Project } from "../../src/mod.ts";
import { run } from "./programs.ts";

export interface WorkProject {
  /** The command of the step `tests`, which is every item's check. */
  check: string | string[];
  items: AddInput[];
  files?: Record<string, string>;
}

/** Makes it in `root`, with everything committed on `main`. */
export async function createWorkProject(
  root: string,
  { check, items, files }: WorkProject,
): Promise<void> {
  const pipeline = `steps:\n  - name: tests\n    run: ${JSON.stringify(check)}\n    output: text\n`;
  for (const [path, text] of Object.entries({ ...files, ".stepwell/pipeline.yaml": pipeline })) {
    Deno.mkdirSync(dirname(join(root, path)), { recursive: true });
    Deno.writeTextFileSync(join(root, path), text);
  }
  const git = (...args: string[]) => run(["git", ...args], { cwd: root });
  await git("init", "--quiet", "--initial-branch=main");
  const settings = {
    "user.name": "Demo",
    "user.email": "demo@example.invalid",
    "commit.gpgSign": "false",
  };
  for (const setting of Object.entries(settings)) await git("config", ...setting);
  const project = new Project(root);
  await project.init();
  for (const item of items) await project.add({ check: ["tests"], ...item, dryRun: false });
  await git("add", "--all");
  await git("commit", "--quiet", "--no-verify", "--message=Plan the work");
}
