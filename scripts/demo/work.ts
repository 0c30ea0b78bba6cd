/** Shows `stepwell work` on a tiny project, with a scripted agent. It needs no account. */
import { join } from "pathe";
import { REPOSITORY } from "../build/bundle.ts";
import { print, run, scratchFolder } from "../support/programs.ts";
import { createWorkProject } from "../support/work_project.ts";

const DENO = Deno.execPath();
const AGENT = `"${DENO}" run -A --no-config "${join(import.meta.dirname!, "scripted_agent.ts")}"`;

using scratch = scratchFolder();
const root = join(scratch.path, "blog");
await createWorkProject(root, {
  check: [DENO, "test", "--no-check", "--quiet"],
  items: [
    { priority: "high", title: "Make a slug from a title" },
    { priority: "high", title: "Count the words of a post" },
    { priority: "high", title: "Cut an excerpt" },
    { priority: "medium", title: "Estimate the reading time", dependsOn: ["H2"] },
    { priority: "medium", title: "Build a teaser link", dependsOn: ["H1", "H3"] },
  ],
});

// Ctrl-C is for the runner, which winds up before the folder goes.
Deno.addSignalListener("SIGINT", () => {});
print(
  "The agent in this demo is scripted, and calls no model. Git, the tests and stepwell are real.",
);
print("Its first try at H2 is wrong, though it says that all tests pass.");
print("\n$ stepwell work --command scripted-agent --jobs 3 --apply");
const { code } = await new Deno.Command(DENO, {
  args: [
    "run",
    "-A",
    join(REPOSITORY, "src/main.ts"),
    "work",
    "--command",
    AGENT,
    "--jobs",
    "3",
    "--apply",
  ],
  cwd: root,
  env: { STEPWELL_WORKTREES: join(scratch.path, "worktrees") },
}).spawn().status;
print(
  `\n$ git log --oneline\n${(await run(["git", "log", "--oneline"], { cwd: root })).stdout.trim()}`,
);
Deno.exitCode = code;
