/** Takes a goal to a branch on a tiny project, with a scripted agent. It needs no account. */
import { join } from "pathe";
import { shellWord } from "../../src/process/shell_word.ts";
import { REPOSITORY } from "../build/bundle.ts";
import { print, run, scratchFolder } from "../support/programs.ts";
import { createWorkProject } from "../support/work_project.ts";

const DENO = Deno.execPath();
const MAIN = join(REPOSITORY, "src/main.ts");
const SCRIPT = join(import.meta.dirname!, "scripted_agent.ts");
const AGENT = `"${DENO}" run -A --no-config "${SCRIPT}" "${MAIN}"`;

const FILES = {
  ".stepwell/work.yaml": `command: ${JSON.stringify(AGENT)}\njobs: 3\n`,
  "words.js": 'export const words = (text) => text ? text.split(" ").length : 0;\n',
  "posts_test.js":
    'import assert from "node:assert/strict";\nimport { words } from "./words.js";\n\n' +
    'Deno.test("an empty post has no words", () => assert.equal(words(""), 0));\n',
};

using scratch = scratchFolder();
const root = join(scratch.path, "blog");
await createWorkProject(root, { check: [DENO, "test", "--no-check"], items: [], files: FILES });

// Ctrl-C is for the runner, which winds up before the folder goes.
Deno.addSignalListener("SIGINT", () => {});
print("The agent here is scripted, and calls no model. Git, the tests and stepwell are real.");
print("Its first try at M3 switches off a test that it breaks, and says that all tests pass.");

const hasWorked = await stepwell(["plan", "Show a teaser for each post", "-y"]) &&
  await stepwell(["work", "approve", "M1", "-y"]) &&
  // A run that ends with a question exits with 1.
  await stepwell(["work", "--onto", "night", "-y"], { exitCode: 1 }) &&
  await stepwell(["answer", "M4", "One sentence", "-y"]) &&
  await stepwell(["work", "--onto", "night", "-y"]);
if (hasWorked) {
  const { stdout } = await run(["git", "log", "--oneline", "main..night"], { cwd: root });
  print(`\n$ git log --oneline main..night\n${stdout.trim()}`);
} else Deno.exitCode = 1;

/** Shows the command and runs it. Gives whether it ended as expected. */
async function stepwell(args: string[], { exitCode = 0 } = {}): Promise<boolean> {
  print(`\n$ stepwell ${args.map(shellWord).join(" ")}`);
  const { code } = await new Deno.Command(DENO, {
    args: ["run", "-A", MAIN, ...args],
    cwd: root,
    env: { STEPWELL_WORKTREES: join(scratch.path, "worktrees") },
  }).spawn().status;
  return code === exitCode;
}
