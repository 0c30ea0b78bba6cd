/**
 * Kills `stepwell work` at random moments until it has finished a backlog with failures, clashes,
 * conflicts and flakes on a moving trunk. Each item must land once, and each commit must pass.
 *
 *     deno run -A scripts/soak/work.ts [ROUNDS]
 */
import assert from "node:assert/strict";
import { join } from "pathe";
import { bundle } from "../build/bundle.ts";
import { print, run, scratchFolder } from "../support/programs.ts";
import { createWorkProject } from "../support/work_project.ts";

const ITEMS = 12;
/** H2 is wrong at first, H5 and H6 fail only together, and H3 and H7 write the same line. */
const AGENT = `cat base > "part-$STEPWELL_ITEM"; rm -f "old-$STEPWELL_ITEM"
echo "test -e part-$STEPWELL_ITEM" > "tests/$STEPWELL_ITEM.sh"
case $STEPWELL_ITEM in
  H2) if [ $STEPWELL_ATTEMPT = 1 ]; then touch wrong; else rm -f wrong; fi;;
  H5|H6) if [ $STEPWELL_ATTEMPT = 1 ]; then touch clash-$STEPWELL_ITEM; else rm -f clash-$STEPWELL_ITEM; fi;;
  H3|H7) echo $STEPWELL_ITEM > line;;
esac`;
const CHECK = `for t in tests/*.sh; do sh "$t" || { echo "$t fails"; exit 1; }; done
test ! -e wrong && test ! -e clash-H5 -o ! -e clash-H6`;
/** Fails one run in twelve, but no tree twice, since a failure that recurs is meant to count. */
const FLAKE =
  `if [ $(($$ % 12)) = 0 ] && mkdir "$FLAKES/$(git rev-parse HEAD^{tree})" 2>/dev/null; then exit 1; fi`;
const IDS = Array.from({ length: ITEMS }, (_, index) => `H${index + 1}`);

using scratch = scratchFolder();
const main = await bundle(join(scratch.path, "dist"));
const env = {
  STEPWELL_WORKTREES: join(scratch.path, "worktrees"),
  STEPWELL_WORKSPACES: join(scratch.path, "workspaces"),
  FLAKES: join(scratch.path, "flakes"),
};
Deno.mkdirSync(env.FLAKES);

for (let round = 1; round <= Number(Deno.args[0] ?? 3); round++) {
  const cwd = join(scratch.path, `round-${round}`);
  const git = async (...args: string[]) => (await run(["git", ...args], { cwd })).stdout.trim();
  await createWorkProject(cwd, {
    check: `${FLAKE}; sh check.sh`,
    files: {
      base: "base\n",
      line: "first\n",
      "check.sh": CHECK,
      "tests/base.sh": "test -e base\n",
      ...Object.fromEntries(IDS.map((id) => [`old-${id}`, id])),
    },
    items: IDS.map((title, index) => ({
      title,
      priority: "high",
      dependsOn: IDS.slice(index - 4, Math.max(0, index - 3)),
    })),
  });
  Deno.writeTextFileSync(join(cwd, "mine"), "staged");
  await git("add", "mine");

  let kills = 0;
  const mover = setInterval(async () => {
    Deno.writeTextFileSync(join(cwd, "other"), String(Date.now()));
    // It fails while a landing, or one that was killed, holds the index.
    await git("add", "other").then(() => git("commit", "--message=Other", "other")).catch(() => {});
  }, 7000);
  for (;; kills++) {
    const args = ["run", "-A", main, "work", "--command", AGENT, "--jobs", "4", "--apply"];
    const runner = new Deno.Command(Deno.execPath(), { args, cwd, env, stdout: "piped" }).spawn();
    // The range grows, so that a slow machine gets through too.
    const timer = setTimeout(() => runner.kill("SIGKILL"), Math.random() * (2000 + 200 * kills));
    const { signal, code, stdout } = await runner.output().finally(() => clearTimeout(timer));
    assert.ok(kills < 300, "it makes no headway");
    if (signal) continue;
    assert.equal(code, 0, new TextDecoder().decode(stdout));
    // An item whose landing the moving trunk has overtaken too often waits for the next run.
    if (!Deno.readTextFileSync(join(cwd, "BACKLOG.md")).includes("### [ ] H")) break;
  }
  clearInterval(mover);
  await git("commit", "--message=Other", "other").catch(() => {});
  const clone = `${cwd}-clone`;
  await git("clone", "--quiet", ".", clone);
  for (const commit of (await git("rev-list", "main")).split("\n")) {
    await run(["sh", "-c", `git checkout --quiet ${commit} && sh check.sh`], { cwd: clone });
  }
  const landed = (await git("log", "--format=%s")).match(/^H\d+/gm);
  assert.deepEqual(landed?.sort(), IDS.toSorted());
  assert.deepEqual(
    (await git("ls-files", "part-*", "old-*")).split("\n"),
    IDS.map((id) => `part-${id}`).sort(),
  );
  assert.equal(await git("status", "--porcelain", "--", ".", ":!other"), "A  mine");
  assert.equal(await git("branch", "--format=%(refname:short)"), "main");
  assert.equal((await git("worktree", "list")).split("\n").length, 1);
  print(`round ${round}: the same end after ${kills} kills`);
}
