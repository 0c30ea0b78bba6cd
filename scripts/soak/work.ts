/**
 * Kills `stepwell work` at random moments until it has finished a backlog, and checks the end.
 *
 *     deno run -A scripts/soak/work.ts [ROUNDS]
 */
import assert from "node:assert/strict";
import { join } from "pathe";
import { bundle } from "../build/bundle.ts";
import { print, run, scratchFolder } from "../support/programs.ts";
import { createWorkProject } from "../support/work_project.ts";

const ITEMS = 12;
const AGENT = 'cat base > "part-$STEPWELL_ITEM"; rm -f "old-$STEPWELL_ITEM"';
const IDS = Array.from({ length: ITEMS }, (_, index) => `H${index + 1}`);

using scratch = scratchFolder();
const main = await bundle(join(scratch.path, "dist"));
const env = { STEPWELL_WORKTREES: join(scratch.path, "worktrees") };

for (let round = 1; round <= Number(Deno.args[0] ?? 3); round++) {
  const cwd = join(scratch.path, `round-${round}`);
  const git = async (...args: string[]) => (await run(["git", ...args], { cwd })).stdout.trim();
  await createWorkProject(cwd, {
    check: "test -e base",
    files: { base: "base\n", ...Object.fromEntries(IDS.map((id) => [`old-${id}`, id])) },
    items: IDS.map((title, index) => ({
      title,
      priority: "high",
      dependsOn: IDS.slice(index - 4, Math.max(0, index - 3)),
    })),
  });
  Deno.writeTextFileSync(join(cwd, "mine"), "staged");
  await git("add", "mine");

  let kills = 0;
  for (;; kills++) {
    const args = ["run", "-A", main, "work", "--command", AGENT, "--jobs", "3", "--apply"];
    const runner = new Deno.Command(Deno.execPath(), { args, cwd, env, stdout: "piped" }).spawn();
    // The range grows, so that a slow machine gets through too.
    const timer = setTimeout(() => runner.kill("SIGKILL"), Math.random() * (1000 + 30 * kills));
    const { signal, code, stdout } = await runner.output().finally(() => clearTimeout(timer));
    assert.ok(kills < 300, "it makes no headway");
    if (signal) continue;
    assert.equal(code, 0, new TextDecoder().decode(stdout));
    break;
  }
  const landed = (await git("log", "--format=%s")).match(/^H\d+/gm);
  assert.deepEqual(landed?.sort(), IDS.toSorted());
  assert.deepEqual(
    (await git("ls-files", "part-*", "old-*")).split("\n"),
    IDS.map((id) => `part-${id}`).sort(),
  );
  assert.equal(await git("status", "--porcelain"), "A  mine");
  assert.equal(await git("branch", "--format=%(refname:short)"), "main");
  assert.equal((await git("worktree", "list")).split("\n").length, 1);
  print(`round ${round}: the same end after ${kills} kills`);
}
