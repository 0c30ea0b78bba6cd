import assert from "node:assert/strict";
import fs from "node:fs";
import { ownIdentity } from "../../src/process/identity.ts";
import { withLock } from "../../src/store/journal/lock.ts";
import { Project, run, STEPWELL } from "../support/project.ts";
import { intercept } from "./faults.ts";

const LOCK = ".stepwell/local/lock";
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const add = (project, seconds) =>
  run(Deno.execPath(), [...STEPWELL, "add", "--title", "A", "--priority", "low", "--apply"], {
    cwd: project.root,
    env: { STEPWELL_LOCK_TIMEOUT: String(seconds) },
  });

function leaveEntry(project, identity, ageSeconds = 0) {
  const { pid, started, place } = { ...ownIdentity(), ...identity };
  const name = `${LOCK}/1-${pid}-${started}-${place}-abc`;
  project.write(name, "");
  const time = Date.now() / 1000 - ageSeconds;
  fs.utimesSync(project.path(name), time, time);
}

Deno.test("waiters take the lock one at a time, in order of arrival", async () => {
  const folder = Project.of().path(LOCK);
  const events = [];
  await Promise.allSettled([0, 1, 2, 3, 4].map((n) =>
    withLock(folder, async () => {
      events.push(n);
      await pause(5);
      events.push(n);
      if (n === 2) throw new Error("a failure releases it too");
    })
  ));
  assert.equal(events.join(""), "0011223344");
  assert.deepEqual(fs.readdirSync(folder), []);
});

Deno.test("a live holder that outlasts the wait is named, and readers go on", async () => {
  const project = Project.copy();
  const start = project.snapshot();
  await withLock(project.path(LOCK), async () => {
    const { code, stderr } = await add(project, 0.2);
    assert.equal(code, 1);
    assert.match(stderr, new RegExp(`locked: process ${Deno.pid} .* 0.2 s[^]*Nothing was written`));
    assert.equal((await project.cli("status")).code, 0);
    assert.equal(fs.readdirSync(project.path(LOCK)).length, 1);
  });
  assert.deepEqual(project.snapshot(), start);
});

Deno.test("the lock of a dead holder is taken over at once", async () => {
  const child = new Deno.Command(Deno.execPath(), { args: ["--version"], stdout: "null" }).spawn();
  await child.status;
  // The second has the id of a live process, but not its start time.
  const holders = [{ pid: child.pid }, ...ownIdentity().started === "0" ? [] : [{ started: "1" }]];
  for (const holder of holders) {
    const project = Project.copy();
    leaveEntry(project, holder);
    assert.equal((await add(project, 0)).code, 0);
  }
});

Deno.test("a holder on another machine counts until its lease lapses", async () => {
  const project = Project.copy();
  leaveEntry(project, { place: "elsewhere" }, -60);
  assert.match((await add(project, 0)).stderr, /locked/);
  leaveEntry(project, { place: "elsewhere" }, 21);
  assert.equal((await add(project, 0)).code, 0);
});

Deno.test("a holder renews its lease", async () => {
  const folder = Project.of().path(LOCK);
  await withLock(folder, async () => {
    const entry = `${folder}/${fs.readdirSync(folder)[0]}`;
    fs.utimesSync(entry, 1, 1);
    await pause(2100);
    assert.ok(fs.statSync(entry).mtimeMs > Date.now() - 20_000);
  });
});

Deno.test("a writer whose lock was taken over writes nothing", async () => {
  const project = Project.copy();
  const start = project.snapshot();
  using _ = intercept(["flushFolder"], () => {
    fs.rmSync(project.path(LOCK), { recursive: true, force: true });
  });
  await assert.rejects(project.apply("archive", { id: "H5" }), { code: "LOCK_LOST" });
  assert.deepEqual(project.snapshot(), start);
});
