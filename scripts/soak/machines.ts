/**
 * Four runners in four clones finish 40 items, while one machine is killed and deleted. No item may
 * land twice or stay claimed, and each commit of the trunk must pass.
 *
 *     deno run -A scripts/soak/machines.ts
 */
import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import { join } from "pathe";
import { bundle } from "../build/bundle.ts";
import { print, run, scratchFolder } from "../support/programs.ts";
import { createMachine, createWorkRemote, landedOn } from "../support/work_team.ts";

const IDS = Array.from({ length: 40 }, (_, index) => `H${index + 1}`);
const LEASE = "90s";
/** H2 is wrong at first, H5 and H6 fail only together, and H3 and H7 write the same line. */
const AGENT = `sleep 1; echo done > "part-$STEPWELL_ITEM"
echo "test -e part-$STEPWELL_ITEM" > "tests/$STEPWELL_ITEM.sh"
case $STEPWELL_ITEM in
  H2) if [ $STEPWELL_ATTEMPT = 1 ]; then touch wrong; else rm -f wrong; fi;;
  H5|H6) if [ $STEPWELL_ATTEMPT = 1 ]; then touch clash-$STEPWELL_ITEM; else rm -f clash-$STEPWELL_ITEM; fi;;
  H3|H7) echo $STEPWELL_ITEM > line;;
esac`;
const CHECK = `for t in tests/*.sh; do . "./$t" || { echo "$t fails"; exit 1; }; done
test ! -e wrong && test ! -e clash-H5 -o ! -e clash-H6`;

using scratch = scratchFolder();
const main = await bundle(join(scratch.path, "dist"));
const remote = join(scratch.path, "remote.git");
const onRemote = async (...args: string[]) =>
  (await run(["git", ...args], { cwd: remote })).stdout.trim();
await createWorkRemote(remote, {
  check: "sh check.sh",
  files: {
    line: "first\n",
    "check.sh": CHECK,
    "tests/base.sh": "test -e line\n",
    ".stepwell/work.yaml": `lease: ${LEASE}\n`,
  },
  items: IDS.map((title, index) => ({
    title,
    priority: "high",
    dependsOn: index % 5 === 4 && index > 10 ? [IDS[index - 10]!] : [],
  })),
});

const machines = await Promise.all(
  [1, 2, 3, 4].map((number) => createMachine(join(scratch.path, `machine-${number}`), remote)),
);
const args = ["run", "-A", main, "work", "--command", AGENT, "--push", "--jobs", "2", "--apply"];
const runners = machines.map(({ clone: cwd, env }) =>
  new Deno.Command(Deno.execPath(), { args, cwd, env, stdout: "piped" }).spawn()
);
const [killed, ...survivors] = runners.map((runner) => runner.output());

let hasEnded = false;
Promise.all(survivors).then(() => hasEnded = true);
const killAfter = 4 + Math.floor(Math.random() * 8);
while (!hasEnded && (await landedOn(remote)).length < killAfter) await pause(1000);
runners[0]!.kill("SIGKILL");
await killed;
// A git that it had started may still be writing.
await pause(3000);
Deno.removeSync(machines[0]!.folder, { recursive: true });

const outputs = await Promise.all(survivors);
const log = outputs.map(({ stdout }) => new TextDecoder().decode(stdout)).join("\n");
assert.deepEqual(outputs.map(({ code }) => code), [0, 0, 0], log);
assert.deepEqual((await landedOn(remote)).sort(), IDS.toSorted(), log);
assert.doesNotMatch(await onRemote("show", "stepwell/plan:BACKLOG.md"), /### \[ \] H\d/, log);
assert.equal(await onRemote("for-each-ref", "refs/stepwell"), "");
const { clone } = await createMachine(join(scratch.path, "judge"), remote);
for (const commit of (await onRemote("rev-list", "main")).split("\n")) {
  await run(["sh", "-c", `git checkout --quiet ${commit} && sh check.sh`], { cwd: clone });
}
print(`${IDS.length} items landed once each; a machine was killed after ${killAfter} of them`);
for (const line of log.match(/(?:freed|archived) H\d+, .*/g) ?? []) print(line);
