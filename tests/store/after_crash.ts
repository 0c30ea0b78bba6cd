/** What must hold after a writer has failed or died. */
import assert from "node:assert/strict";
import fs from "node:fs";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { PLAN_FILES } from "../../src/plan/format/paths.ts";
import { loadPlan } from "../../src/store/plan/load.ts";
import { DEMO, Project } from "../support/project.ts";
import { write, WRITES } from "./scenarios.ts";

/** The demo's four files alone, so that a snapshot is just what a reader sees. */
export function demoPlan() {
  const read = (path) => [path, fs.readFileSync(`${DEMO}/${path}`)];
  return Project.of(Object.fromEntries(PLAN_FILES.map(read)));
}

export function victim(...args) {
  const script = fileURLToPath(new URL("victim.ts", import.meta.url));
  return new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", "--quiet", script, ...args],
    stdout: "piped",
  }).spawn();
}

/** The plan's files as a reading command sees them. */
export async function seenByReader(project) {
  const { files } = await loadPlan(project.root);
  return Object.fromEntries([...files].map(([path, { text }]) => [path, text]));
}

/** The project's files at the start, and after each of these writes. */
export async function statesThrough(names, project = demoPlan()) {
  const states = [project.snapshot()];
  for (const name of names) {
    await write(project.root, name);
    states.push(project.snapshot());
  }
  return states;
}

/** A reader sees one of the states, the next write works, and nothing is left lying. Gives which. */
export async function assertRecovers(project, states, label) {
  const seen = await seenByReader(project);
  const index = states.findIndex((state) => isDeepStrictEqual(state, seen));
  assert.notEqual(index, -1, `${label} left half a change`);
  await project.apply("add", { title: "Next", priority: "low" });
  await project.apply("undo");
  assert.deepEqual(project.snapshot(), seen, label);
  const list = (folder) => fs.readdirSync(project.path(`.stepwell/local/${folder}`)).sort();
  assert.deepEqual(
    [list(""), list("lock")],
    [[".gitignore", ".prettierrc", "history", "lock"], []],
    label,
  );
  return index;
}

/** Kills a busy writer at a random moment, `count` times. Gives how often it was in mid-write. */
export async function killAtRandom(count) {
  const states = (await statesThrough(Object.keys(WRITES))).slice(0, -1);
  const caught = { holdingLock: 0, staging: 0, committed: 0 };
  for (let kill = 1; kill <= count; kill++) {
    const project = demoPlan();
    const child = victim(project.root);
    let begun = 0;
    for await (const dots of child.stdout) {
      if (begun === 0) setTimeout(() => child.kill("SIGKILL"), 20 + Math.random() * 150);
      begun += dots.length;
    }
    assert.notEqual((await child.status).code, 0);
    const local = project.path(".stepwell/local");
    const left = fs.existsSync(local) ? fs.readdirSync(local, { recursive: true }) : [];
    if (left.some((name) => /^lock./.test(name))) caught.holdingLock++;
    if (left.some((name) => name.startsWith("draft-"))) caught.staging++;
    if (left.includes("journal.json")) caught.committed++;
    // Every write before the last one begun was acknowledged, and so must be there.
    const allowed = [begun - 1, begun].map((writes) => states[writes % states.length]);
    await assertRecovers(project, allowed, `kill ${kill}, in write ${begun}`);
  }
  return caught;
}
